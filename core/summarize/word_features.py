"""A sentence's features that come from the word table: what its words mean, and how they are used."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from core.summarize.lexicon import STATISTICS
from core.summarize.measures import MAX_HEADLINE_WORDS, Columns, coverage, standard
from core.summarize.story import Story

# Stems that begin with this many of the same letters are taken for forms of one word.
SAME_START = 4
# Unrelated words' vectors have cosines up to about this.
UNRELATED = 0.35


@dataclass(frozen=True)
class _Words:
    """A story's content words in one row. A blank stands before each sentence's, so none is empty."""

    stems: list[str]
    # Where each sentence's blank is, and each word's row in the word table.
    starts: np.ndarray
    rows: np.ndarray
    # (words, STATISTICS) from 0 to 1, and (words, VECTOR_SIZE). A blank's are zero.
    statistics: np.ndarray
    vectors: np.ndarray
    is_word: np.ndarray

    def statistic(self, name: str) -> np.ndarray:
        return self.statistics[:, STATISTICS.index(name)]

    @property
    def rarity(self) -> np.ndarray:
        return self.is_word - self.statistic("frequency")

    def totals(self, values: np.ndarray) -> np.ndarray:
        """Return each sentence's sum of the values, which have a row for each word."""
        return np.add.reduceat(values, self.starts, dtype=np.float32)


def describe_words(story: Story) -> tuple[Columns, np.ndarray]:
    """Return the named features, and each sentence's vector as (sentences, VECTOR_SIZE)."""
    words = _read_words(story)
    vectors = _unit(words.totals(words.vectors * words.rarity[:, None]))
    columns: Columns = {
        **_kinds_of_words(story, words),
        **_headline_meaning(story, words, vectors),
        "centrality.meaning": standard(vectors @ vectors.sum(axis=0) - vectors.any(axis=1)),
        "centrality.meaning_of_lead": np.append(0, vectors[1:] @ vectors[0]),
    }
    return columns, vectors


def _read_words(story: Story) -> _Words:
    stems = [stem for own in story.sentences for stem in ("", *own.stems)]
    rows = story.lexicon.look_up([word for own in story.sentences for word in ("", *own.content)])
    is_word = np.array([bool(stem) for stem in stems])
    statistics = story.lexicon.statistics[rows] * is_word[:, None] / np.float32(255)
    vectors = story.lexicon.unit_vectors(rows)
    return _Words(stems, np.flatnonzero(~is_word), rows, statistics, vectors, is_word)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6)


def _kinds_of_words(story: Story, words: _Words) -> Columns:
    """Measure how rich each sentence is in names and rare words, and how many it brings in."""
    spread = Counter(stem for own in story.sentences for stem in set(own.stems))
    spreads = np.array([spread[stem] for stem in words.stems])
    first_uses = dict(zip(reversed(words.stems), reversed(range(len(spreads))), strict=True))
    is_first = np.zeros(len(spreads), bool)
    is_first[list(first_uses.values())] = True
    used = ("burstiness", "in_opening", "is_place", "is_personal_name", "after_title")
    kinds = {name: words.statistic(name) for name in used} | {
        "rare": words.rarity,
        "unknown": (words.rows == 0) & words.is_word,
        "recurring": spreads > 1,
        "number": np.array([stem[:1].isdigit() for stem in words.stems]),
    }
    values, counts = np.array(list(kinds.values())).T, words.totals(words.is_word)[:, None]
    totals = words.totals(values)
    excess = 2 * (totals - counts * totals.sum(axis=0) / max(counts.sum(), 1)) / (counts + 3)
    brought_in = np.sqrt(words.totals(values * is_first[:, None])) / 2
    return {f"wording.words_{name}": own for name, own in zip(kinds, excess.T, strict=True)} | {
        f"novelty.words_{name}": own for name, own in zip(kinds, brought_in.T, strict=True)
    }


def _headline_meaning(story: Story, words: _Words, vectors: np.ndarray) -> Columns:
    """Measure what each sentence says of the headline, in its words or in words of like meaning."""
    stems, lexicon = story.headline.stems[:MAX_HEADLINE_WORDS], story.lexicon
    rows = lexicon.look_up(story.headline.content[:MAX_HEADLINE_WORDS])
    theirs, ours = (np.array(own, f"U{SAME_START}") for own in (stems, words.stems))
    is_same, their_vectors = ours[:, None] == theirs, lexicon.unit_vectors(rows)
    alike = np.maximum(is_same, (words.vectors @ their_vectors.T - UNRELATED) / (1 - UNRELATED))
    # Both are (sentences, headline's words).
    has_word, has_meaning = (np.maximum.reduceat(own, words.starts) for own in (is_same, alike))
    weights = 1 - lexicon.statistic("frequency", rows)
    weights /= weights.sum() or 1
    covered = has_meaning @ weights
    # Rounding lets the earlier sentence win a tie on every processor.
    top, squares = covered.round(5).argmax(), has_meaning**2
    is_number = np.array([stem[0].isdigit() for stem in stems], bool)
    columns = {
        **coverage(has_meaning * weights),
        "relative": standard(covered),
        "is_top": (np.arange(len(covered)) == top) & (covered > 0),
        "below_top": covered - covered[top],
        "beyond_lead": 2 * (has_meaning - has_meaning[0]).clip(0) @ weights,
        "beyond_top": 2 * (has_meaning - has_meaning[top]).clip(0) @ weights,
        # A word of the headline counts for more if few other sentences have it.
        "own_words": 2 * (has_word / has_word.sum(axis=0).clip(1)) @ weights,
        "own": 2 * (squares / squares.sum(axis=0).clip(0.5)) @ weights,
        "start": has_meaning[:, :2].sum(axis=1) / 2,
        "end": has_meaning[:, -2:].sum(axis=1) / 2,
        "number": (has_word & is_number).any(axis=1),
        "density": 2
        * words.totals(alike.max(axis=1, initial=0))
        / (words.totals(words.is_word) + 2),
        "cosine": vectors @ _unit(weights @ their_vectors),
    }
    return {f"headline.meaning_{name}": column for name, column in columns.items()}
