"""The query language: words, "phrases", OR, (brackets), -word and prefix*."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain, product
from math import prod

import regex

from core.errors import AkhbarError
from core.search.keys import TOKEN, spelling, words_of
from core.search.letters import plain_letters
from core.search.spellings import Joiner, Pattern, joined_patterns, patterns_of

MAX_WORDS = 64
# Brackets multiply out into at most this many wordings.
MAX_WORDINGS = 64
_QUOTES = '"“”„'
# A phrase, whose closing quote may be missing, a bracket, or whatever stands between spaces.
_CHUNK = regex.compile(
    rf"(?P<minus>(?<![^\s(])[-−])?"
    rf"(?:[{_QUOTES}](?P<phrase>[^{_QUOTES}]*)[{_QUOTES}]?\*?"
    rf"|(?(minus)\((?P<unwanted>[^()]*)\)|(?!))|[()]|(?:{TOKEN.pattern}|[^\s(){_QUOTES}])+)"
)
_POSSESSIVE = regex.compile(r"(?<=[a-zA-Z])['\u2019]s\b")
_ENDS_IN_STAR = regex.compile(rf"[\p{{L}}\p{{M}}\p{{N}}][{_QUOTES}]?\*+[^\p{{L}}\p{{N}}]*$")


@dataclass(frozen=True, eq=False)
class Term:
    """A word or a phrase. A text holds it if it holds any of its patterns.

    Terms are compared by identity, as one may have thousands of keys.
    """

    words: tuple[str, ...]
    patterns: tuple[Pattern, ...]


# Terms joined by OR, of which a text must hold one.
Clause = tuple[Term, ...]
# Clauses, of which a text must meet all.
Wording = tuple[Clause, ...]


@dataclass(frozen=True)
class Query:
    """A text matches if it meets every clause of any one wording, and holds nothing excluded."""

    # The query with its brackets multiplied out, and likewise each of a topic's other spellings.
    wordings: tuple[Wording, ...] = ()
    excluded: tuple[Term, ...] = ()
    # Whether something was typed that holds no word. That matches nothing, unlike an empty query.
    is_noise: bool = False

    @cached_property
    def terms(self) -> list[Term]:
        """The terms that a text is wanted for. One that stands in many wordings is listed once."""
        clauses = (clause for wording in self.wordings for clause in wording)
        return list(dict.fromkeys(term for clause in clauses for term in clause))


@dataclass(frozen=True)
class _Chunk:
    words: tuple[str, ...]
    is_phrase: bool
    is_prefix: bool

    def term(self, joiner: Joiner) -> Term:
        if self.is_prefix and len(spelling(self.words[-1])) < 2:
            raise AkhbarError("Put at least two characters before a *.")
        patterns = patterns_of(self.words, self.is_prefix, joiner.runs_in(self.words))
        return Term(self.words, tuple(patterns))


# A chunk, "OR", or the wordings of what stood in brackets.
_Item = _Chunk | str | list[Wording]


@lru_cache(maxsize=256)
def parse_query(text: str, spellings: tuple[str, ...] = ()) -> Query:
    """Return what a query asks for. Each of its other spellings is a query that will do as well."""
    wordings: list[Wording] = []
    excluded: list[Term] = []
    joiner = Joiner()
    for one in (text, *spellings):
        if len(words_of(one)) > MAX_WORDS:
            raise AkhbarError("A search may have at most %(most)s words.", most=MAX_WORDS)
        wordings += _wanted(one, joiner)
        excluded += _unwanted(one, joiner)
    is_noise = bool(text.strip()) and not (wordings or excluded)
    return Query(tuple(wordings), tuple(excluded), is_noise)


def without_word(text: str, word: str) -> str:
    """Return a query without a word that it asks for, and without the operators that this leaves."""

    def shortened(found: regex.Match[str]) -> str:
        rest = TOKEN.sub(lambda one: "" if one[0] == word else one[0], found[0])
        return found[0] if found["minus"] or rest == found[0] else rest * bool(words_of(rest))

    left = " ".join(_CHUNK.sub(shortened, text).split())
    return regex.sub(r"^(?:OR|AND) | (?:OR|AND)(?= OR | AND |$)", "", left)


def _plain_words(text: str) -> tuple[str, ...]:
    return tuple(map(plain_letters, words_of(text)))


def _chunk(found: regex.Match[str]) -> _Chunk | None:
    is_phrase = found["phrase"] is not None
    words = _plain_words(found[0] if is_phrase else _POSSESSIVE.sub("", found[0]))
    return _Chunk(words, is_phrase, bool(_ENDS_IN_STAR.search(found[0]))) if words else None


def _unwanted(text: str, joiner: Joiner) -> Iterator[Term]:
    """Yield what follows each minus. In brackets, that is each phrase between the ORs."""
    for found in _CHUNK.finditer(text):
        if found["unwanted"] is not None:
            for phrase in regex.split(r"\bOR\b", found["unwanted"]):
                if words := _plain_words(phrase):
                    yield _Chunk(words, True, bool(_ENDS_IN_STAR.search(phrase))).term(joiner)
        elif found["minus"] and (chunk := _chunk(found)):
            yield chunk.term(joiner)


def _wanted(text: str, joiner: Joiner) -> list[Wording]:
    """Return a query's wordings. A bracket that has no partner does no harm."""
    levels: list[list[_Item]] = [[]]

    def close_bracket() -> None:
        if inner := _wordings(levels.pop(), joiner):
            levels[-1].append(inner)

    for found in _CHUNK.finditer(text):
        if found[0] == "(":
            levels.append([])
        elif found[0] == ")" and len(levels) > 1:
            close_bracket()
        elif found[0] in ("OR", "AND") and found[0] != text.strip():
            levels[-1] += ["OR"] * (found[0] == "OR")
        elif chunk := _chunk(found):
            # An OR before a minus joins nothing.
            levels[-1].append([] if found["minus"] else chunk)
    while len(levels) > 1:
        close_bracket()
    return _wordings(levels[0], joiner)


def _wordings(items: Sequence[_Item], joiner: Joiner) -> list[Wording]:
    needs: list[list[Wording]] = []
    loose: list[str] = []
    for first, *others in _joined_by_or(items):
        if isinstance(first, _Chunk) and not (others or first.is_phrase or first.is_prefix):
            loose += first.words
        else:
            needs += [[tuple(_loose_words(loose, joiner))], _any_of([first, *others], joiner)]
            loose = []
    needs.append([tuple(_loose_words(loose, joiner))])
    if prod(map(len, needs)) > MAX_WORDINGS:
        raise AkhbarError("This search has too many alternatives in brackets.")
    return [wording for choice in product(*needs) if (wording := tuple(chain(*choice)))]


def _joined_by_or(items: Sequence[_Item]) -> list[list[_Chunk | list[Wording]]]:
    groups: list[list[_Chunk | list[Wording]]] = []
    for before, item in zip([None, *items], items, strict=False):
        if item and not isinstance(item, str):
            if before != "OR" or not groups:
                groups.append([])
            groups[-1].append(item)
    return groups


def _any_of(items: Sequence[_Chunk | list[Wording]], joiner: Joiner) -> list[Wording]:
    """Return the wordings of items that OR joins. Those of one clause are merged into one."""
    each = [
        wording
        for item in items
        for wording in ([((item.term(joiner),),)] if isinstance(item, _Chunk) else item)
    ]
    merged = tuple(term for wording in each if len(wording) == 1 for term in wording[0])
    return [*([(merged,)] if merged else []), *(wording for wording in each if len(wording) > 1)]


def _loose_words(words: Sequence[str], joiner: Joiner) -> list[Clause]:
    """Return a clause for each word, which it also meets when printed as one with its neighbours."""
    terms = [Term((word,), tuple(patterns_of([word]))) for word in words]
    for start, end in joiner.runs_in(words):
        joined = joined_patterns(words[start:end])
        terms[start:end] = [replace(t, patterns=(*t.patterns, *joined)) for t in terms[start:end]]
    return [(term,) for term in terms]
