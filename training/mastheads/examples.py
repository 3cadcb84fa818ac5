"""A page's candidates, each marked as right, wrong or neither."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from core.furniture.date_candidates import date_candidates
from core.furniture.masthead import Masthead
from core.furniture.name_candidates import name_candidates
from core.furniture.names import letters_key, name_key
from core.furniture.number_candidates import number_candidates
from core.furniture.papers import Papers
from core.furniture.phrases import HeadAndFoot
from core.furniture.ranker import Candidate
from core.recognize.reader import ReadLine


@dataclass(frozen=True)
class Example:
    """The candidates for one answer on one page, and which of them may be given."""

    candidates: Sequence[Candidate[Any]]
    is_allowed: list[bool]
    # Whether giving no answer is right too, as it is where no candidate is exact.
    may_abstain: bool
    weight: float


def examples_of(
    lines: Sequence[ReadLine],
    printed: Masthead,
    paper: str | None,
    papers: Papers,
    archived: Sequence[str] = (),
    weight: float = 1,
) -> dict[str, Example]:
    """Return a page's example for each ranker. `paper` is its name, even where it is not printed."""

    def example(candidates: Sequence[Candidate[Any]], *tests: Callable[[Any], bool]) -> Example:
        """The first test finds the right answers. Where there are none, a second finds harmless ones."""
        right, *harmless = ([test(c.value) for c in candidates] for test in tests)
        return Example(
            candidates, right if any(right) or not harmless else harmless[0], not any(right), weight
        )

    page = HeadAndFoot(lines)
    dates = date_candidates(page)
    # The other two rankers learn with the right date line, so that they do not depend on its ranker.
    date = next((c.value for c in dates if c.key == printed.date), None)
    title = letters_key(printed.title or "")
    return {
        "date": example(dates, lambda line: line.date.iso == printed.date),
        "number": example(number_candidates(page, date), lambda n: n.label == printed.label),
        "name": example(
            name_candidates(page, date, papers, archived),
            lambda name: letters_key(name.text) == title,
            # A clipping that only mentions its paper is left with no name.
            lambda name: (
                name_key(name.text) == name_key(paper or "") and bool(title or date or name.phrase)
            ),
        ),
    }
