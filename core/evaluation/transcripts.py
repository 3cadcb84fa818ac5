"""Scores against a transcript: the typed stories of a clipping or page, with no positions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from core.document import Article
from core.evaluation.scores import Scores
from core.evaluation.text import (
    contains_closely,
    is_close,
    normalize,
    passage_errors,
    score_missed_words,
    split_words,
)

# The shares of characters that may differ.
HEADLINE_TOLERANCE = 0.2
BODY_TOLERANCE = 0.1
END_TOLERANCE = 0.25
JOIN_TOLERANCE = 0.2
# Transcripts leave out datelines and jump lines, so this many characters may pad either end.
END_SLACK = 100
# An output article of fewer words is a scrap, which neither helps nor harms precision.
MIN_STORY_WORDS = 30


@dataclass(frozen=True)
class TranscribedStory:
    """A typed story. It has its whole `body`, or else `starts`, `joins`, `ends` and `words`.

    Those are its first words, the words across each column break, its last words, and its rough
    number of words.
    """

    # A brief has an empty headline.
    headline: str
    body: str | None = None
    extras: tuple[str, ...] = ()
    starts: str = ""
    joins: tuple[str, ...] = ()
    ends: str = ""
    words: int = 0

    @property
    def passages(self) -> tuple[str, ...]:
        return (self.starts, *self.joins, self.ends) if self.body is None else (self.body,)

    def matches(self, text: str) -> bool:
        """Say whether the text is this story's body, whole and alone."""
        if self.body is not None:
            return is_close(self.body, text, BODY_TOLERANCE)
        text = normalize(text)
        opening = text[: len(self.starts) + END_SLACK]
        closing = text[-(len(self.ends) + END_SLACK) :]
        return (
            abs(len(split_words(text)) - self.words) <= 10 + 0.15 * self.words
            and contains_closely(opening, self.starts, END_TOLERANCE)
            and contains_closely(closing, self.ends, END_TOLERANCE)
            and all(contains_closely(text, join, JOIN_TOLERANCE) for join in self.joins)
        )


@dataclass(frozen=True)
class Transcript:
    """The stories of one page of a file. `unlisted` holds the openings of briefs left untyped."""

    articles: tuple[TranscribedStory, ...]
    page: int = 1
    unlisted: tuple[str, ...] = ()


def load_transcript(path: Path) -> Transcript:
    """Read a transcript from its JSON file."""
    return as_transcript(msgspec.json.decode(path.read_bytes(), type=dict))


def as_transcript(data: dict[str, Any]) -> Transcript:
    """Check and convert a transcript's decoded JSON, in which a brief's headline may be null."""
    stories = [
        story | {"headline": ""} if story.get("headline", "") is None else story
        for story in msgspec.convert(data.get("articles"), list[dict[str, Any]])
    ]
    return msgspec.convert(data | {"articles": stories}, Transcript)


def score_transcript(
    transcript: Transcript, text: str, articles: Sequence[Article] | None = None
) -> Scores:
    """Score a page's text and its articles. Give None for an engine that finds no articles."""
    stories = transcript.articles
    passages = [passage for story in stories for passage in story.passages]
    truth = " ".join(passages + [story.headline for story in stories])
    scores = Scores()
    for passage in passages:
        scores.add("cer", passage_errors(passage, text), len(normalize(passage)))
    scores += score_missed_words(truth, text)
    if all(story.body is not None for story in stories):
        extras = " ".join(extra for story in stories for extra in story.extras)
        typed = Counter(split_words(f"{truth} {extras}"))
        scores.add("words_extra", (Counter(split_words(text)) - typed).total(), typed.total())
    return scores if articles is None else scores + _score_articles(transcript, articles)


def _score_articles(transcript: Transcript, articles: Sequence[Article]) -> Scores:
    scores, unmatched = Scores(), list(articles)
    for story in transcript.articles:
        with_headline = [
            article
            for article in articles
            if is_close(story.headline, article.headline or "", HEADLINE_TOLERANCE)
        ]
        match = next((a for a in with_headline if a in unmatched and story.matches(a.text)), None)
        if story.headline:
            scores.add("headlines", bool(with_headline))
        scores.add("articles", match is not None)
        if match is not None:
            unmatched.remove(match)
            scores.add("precision", 1)
    for article in unmatched:
        is_unlisted = any(
            contains_closely(article.text, opening, END_TOLERANCE)
            for opening in transcript.unlisted
        )
        if len(split_words(article.text)) >= MIN_STORY_WORDS and not is_unlisted:
            scores.add("precision", 0)
    return scores
