"""How far a story that matches a query is about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from statistics import fmean

from core.document import Article, ItemKind
from core.search.alternatives import Alternatives
from core.search.excerpts import passages
from core.search.matching import KeyedText
from core.search.query import Clause, Query
from core.search.teasers import is_teaser

# What a match is worth in the headline, in the text's first words, and in a key phrase.
HEADLINE, LEAD, KEY_PHRASE = 1.6, 0.5, 0.5
LEAD_WORDS = 40
# What each further match is worth in a story of the usual length, and all of them together at most.
REPEAT, MOST_FOR_REPEATS, USUAL_WORDS = 0.25, 1.5, 250
# A story is about its topic from this score on. That takes the headline, or else repeats together
# with the lead or a key phrase.
MIN_MAIN = HEADLINE
NEWS_KINDS = ("story", ItemKind.PHOTO, ItemKind.TABLE)


class Standing(StrEnum):
    """What a match is to a topic."""

    MAIN = "main"
    MENTION = "mention"
    # An advert or a teaser.
    NOT_NEWS = "not_news"


@dataclass(frozen=True)
class Relevance:
    """A match's standing, and a score by which matches are put in order, the greatest first."""

    standing: Standing
    score: float


def relevance_of(
    parts: Sequence[Article], kind: str, query: Query, alternatives: Alternatives = ()
) -> Relevance:
    """Return how far a story, or an item of this kind, is about a query that it matches.

    Every story is about a query with no words. A page's stray text may be a piece of a story, so it is
    a mention. It scores under all news, as adverts and teasers do.
    """
    score = _score(parts, query, alternatives) if query.wordings else MIN_MAIN
    if kind not in NEWS_KINDS or (kind == "story" and is_teaser(parts)):
        standing = Standing.MENTION if kind == "other" else Standing.NOT_NEWS
        return Relevance(standing, -1 / (1 + score))
    return Relevance(Standing.MAIN if score >= MIN_MAIN else Standing.MENTION, score)


def _score(parts: Sequence[Article], query: Query, alternatives: Alternatives) -> float:
    """Return the mean score of the clauses of the wording that fits best."""
    first = parts[0]
    headline, phrases, text = (
        KeyedText(one, first.language, alternatives)
        for one in (first.headline or "", " ".join(first.keywords), " ".join(passages(parts)))
    )
    # A long story repeats more of its words, but not in proportion to its length.
    repeat = REPEAT * (USUAL_WORDS / max(len(text.words), LEAD_WORDS)) ** 0.5

    def score_of(clause: Clause) -> float:
        starts = _starts(text, clause)
        return (
            HEADLINE * bool(_starts(headline, clause))
            + KEY_PHRASE * bool(_starts(phrases, clause))
            + LEAD * (min(starts, default=LEAD_WORDS) < LEAD_WORDS)
            + min(MOST_FOR_REPEATS, repeat * max(0, len(starts) - 1))
        )

    clauses = dict.fromkeys(clause for wording in query.wordings for clause in wording)
    scores = {clause: score_of(clause) for clause in clauses}
    return max(fmean(map(scores.__getitem__, wording)) for wording in query.wordings)


def _starts(text: KeyedText, clause: Clause) -> list[int]:
    """Return the number of the first word of each match. Matches that touch count as one."""
    words = {word for term in clause for word in text.words_matching(term)}
    return [word for word in words if word - 1 not in words]
