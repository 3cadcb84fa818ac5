"""The reader of handwritten pages."""

from dataclasses import replace

import numpy as np

from core.intake import Pages
from core.models import load_network
from core.preprocess import Prepared, preprocess
from core.preprocess.scan import Scan
from core.readers.steps import TextReader
from core.recognize import legibility, noise
from core.recognize.page_reading import PageReading
from core.recognize.reader import read_tracks
from core.segment.layout import Layout, segment
from core.segment.one_column import whole_lines


class HandwritingReader(TextReader):
    """Reads a page that is written in one column, as one passage."""

    def preprocess(self, pages: Pages, number: int) -> Prepared:
        return preprocess(Scan(np.asarray(pages.render(number))), load_network("segmenter"))

    def segment(self, prepared: Prepared) -> Layout:
        layout = segment(prepared.working, load_network("segmenter"))
        return replace(layout, tracks=tuple(whole_lines(layout.tracks)))

    def recognize(self, prepared: Prepared, layout: Layout, number: int) -> PageReading:
        lines = read_tracks(prepared, layout.tracks, self.recognizer, f"p{number}")
        written = [line for line in lines if not noise.in_picture(line, layout)]
        notice = legibility.judge(prepared, layout, written, self.model)
        is_legible = legibility.mean_confidence(written) > legibility.HOPELESS[self.model]
        lines = noise.without_noise(lines, layout) if is_legible else []
        return self._reading(prepared, layout, number, lines, notice)
