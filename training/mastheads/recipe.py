"""What the rankers learn from: made-up pages, and real ones with and without their paper in the list."""

from collections.abc import Sequence

from core.furniture.papers import well_known_papers
from core.furniture.ranker import Rankers
from training.mastheads.directions import directions
from training.mastheads.examples import Example, examples_of
from training.mastheads.fit import fit_ranker
from training.mastheads.pages import made_up_page
from training.mastheads.real import ReadRealPage

MADE_UP_PAGES = 3000
# A real page counts as this many made-up ones.
REAL_WEIGHT = 4
# An answer needs this probability. Below it, pages that were held out begin to get wrong ones.
THRESHOLDS = {"date": 0.6, "name": 0.6, "number": 0.5}

PageExamples = dict[str, Example]


def made_up_examples(count: int = MADE_UP_PAGES) -> list[PageExamples]:
    """Return the examples of the made-up pages with the first seeds."""
    papers = well_known_papers()
    pages = map(made_up_page, range(count))
    return [examples_of(p.lines, p.printed, p.paper, papers, p.archived) for p in pages]


def real_examples(page: ReadRealPage) -> list[PageExamples]:
    """Return a page's examples with the whole list of papers, and as if its own were not listed."""
    papers, weight = well_known_papers(), REAL_WEIGHT * page.weight / 2
    return [
        examples_of(page.lines, page.printed, page.paper, listed, weight=weight)
        for listed in (papers, papers.without([page.paper or ""]))
    ]


def fit_rankers(pages: Sequence[PageExamples]) -> Rankers:
    """Return the three rankers, fitted to these pages."""
    return Rankers(
        *(
            fit_ranker([page[kind] for page in pages], directions(kind), least)
            for kind, least in THRESHOLDS.items()
        )
    )
