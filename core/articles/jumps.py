"""Join the parts of stories that go on on another page."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import regex
from rapidfuzz import fuzz, process

from core.document import Article, Page, ReadPage
from core.furniture.page_numbers import number_pages
from core.furniture.pointers import Direction, Pointer, find_pointer, read_pointer
from core.script.words import content_stems

# A story goes on within this many pages of the file, so the work grows in proportion to the pages.
MAX_PAGES_APART = 64
# A continuation's heading takes at least this share of its words from the story's headline.
MIN_SHARED_HEADING = 0.6
# Two stems are one word, misread or respelt, if they are this alike, in percent.
SAME_STEM = 80
# Where no heading tells, the two parts share at least this part of the shorter one's words,
MIN_SHARED_TEXT = 0.1
# and this many times as much as with any rival.
MIN_TEXT_LEAD = 1.3
# A heading that was written afresh for the continuation is outweighed only by more shared text.
MIN_SHARED_TEXT_UNDER_NEW_HEADING = 0.2
# An article with no headline is known by this many characters of its text.
OPENING = 200

_ENDS_IN_DOTS = regex.compile(r"(?:\.\s?\.|…)\W*$")


class Place(NamedTuple):
    """An article among some pages: the index of its page, and its id."""

    page: int
    article: str


def join_jumps(articles: Sequence[Article], pages: Iterable[Page] = ()) -> list[Article]:
    """Return one document's articles, with the parts of each story linked to each other.

    Of the pages only `number`, `label` and `date` are used. Without them, a page's number in the
    file is taken for its printed number.
    """
    known = {page.number: page for page in pages}
    by_page: defaultdict[int, list[Article]] = defaultdict(list)
    for article in articles:
        by_page[article.page].append(article)
    read = [
        ReadPage(known.get(number) or Page(number, 1, 1), tuple(by_page[number]))
        for number in range(1, max([*known, *by_page], default=0) + 1)
    ]
    rests = {start.article: rest.article for start, rest in find_continuations(read).items()}
    starts = {rest: start for start, rest in rests.items()}
    return [
        replace(
            article,
            continued_in=rests.get(article.id),
            continued_from=starts.get(article.id),
            continues_elsewhere=article.id not in rests
            and _pointer_of(article, Direction.ONWARD) is not None,
        )
        for article in articles
    ]


def find_continuations(pages: Sequence[ReadPage]) -> dict[Place, Place]:
    """Return the continuation of each article that has one. No two articles share one.

    The pages may come from several files, and need no blocks. A reviewer's links come first.
    """
    issue = _Pages(pages)
    chosen: dict[Place, Place] = {}
    for pair in issue.reviewers_pairs():
        _link(pair, chosen)
    pairs = [pair for pair in issue.candidate_pairs() if not pair.start.article.unlinked]
    links = [(_heading_evidence(pair), pair) for pair in pairs]
    for evidence, pair in sorted(links, key=lambda link: -link[0]):
        if evidence:
            _link(pair, chosen)
    open_pairs = [p for p in pairs if p.start.place not in chosen and not p.rest.has_start]
    for pair in _matched_by_text(open_pairs):
        _link(pair, chosen)
    return chosen


class _Part:
    """An article, with what matching needs to know of it."""

    def __init__(self, article: Article, page: int) -> None:
        self.article = article
        self.place = Place(page, article.id)
        self.onward = _pointer_of(article, Direction.ONWARD)
        self.back = _pointer_of(article, Direction.BACK)
        self.is_shortened = bool(_ENDS_IN_DOTS.search(article.headline or ""))
        self.has_start = False

    @cached_property
    def heading(self) -> list[str]:
        """The stems of its heading as a continuation, which may be a run-in or small one."""
        for text in (self.article.headline or "", *self.article.extras[:1]):
            pointer = find_pointer(text)
            if stems := content_stems(
                text[: pointer.start] + text[pointer.end :] if pointer else text
            ):
                return stems
        return []

    @cached_property
    def headline(self) -> list[str]:
        """The stems that a continuation's heading may repeat."""
        return content_stems(self.article.headline or self.article.text[:OPENING])

    @cached_property
    def stems(self) -> set[str]:
        return set(content_stems(f"{self.article.headline or ''} {self.article.text}"))


@dataclass(frozen=True)
class _Pair:
    """An article and a possible continuation, with whether each one's pointer names the other's page."""

    start: _Part
    rest: _Part
    points_onward: bool
    points_back: bool

    @cached_property
    def shared_text(self) -> float:
        shorter = min(len(self.start.stems), len(self.rest.stems))
        return len(self.start.stems & self.rest.stems) / max(shorter, 1)


class _Pages:
    """The pages in their given order, which may run through several issues."""

    def __init__(self, pages: Sequence[ReadPage]) -> None:
        self.numbers = number_pages([read.page for read in pages])
        self.unlabelled = [None if read.page.label else read.page.number for read in pages]
        self.parts = [[_Part(a, n) for a in read.articles] for n, read in enumerate(pages)]
        self.dates = [read.page.date for read in pages]

    def reviewers_pairs(self) -> Iterator[_Pair]:
        """Yield the pairs that a reviewer linked."""
        by_id: defaultdict[str, list[_Part]] = defaultdict(list)
        for part in chain.from_iterable(self.parts):
            by_id[part.article.id].append(part)
        for start in chain.from_iterable(self.parts):
            # Ids repeat from file to file, and one that names several articles says nothing.
            if len(rests := by_id.get(start.article.linked_to or "", [])) == 1:
                yield _Pair(start, rests[0], True, True)

    def candidate_pairs(self) -> Iterator[_Pair]:
        """Yield the pairs of which a pointer names the other's page, or both have pointers."""
        for page, parts in enumerate(self.parts):
            for start in (part for part in parts if part.onward):
                target = self._named_page(start.onward, page)
                for other in self._near(page):
                    for rest in self.parts[other]:
                        if other == target or (other > page and (rest.back or rest.is_shortened)):
                            points_back = self._named_page(rest.back, other) == page
                            yield _Pair(start, rest, other == target, points_back)
            for rest in (part for part in parts if part.back):
                source = self._named_page(rest.back, page)
                for start in self.parts[source] if source is not None else ():
                    if not start.onward:
                        yield _Pair(start, rest, False, True)

    def _near(self, page: int) -> list[int]:
        """Return the other pages that may be of this page's issue."""
        date = self.dates[page]
        reach = range(max(0, page - MAX_PAGES_APART), min(len(self.parts), page + MAX_PAGES_APART))
        return [
            other
            for other in reach
            if other != page and (not date or self.dates[other] in (None, date))
        ]

    def _named_page(self, pointer: Pointer | None, page: int) -> int | None:
        """Return the index of the page that a pointer on this page names."""
        if pointer is None:
            return None
        number, near = self.numbers[page], self._near(page)
        if pointer.page == "last":
            return self._last_of_issue(page)
        wanted = {"next": number + 1, "previous": number - 1}.get(str(pointer.page), pointer.page)
        found = [other for other in near if self.numbers[other] == wanted]
        # Where pages are missing, a counted number is wrong, and the place in the file may be right.
        found = found or [other for other in near if self.unlabelled[other] == wanted]
        # In a file of many issues, the page is the nearest one on the side where it should be.
        is_later = isinstance(wanted, int) and wanted > number
        return min(
            found, key=lambda other: ((other > page) != is_later, abs(other - page)), default=None
        )

    def _last_of_issue(self, page: int) -> int | None:
        last, end = page, min(len(self.numbers), page + MAX_PAGES_APART) - 1
        while last < end and self.numbers[last + 1] > self.numbers[last]:
            last += 1
        return last if last != page else None


def _pointer_of(article: Article, direction: Direction) -> Pointer | None:
    pointers: list[Pointer | None] = [*map(read_pointer, (article.jump or "").splitlines())]
    if direction is Direction.BACK:
        # In a stored or corrected page, the pointer may still be among the article's words.
        pointers += map(
            find_pointer, (article.headline or "", *article.extras[:2], article.text[:60])
        )
    return next((p for p in pointers if p and p.direction is direction), None)


def _heading_evidence(pair: _Pair) -> float:
    """Return how surely the heading shows the pair to be one story, or 0 if it does not."""
    heading, headline = pair.rest.heading, pair.start.headline
    shared = sum(
        process.extractOne(stem, headline, scorer=fuzz.ratio, score_cutoff=SAME_STEM) is not None
        for stem in heading
    )
    is_marked = pair.rest.back or pair.rest.is_shortened
    # One word is enough only as the catchword of a marked continuation, on the page that is named.
    fewest = (
        1 if is_marked and pair.start.onward and (pair.points_onward or pair.points_back) else 2
    )
    if shared < max(fewest, MIN_SHARED_HEADING * len(heading)):
        return 0
    # The first words of a headline are what is usually repeated.
    opening = fuzz.ratio(" ".join(heading), " ".join(headline[: len(heading)])) / 100
    pages = pair.points_onward + pair.points_back
    return shared / len(heading) + opening / 2 + pages / 2 + pair.shared_text


def _matched_by_text(pairs: Sequence[_Pair]) -> Iterator[_Pair]:
    """Yield the pairs that the pointers allow and whose text agrees clearly better than any rival's."""
    allowed = [pair for pair in pairs if _pointers_agree(pair)]
    rivals: defaultdict[tuple[bool, Place], list[_Pair]] = defaultdict(list)
    for pair in allowed:
        rivals[True, pair.start.place].append(pair)
        rivals[False, pair.rest.place].append(pair)
    for pair in allowed:
        others = rivals[True, pair.start.place] + rivals[False, pair.rest.place]
        best_rival = max((other.shared_text for other in others if other is not pair), default=0)
        least = MIN_SHARED_TEXT_UNDER_NEW_HEADING if pair.rest.article.headline else MIN_SHARED_TEXT
        is_only_pair = len(others) == 2 and pair.points_onward and pair.points_back
        if is_only_pair:
            least -= MIN_SHARED_TEXT
        if pair.shared_text >= max(least, MIN_TEXT_LEAD * best_rival):
            yield pair


def _pointers_agree(pair: _Pair) -> bool:
    onward, back = pair.start.onward, pair.rest.back
    if not onward or not back:
        return False
    return (pair.points_onward and (pair.points_back or back.page is None)) or (
        pair.points_back and onward.page is None
    )


def _link(pair: _Pair, chosen: dict[Place, Place]) -> None:
    """Add the link, unless either part is taken or the story would run in a circle."""
    start, rest = pair.start.place, pair.rest.place
    if start in chosen or pair.rest.has_start:
        return
    end = rest
    while end in chosen:
        end = chosen[end]
    if end != start:
        chosen[start] = rest
        pair.rest.has_start = True
