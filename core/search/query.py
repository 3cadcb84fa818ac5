"""The query language: words, "phrases", OR, -word and prefix*."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import regex

from core.errors import AkhbarError
from core.search.keys import TOKEN, words_of
from core.search.spellings import Pattern, joinable_runs, patterns_of

MAX_WORDS = 64
_QUOTES = '"“”„'
# A phrase, whose closing quote may be missing, or whatever stands between spaces.
_CHUNK = regex.compile(
    rf"(?P<minus>(?<![^\s(])[-−])?"
    rf"(?:[{_QUOTES}](?P<phrase>[^{_QUOTES}]*)[{_QUOTES}]?\*?|(?:{TOKEN.pattern}|[^\s{_QUOTES}])+)"
)
_ENDS_IN_STAR = regex.compile(rf"[\p{{L}}\p{{M}}\p{{N}}][{_QUOTES}]?\*+[^\p{{L}}\p{{N}}]*$")


@dataclass(frozen=True)
class Term:
    """A word or a phrase. A text holds it if it holds any of its patterns."""

    words: tuple[str, ...]
    patterns: tuple[Pattern, ...]


# Terms joined by OR, of which a text must hold one.
Clause = tuple[Term, ...]


@dataclass(frozen=True)
class Query:
    """A text matches if it meets every clause of any one wording, and holds nothing excluded."""

    # The query as it was typed, and each of a topic's other spellings.
    wordings: tuple[tuple[Clause, ...], ...] = ()
    excluded: tuple[Term, ...] = ()
    # Whether something was typed that holds no word. That matches nothing, unlike an empty query.
    is_noise: bool = False

    @property
    def terms(self) -> list[Term]:
        """The terms that a text is wanted for."""
        return [term for wording in self.wordings for clause in wording for term in clause]


@dataclass(frozen=True)
class _Chunk:
    words: tuple[str, ...]
    is_phrase: bool
    is_prefix: bool
    is_excluded: bool
    follows_or: bool

    def term(self) -> Term:
        return Term(self.words, tuple(patterns_of(self.words, self.is_prefix)))


@lru_cache(maxsize=256)
def parse_query(text: str, spellings: tuple[str, ...] = ()) -> Query:
    """Return what a query asks for. Each of its other spellings is a query that will do as well."""
    wordings, excluded = [], []
    for wording in (text, *spellings):
        if len(words_of(wording)) > MAX_WORDS:
            raise AkhbarError("A search may have at most %(most)s words.", most=MAX_WORDS)
        chunks = list(_chunks(wording))
        excluded += [chunk.term() for chunk in chunks if chunk.is_excluded]
        if clauses := _clauses([chunk for chunk in chunks if not chunk.is_excluded]):
            wordings.append(clauses)
    is_noise = bool(text.strip()) and not (wordings or excluded)
    return Query(tuple(wordings), tuple(excluded), is_noise)


def _chunks(text: str) -> Iterator[_Chunk]:
    follows_or = False
    for found in _CHUNK.finditer(text):
        if found[0] == "OR" and text.strip() != "OR":
            follows_or = True
        elif words := tuple(words_of(found[0])):
            is_prefix = bool(_ENDS_IN_STAR.search(found[0]))
            yield _Chunk(
                words, found["phrase"] is not None, is_prefix, bool(found["minus"]), follows_or
            )
            follows_or = False


def _clauses(chunks: Sequence[_Chunk]) -> tuple[Clause, ...]:
    groups: list[list[_Chunk]] = []
    for chunk in chunks:
        if chunk.follows_or and groups:
            groups[-1].append(chunk)
        else:
            groups.append([chunk])
    clauses: list[Clause] = []
    loose: list[str] = []
    for first, *others in groups:
        if others or first.is_phrase or first.is_prefix:
            clauses += [*_loose_words(loose), tuple(chunk.term() for chunk in (first, *others))]
            loose = []
        else:
            loose += first.words
    return (*clauses, *_loose_words(loose))


def _loose_words(words: Sequence[str]) -> list[Clause]:
    """Return a clause for each word, which it also meets when printed as one with its neighbours."""
    terms = [Term((word,), tuple(patterns_of([word]))) for word in words]
    for start, end in joinable_runs(words):
        joined = patterns_of(["".join(words[start:end])])
        terms[start:end] = [replace(t, patterns=(*t.patterns, *joined)) for t in terms[start:end]]
    return [(term,) for term in terms]
