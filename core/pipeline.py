"""The steps from a page's pixels to its summarised articles.

The command line runs them in a row, and the workers run a task for each. What a step does for a
print page, handwriting, a line or characters is in that kind's reader, in `core.readers`.
"""

from collections.abc import Iterable, Sequence

from core.articles.jumps import join_jumps
from core.document import Article, PageHeader, ReadPage
from core.intake import Pages
from core.options import Length, Mode
from core.readers import reader_for
from core.recognize.svm import CharacterSvm
from core.summarize.stories import summarize_stories


def read_page(pages: Pages, number: int, mode: Mode, svm: CharacterSvm | None = None) -> ReadPage:
    """Read page `number` of a file. `svm` is one that a collection has learnt."""
    reader = reader_for(mode, svm)
    prepared = reader.preprocess(pages, number)
    layout = reader.segment(prepared)
    reading = reader.recognize(prepared, layout, number)
    return reader.assemble(reading)


def summarize(
    articles: Iterable[Article], length: Length, pages: Sequence[PageHeader] = ()
) -> tuple[Article, ...]:
    """Join the stories that run over several pages, and give each story its summary.

    The pages give the printed numbers that jumps name.
    """
    return tuple(summarize_stories(join_jumps(list(articles), pages), length))
