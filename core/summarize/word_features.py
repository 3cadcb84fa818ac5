"""A sentence's features that come from the word table: what its words mean, and how they are used."""

from dataclasses import dataclass

import numpy as np

from core.summarize.batch import MAX_HEADLINE_WORDS, Batch, Columns
from core.summarize.lexicon import STATISTICS
from core.summarize.terms import Terms

# Stems that begin with this many of the same letters are taken for forms of one word.
SAME_START = 4
# Unrelated words' vectors have cosines up to about this.
UNRELATED = 0.35


@dataclass(frozen=True)
class _Words:
    """The stories' content words in one row. A blank stands before each sentence's, so none is empty."""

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


def describe_words(batch: Batch, terms: Terms) -> tuple[Columns, np.ndarray]:
    """Return the named features, and each sentence's vector as (sentences, VECTOR_SIZE)."""
    words = _read_words(batch)
    vectors = _unit(words.totals(words.vectors * words.rarity[:, None]))
    centrality = _dot(vectors, batch.total(vectors)) - vectors.any(axis=1)
    columns: Columns = {
        **_kinds_of_words(batch, words, terms),
        **_headline_meaning(batch, words, vectors),
        "centrality.meaning": batch.standard(centrality),
        "centrality.meaning_of_lead": _dot(vectors, batch.of_lead(vectors)) * (batch.places > 0),
    }
    return columns, vectors


def _read_words(batch: Batch) -> _Words:
    stems = [stem for own in batch.sentences for stem in ("", *own.stems)]
    rows = batch.lexicon.look_up([word for own in batch.sentences for word in ("", *own.content)])
    is_word = np.array(list(map(bool, stems)))
    statistics = batch.lexicon.statistics[rows] * is_word[:, None] / np.float32(255)
    vectors = batch.lexicon.unit_vectors(rows)
    return _Words(stems, np.flatnonzero(~is_word), rows, statistics, vectors, is_word)


def _dot(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return the product of each row of one array with the same row of the other."""
    return (first * second).sum(axis=1)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6)


def _kinds_of_words(batch: Batch, words: _Words, terms: Terms) -> Columns:
    """Measure how rich each sentence is in names and rare words, and how many it brings in."""
    recurs, is_first = np.zeros((2, len(words.stems)), bool)
    recurs[words.is_word] = terms.spread[terms.word_terms] > 1
    is_first[words.is_word] = terms.first_words[terms.word_terms] == np.arange(len(terms.word_rows))
    used = ("burstiness", "in_opening", "is_place", "is_personal_name", "after_title")
    kinds = {name: words.statistic(name) for name in used} | {
        "rare": words.rarity,
        "unknown": (words.rows == 0) & words.is_word,
        "recurring": recurs,
        "number": np.array([stem[:1].isdigit() for stem in words.stems]),
    }
    values, counts = np.array(list(kinds.values())).T, words.totals(words.is_word)[:, None]
    totals = words.totals(values)
    usual = batch.total(totals) / np.maximum(batch.total(counts), 1)
    excess = 2 * (totals - counts * usual) / (counts + 3)
    brought_in = np.sqrt(words.totals(values * is_first[:, None])) / 2
    return {f"wording.words_{name}": own for name, own in zip(kinds, excess.T, strict=True)} | {
        f"novelty.words_{name}": own for name, own in zip(kinds, brought_in.T, strict=True)
    }


def _headline_meaning(batch: Batch, words: _Words, vectors: np.ndarray) -> Columns:
    """Measure what each sentence says of the headline, in its words or in words of like meaning."""
    lexicon, headlines = batch.lexicon, [story.headline for story in batch.stories]
    lengths = np.minimum([len(own.stems) for own in headlines], MAX_HEADLINE_WORDS)[:, None]
    # Each headline is padded with blanks to (stories, width).
    width = max(lengths.max(), 1)
    stems = [(own.stems + [" "] * width)[:width] for own in headlines]
    rows = np.array([lexicon.look_up((own.content + [" "] * width)[:width]) for own in headlines])
    their_vectors, places = lexicon.unit_vectors(rows), np.arange(width)
    weights = (1 - lexicon.statistic("frequency", rows)) * (places < lengths)
    weights /= np.maximum(weights.sum(axis=1, keepdims=True), 1e-9)
    whole = batch.of_story(_unit((weights[:, :, None] * their_vectors).sum(axis=1)))
    is_number = batch.of_story([[stem[0].isdigit() for stem in own] for own in stems])
    is_end, weights = batch.of_story(places >= lengths - 2), batch.of_story(weights)

    is_same, alike = _match_headlines(batch, words, stems, their_vectors)
    # Both are (sentences, width).
    has_word, has_meaning = (np.maximum.reduceat(own, words.starts) for own in (is_same, alike))
    covered, squares = _dot(has_meaning, weights), has_meaning**2
    top = batch.of_story(batch.highest(covered, 5))
    density = words.totals(alike.max(axis=1)) / (words.totals(words.is_word) + 2)
    columns = {
        **batch.coverage(has_meaning * weights),
        "relative": batch.standard(covered),
        "is_top": (np.arange(len(covered)) == top) & (covered > 0),
        "below_top": covered - covered[top],
        "beyond_lead": 2 * _dot(np.maximum(has_meaning - batch.of_lead(has_meaning), 0), weights),
        "beyond_top": 2 * _dot(np.maximum(has_meaning - has_meaning[top], 0), weights),
        # A word of the headline counts for more if few other sentences have it.
        "own_words": 2 * _dot(has_word / np.maximum(batch.total(has_word), 1), weights),
        "own": 2 * _dot(squares / np.maximum(batch.total(squares), 0.5), weights),
        "start": has_meaning[:, :2].sum(axis=1) / 2,
        "end": _dot(has_meaning, is_end) / 2,
        "number": (has_word & is_number).any(axis=1),
        "density": 2 * density,
        "cosine": _dot(vectors, whole),
    }
    return {f"headline.meaning_{name}": column for name, column in columns.items()}


def _match_headlines(
    batch: Batch, words: _Words, stems: list[list[str]], vectors: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return whether each word is each word of its headline, and how like it, as (words, width)."""
    numbers: dict[str, int] = {}
    theirs = np.array(
        [[numbers.setdefault(s[:SAME_START], len(numbers)) for s in own] for own in stems]
    )
    ours = np.array([numbers.get(stem[:SAME_START], -1) for stem in words.stems])
    firsts = words.starts[batch.starts]
    is_same = ours[:, None] == theirs.repeat(np.diff(firsts, append=len(ours)), axis=0)
    by_story = zip(np.split(words.vectors, firsts[1:]), vectors, strict=True)
    cosines = np.concatenate([own @ headline.T for own, headline in by_story])
    return is_same, np.maximum(is_same, (cosines - UNRELATED) / (1 - UNRELATED))
