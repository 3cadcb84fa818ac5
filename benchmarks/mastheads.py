"""The name, date and page number that are read from real pages, with whole papers held out."""

from collections import defaultdict
from statistics import fmean

from core.evaluation.layout import TITLE_TOLERANCE
from core.evaluation.text import is_close
from core.furniture.masthead import Masthead, read_masthead
from core.furniture.papers import well_known_papers
from training.mastheads.real import FOLDS, ReadRealPage, read_real_pages
from training.mastheads.recipe import fit_rankers, made_up_examples, real_examples

Results = list[tuple[ReadRealPage, Masthead]]


def run() -> None:
    pages, papers = read_real_pages(), well_known_papers()
    made_up = made_up_examples()
    real = [(page.fold, examples) for page in pages for examples in real_examples(page)]
    listed: Results = []
    unlisted: Results = []
    for fold in range(FOLDS):
        rankers = fit_rankers(made_up + [examples for own, examples in real if own != fold])
        for page in (page for page in pages if page.fold == fold):
            others = papers.without([page.paper or ""])
            listed.append((page, read_masthead(page.lines, (), rankers, papers)))
            unlisted.append((page, read_masthead(page.lines, (), rankers, others)))
    print("Name:", summary(listed, "title"))
    print("Name, with the paper out of the list:", summary(unlisted, "title"))
    print("Date:", summary(listed, "date"))
    print("Page number:", summary(listed, "label"))


def summary(results: Results, key: str) -> str:
    """Return the counts of right and wrong answers for one key of the masthead."""
    by_paper: defaultdict[str, list[bool]] = defaultdict(list)
    wrong = unprinted = 0
    for page, masthead in results:
        truth, given = getattr(page.printed, key), getattr(masthead, key)
        if not truth:
            unprinted += bool(given)
            continue
        tolerance = TITLE_TOLERANCE if key == "title" else 0
        is_right = bool(given) and is_close(truth.casefold(), given.casefold(), tolerance)
        by_paper[(page.paper or page.name).casefold()].append(is_right)
        wrong += bool(given) and not is_right
    marks = [mark for own in by_paper.values() for mark in own]
    return (
        f"{sum(marks)} of {len(marks)} right ({fmean(marks):.1%}), {wrong} wrong, {unprinted} given"
        f" where none is printed; mean of {len(by_paper)} papers {fmean(map(fmean, by_paper.values())):.1%}"
    )
