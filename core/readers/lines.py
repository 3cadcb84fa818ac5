"""The reader of images that hold one line or one word."""

import numpy as np

from core.intake import Pages
from core.preprocess import Prepared
from core.readers.steps import TextReader
from core.recognize import legibility, single_line
from core.recognize.page_reading import PageReading
from core.recognize.reader import read_tracks
from core.segment.layout import Layout


class LineReader(TextReader):
    """Tries several places for the line's core, and keeps the one that reads best."""

    def preprocess(self, pages: Pages, number: int) -> Prepared:
        return single_line.prepare_line(np.asarray(pages.render(number)))

    def segment(self, prepared: Prepared) -> Layout:
        return Layout.of(single_line.candidate_tracks(prepared.working))

    def recognize(self, prepared: Prepared, layout: Layout, number: int) -> PageReading:
        tracks = single_line.best_track(prepared, list(layout.tracks), self.recognizer)
        lines = read_tracks(prepared, tracks, self.recognizer, f"p{number}")
        notice = legibility.judge(prepared, layout, lines, self.model)
        return self._reading(prepared, layout, number, lines, notice)
