"""How well a page was split into stories. docs/evaluation.md defines the measures.

Stories are judged by where their words are, so misreading costs nothing here.
"""

from bisect import bisect_right
from dataclasses import dataclass
from typing import Literal

from core.document import Article, Document, ReadPage, Role
from core.evaluation.alignment import TrueLine, WordAlignment
from core.evaluation.scores import Scores
from core.evaluation.text import is_close, normalize, passage_errors
from core.labels.page import LabelledPage

# A body or headline is right if it has at least the first share of the labelled text, and other
# text of at most the second share of that length.
MIN_BODY, MAX_FOREIGN_IN_BODY = 0.95, 0.05
MIN_HEADLINE, MAX_FOREIGN_IN_HEADLINE = 0.85, 0.2
MIN_IN_ORDER = 0.95
# A story of which no article holds this share is lost rather than incomplete.
MIN_FOUND = 0.2
# An article with this share of sidebar, caption or ignored text does no harm to precision.
MIN_HARMLESS = 0.8
TITLE_TOLERANCE = 0.2
# The parts of a story that may stand either in its headline or body, or beside them.
_OPTIONAL_ROLES = {
    Role.HEADLINE: ("subhead", "byline"),
    Role.BODY: ("byline", "crosshead", "jump"),
}

Verdict = Literal["whole", "lost", "incomplete", "mixed", "order", "headline"]


@dataclass(frozen=True)
class StoryResult:
    """The verdict on the labelled story `labels.items[item]`, and the article with most of its text."""

    item: int
    headline: str | None
    verdict: Verdict
    article: Article | None


@dataclass(frozen=True)
class LayoutResult:
    """A page's scores, its stories' verdicts, and the output articles that lowered precision."""

    scores: Scores
    stories: tuple[StoryResult, ...]
    false_articles: tuple[Article, ...]


@dataclass(frozen=True)
class _Overlap:
    """An article's right and wrong text, each as a share of the labelled length."""

    own: float
    foreign: float


def score_layout(labels: LabelledPage, reading: ReadPage | Document) -> LayoutResult:
    """Score a read page, or a document's first page, against its labels."""
    if isinstance(reading, Document):
        page, title, date = reading.pages[0], reading.title, reading.date
    else:
        page, title, date = reading.page, reading.page.title, reading.page.date
    scorer = _LayoutScorer(
        WordAlignment(labels, page), [a for a in reading.articles if a.page == page.number]
    )
    stories = tuple(
        scorer.score_story(index, item.headline)
        for index, item in enumerate(labels.items)
        if item.kind == "article"
    )
    false_articles = scorer.score_precision(stories)
    scorer.score_adverts()
    return LayoutResult(
        scorer.scores + score_masthead(labels, title, date), stories, false_articles
    )


def score_masthead(labels: LabelledPage, title: str | None, date: str | None) -> Scores:
    """Return `dates`, `titles`, `wrong_dates` and `wrong_titles`. An empty value is not a wrong one."""
    scores = Scores()
    if labels.date:
        scores.add("dates", date == labels.date)
        scores.add("wrong_dates", bool(date) and date != labels.date)
    if labels.title:
        is_right = is_close(labels.title, title or "", TITLE_TOLERANCE)
        scores.add("titles", is_right)
        scores.add("wrong_titles", bool(title) and not is_right)
    return scores


class _LayoutScorer:
    """Compares one page's articles with its labels, and keeps the scores."""

    def __init__(self, alignment: WordAlignment, articles: list[Article]) -> None:
        self.scores = Scores()
        self._alignment, self._articles = alignment, articles
        self._coverage = {
            role: [alignment.coverage(alignment.words(a.block_ids, role)) for a in articles]
            for role in _OPTIONAL_ROLES
        }

    def score_story(self, item: int, headline: str | None) -> StoryResult:
        with_headline = self._score_headline(item, headline)
        body, article = max(
            zip(self._overlaps(item, Role.BODY), self._articles, strict=True),
            key=lambda pair: pair[0].own,
            default=(_Overlap(0, 0), None),
        )
        length = self._true_length(item, Role.BODY)
        self.scores.add("text_placed", round(body.own * length), round(length))
        verdict: Verdict
        if article is None or body.own < MIN_FOUND:
            verdict = "lost"
        elif body.own < MIN_BODY:
            verdict = "incomplete"
        elif body.foreign > MAX_FOREIGN_IN_BODY:
            verdict = "mixed"
        elif self._share_in_order(item, article) < MIN_IN_ORDER:
            verdict = "order"
        else:
            verdict = "whole" if article in with_headline else "headline"
        self.scores.add("articles", verdict == "whole")
        return StoryResult(item, headline, verdict, article)

    def score_precision(self, stories: tuple[StoryResult, ...]) -> tuple[Article, ...]:
        """Score precision, and return the articles that are neither whole nor harmless."""
        whole = {s.article.id for s in stories if s.article and s.verdict == "whole"}
        false_articles = tuple(
            article
            for article, body in zip(self._articles, self._coverage[Role.BODY], strict=True)
            if article.id not in whole and not _is_harmless(body)
        )
        self.scores.add("precision", len(whole), len(whole) + len(false_articles))
        return false_articles

    def score_adverts(self) -> None:
        block_ids = [block_id for article in self._articles for block_id in article.block_ids]
        taken = self._alignment.coverage(self._alignment.words(block_ids))
        adverts = [line for line in self._alignment.lines if line.kind == "advert"]
        kept_out = sum(line.length - taken.get(line, 0) for line in adverts)
        total = sum(line.length for line in adverts)
        self.scores.add("adverts_kept_out", round(kept_out), round(total))

    def _score_headline(self, item: int, headline: str | None) -> list[Article]:
        """Score the story's headline, and return the articles that carry it."""
        overlaps = self._overlaps(item, Role.HEADLINE)
        with_headline = [
            article
            for article, overlap in zip(self._articles, overlaps, strict=True)
            if overlap.own >= MIN_HEADLINE and overlap.foreign <= MAX_FOREIGN_IN_HEADLINE
        ]
        if headline or self._true_length(item, Role.HEADLINE):
            self.scores.add("headlines", bool(with_headline))
        if headline and with_headline:
            errors = passage_errors(headline, with_headline[0].headline or "")
            self.scores.add("headline_cer", errors, len(normalize(headline)))
        return with_headline

    def _true_length(self, item: int, role: Role) -> float:
        lines = self._alignment.lines
        return sum(line.length for line in lines if line.item == item and line.role == role)

    def _overlaps(self, item: int, role: Role) -> list[_Overlap]:
        """Return how each article's headline or body overlaps that of the labelled story."""
        true_length, overlaps = self._true_length(item, role), []
        for coverage in self._coverage[role]:
            own = foreign = 0.0
            for line, length in coverage.items():
                if line.item == item and line.role == role:
                    own += length
                elif line.item != item or line.role not in _OPTIONAL_ROLES[role]:
                    foreign += length
            if true_length:
                overlaps.append(_Overlap(own / true_length, foreign / true_length))
            else:
                # A brief has no headline, so only an article without one matches it.
                overlaps.append(_Overlap(1.0, 1.0 if foreign else 0.0))
        return overlaps

    def _share_in_order(self, item: int, article: Article) -> float:
        """Return the share of the story's words that are in order: their longest sorted subsequence."""
        lines = [word.line for word in self._alignment.words(article.block_ids, Role.BODY)]
        numbers = [line.number for line in lines if line.item == item and line.role == "body"]
        lowest_ends: list[int] = []
        for number in numbers:
            length = bisect_right(lowest_ends, number)
            if length == len(lowest_ends):
                lowest_ends.append(number)
            else:
                lowest_ends[length] = number
        return len(lowest_ends) / len(numbers) if numbers else 0.0


def _is_harmless(body: dict[TrueLine, float]) -> bool:
    harmless = sum(
        length
        for line, length in body.items()
        if line.kind in ("photo", "ignore") or line.role == "sidebar"
    )
    return harmless > 0 and harmless >= MIN_HARMLESS * sum(body.values())
