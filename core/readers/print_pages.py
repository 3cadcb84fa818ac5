"""The reader of printed pages and clippings."""

from dataclasses import replace

from core.articles.assemble import assemble
from core.articles.dates import paper_date
from core.articles.text import with_text
from core.document import ReadPage
from core.intake import Pages
from core.languages import language_of
from core.models import load_assembler, load_network
from core.preprocess import Prepared, preprocess
from core.preprocess.scan import Scan
from core.readers.steps import TextReader
from core.recognize import legibility, noise
from core.recognize.drop_caps import join_drop_caps
from core.recognize.page_reading import PageReading
from core.recognize.reader import read_tracks
from core.segment.layout import Layout, segment


class PrintPageReader(TextReader):
    """Reads a page of any layout, and separates its articles."""

    def preprocess(self, pages: Pages, number: int) -> Prepared:
        return preprocess(Scan.of(pages.render(number, "RGB")), load_network("segmenter"))

    def segment(self, prepared: Prepared) -> Layout:
        return segment(prepared.working, load_network("segmenter"))

    def recognize(self, prepared: Prepared, layout: Layout, number: int) -> PageReading:
        lines = read_tracks(prepared, layout.tracks, self.recognizer, f"p{number}")
        printed = [line for line in lines if not noise.in_picture(line, layout)]
        notice = legibility.judge(prepared, layout, printed, self.model)
        is_legible = legibility.mean_confidence(printed) > legibility.HOPELESS[self.model]
        lines = join_drop_caps(noise.without_noise(lines, layout)) if is_legible else []
        return self._reading(prepared, layout, number, lines, notice)

    def assemble(self, reading: PageReading) -> ReadPage:
        page = reading.page
        blocks, articles = assemble(
            reading.lines,
            reading.layout,
            reading,  # type: ignore[arg-type]
            page.number,
            load_assembler(),
            language_of(page.language).lexicon,
        )
        return with_text(
            replace(page, blocks=blocks, date=paper_date(blocks, page.height)), articles
        )
