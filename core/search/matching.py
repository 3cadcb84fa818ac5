"""Where a query's terms stand in a text."""

import sys
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain, compress, count, repeat
from operator import attrgetter, eq

from core.search.alternatives import Alternatives
from core.search.keys import keyed, words_of
from core.search.query import Query, Term
from core.search.spellings import Pattern

# The start and end of a stretch of text, in characters.
Span = tuple[int, int]


class KeyedText:
    """A text's words with their keys. A place is a position in the run of all the keys."""

    def __init__(
        self, text: str, language: str | None = None, alternatives: Alternatives = ()
    ) -> None:
        self.text = text
        self.words = words_of(text)
        # Most of a text is never asked about, so a key's places are found only when it is.
        found = list(map(keyed, self.words, repeat(language)))
        runs = list(map(attrgetter("keys"), found))
        self._wholes = list(map(attrgetter("whole"), found))
        # The key at each place; and the place at which each word starts, then that after the last.
        self._run = list(chain.from_iterable(runs))
        self._starts = [0, *accumulate(map(len, runs))]
        # For each key of another reading, the words that may be read so.
        self._doubted: defaultdict[str, list[str]] = defaultdict(list)
        for word, other in alternatives:
            keys, whole = keyed(other, language)
            for key in (*keys, whole) if whole else keys:
                self._doubted[key].append(word)
        self._keys = {*self._run, *filter(None, self._wholes), *self._doubted}
        self._steps: dict[str, list[tuple[int, int]]] = {}

    @cached_property
    def spans(self) -> list[Span]:
        """Where each word stands in the text."""
        spans, end = [], 0
        for word in self.words:
            start = self.text.index(word, end)
            spans.append((start, end := start + len(word)))
        return spans

    def words_matching(self, term: Term) -> set[int]:
        """Return the numbers of the words that are part of a match."""
        runs = (run for pattern in term.patterns for run in self._runs(pattern))
        places = (place for start, end in runs for place in range(start, end))
        return {bisect_right(self._starts, place) - 1 for place in places}

    def marks(self, terms: Iterable[Term]) -> list[Span]:
        """Return the spans of the words that are part of any term's matches, in order."""
        return [self.spans[n] for n in sorted({n for t in terms for n in self.words_matching(t)})]

    def _runs(self, pattern: Pattern) -> list[tuple[int, int]]:
        is_lone_prefix = pattern.is_prefix and len(pattern.slots) == 1
        if not is_lone_prefix and self._keys.isdisjoint(pattern.first_keys):
            return []
        runs = None
        for number, slot in enumerate(pattern.slots, 1):
            is_open = pattern.is_prefix and number == len(pattern.slots)
            found = []
            for keys in slot:
                own = runs
                for key in keys:
                    own = _followed(own, self._steps_of(key, is_open))
                found += own or []
            if not (runs := list(set(found))):
                break
        return runs or []

    def _steps_of(self, key: str, is_prefix: bool) -> list[tuple[int, int]]:
        if not is_prefix:
            return self._steps_of_key(key) if key in self._keys else []
        keys = self._sorted_keys
        starting = keys[bisect_left(keys, key) : bisect_left(keys, key + chr(sys.maxunicode))]
        return [step for own in starting for step in self._steps_of_key(own)]

    def _steps_of_key(self, key: str) -> list[tuple[int, int]]:
        """Return the places at which a key starts, each with the place after it."""
        if key not in self._steps:
            doubted = (_indexes(self.words, word) for word in self._doubted.get(key, ()))
            words = chain(_indexes(self._wholes, key), *doubted)
            self._steps[key] = [
                *((place, place + 1) for place in _indexes(self._run, key)),
                *((self._starts[n], self._starts[n + 1]) for n in words),
            ]
        return self._steps[key]

    @cached_property
    def _sorted_keys(self) -> list[str]:
        return sorted(self._keys)


def _indexes(values: Iterable[str | None], wanted: str) -> Iterator[int]:
    """Yield each index at which a value stands."""
    return compress(count(), map(eq, values, repeat(wanted)))


def _followed(
    runs: list[tuple[int, int]] | None, steps: list[tuple[int, int]]
) -> list[tuple[int, int]]:
    """Return the runs that one of the steps makes longer. With None, each step starts a run."""
    if runs is None or not steps:
        return steps
    start_of = {end: start for start, end in runs}
    return [(start_of[start], end) for start, end in steps if start in start_of]


def is_match(query: Query, texts: Sequence[KeyedText]) -> bool:
    """Return whether these texts, taken together, match the query."""
    held = {term for term in query.terms if _is_in_any(term, texts)}
    wanted = any(all(not held.isdisjoint(clause) for clause in one) for one in query.wordings)
    is_excluded = any(_is_in_any(term, texts) for term in query.excluded)
    return (wanted or not query.wordings) and not is_excluded


def _is_in_any(term: Term, texts: Sequence[KeyedText]) -> bool:
    return any(text.words_matching(term) for text in texts)


def pieces(text: str, marks: Iterable[Sequence[int]]) -> list[tuple[str, bool]]:
    """Return a text cut into stretches, each with whether it is marked."""
    cuts = [0, *(cut for mark in marks for cut in mark), len(text)]
    return [(text[cuts[n] : cuts[n + 1]], n % 2 == 1) for n in range(len(cuts) - 1)]
