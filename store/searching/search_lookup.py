"""Put a query to the full-text index, in the language of either database."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from typing import Any, NamedTuple

import msgspec
import numpy as np
from sqlalchemy import (
    ColumnElement,
    FromClause,
    Select,
    Text,
    cast,
    false,
    func,
    literal_column,
    select,
    text,
    true,
)
from sqlalchemy.dialects.postgresql import TSQUERY
from sqlalchemy.orm import Session

from core.search.keys import Keys
from core.search.query import Query, Term
from core.search.spellings import Pattern
from store.database import is_sqlite
from store.searching.search_index import ALTERNATIVE_PREFIX, HEADLINE_PREFIX, LONG, entries

# When the spellings of a phrase multiply past this, those that no story holds are dropped.
MAX_UNCHECKED_PHRASES = 32


class Scope(Enum):
    """A part of the index."""

    HEADLINE = "headline"
    # The headline and the rest of the text, as they were read.
    TEXT = "headline body"
    ALTERNATIVES = "alternatives"
    ALL = "headline body alternatives"


class Phrase(NamedTuple):
    """Keys that follow each other. With `is_prefix`, the last may go on."""

    keys: Keys
    is_prefix: bool = False


def as_ids(lists: Iterable[str | None]) -> np.ndarray:
    """Return the ids in lists that the database has joined with commas, which is far quicker than rows."""
    return np.fromstring(",".join(filter(None, lists)), np.int64, sep=",")


def joined_ids(ids: ColumnElement[Any]) -> ColumnElement[str]:
    """Return the aggregate that `as_ids` reads."""
    return func.aggregate_strings(cast(ids, Text), ",")


class Lookup(ABC):
    """A query whose terms are spelt out as the phrases that the index may hold."""

    AND: str
    OR: str
    AND_NOT: str

    def __init__(self, session: Session, query: Query) -> None:
        self.session, self.entries, self.query = session, entries(session), query
        patterns = [p for term in (*query.terms, *query.excluded) for p in term.patterns]
        keys = {key for p in patterns for slot in p.slots for run in slot for key in run}
        self._known = {phrase.keys[0] for phrase in self.present([Phrase((k,)) for k in keys])}
        wordings = [[self._phrases(clause) for clause in wording] for wording in query.wordings]
        # Each wording's clauses, each as the phrases of which a story must hold one.
        self.wordings = [clauses for clauses in wordings if all(clauses)]
        self.wanted = [phrase for clauses in self.wordings for one in clauses for phrase in one]
        self.excluded = self._phrases(query.excluded)

    def matching(self) -> FromClause:
        """Return the entries that match, visible or not."""
        own = self.entries.c
        found = select(own.rowid, own.document_id, own.page, own.kind).where(self._condition())
        # The offset keeps PostgreSQL from starting with the filters, and reading every vector left.
        is_fenced = self.query.wordings and not is_sqlite(self.session)
        return (found.offset(0) if is_fenced else found).subquery("matches")

    def _condition(self) -> ColumnElement[bool]:
        """Return the condition that a row of `entries` matches."""
        if self.query.is_noise or (self.query.wordings and not self.wordings):
            return false()
        if self.wordings:
            return self._holds(self._but_excluded(self._expression(Scope.ALL)))
        return self._lacks(self._any_of(self.excluded, Scope.TEXT)) if self.excluded else true()

    def _lacks(self, expression: str) -> ColumnElement[bool]:
        return ~self._holds(expression)

    def in_headlines(self) -> np.ndarray:
        """Return the ids of the entries whose headlines alone match, visible or not."""
        return self._ids(self._expression(Scope.HEADLINE))

    def by_alternatives(self) -> np.ndarray:
        """Return the ids of the entries that match only thanks to an alternative reading."""
        doubted = self._any_of(self.wanted, Scope.ALTERNATIVES)
        return self._ids(f"({doubted}{self.AND_NOT}{self._expression(Scope.TEXT)})")

    def present(self, phrases: Sequence[Phrase]) -> list[Phrase]:
        """Return those of the phrases that any entry holds, visible or not."""
        queries = [self._any_of([phrase], Scope.ALL) for phrase in phrases]
        found = set(self._present(queries)) if queries else set()
        return [phrase for phrase, query in zip(phrases, queries, strict=True) if query in found]

    @abstractmethod
    def scores(self, ids: Sequence[int]) -> dict[int, float]:
        """Return how well each of these matches fits. Greater is better."""

    @abstractmethod
    def _any_of(self, phrases: Sequence[Phrase], scope: Scope) -> str: ...

    @abstractmethod
    def _holds(self, expression: str) -> ColumnElement[bool]: ...

    @abstractmethod
    def _ids(self, expression: str) -> np.ndarray: ...

    @abstractmethod
    def _present(self, expressions: list[str]) -> Iterable[str]: ...

    def _expression(self, scope: Scope) -> str:
        each = (
            self.AND.join(self._any_of(clause, scope) for clause in clauses)
            for clauses in self.wordings
        )
        return "(" + self.OR.join(f"({one})" for one in each) + ")"

    def _but_excluded(self, expression: str) -> str:
        if not self.excluded:
            return expression
        return f"({expression}{self.AND_NOT}{self._any_of(self.excluded, Scope.TEXT)})"

    def _phrases(self, terms: Iterable[Term]) -> list[Phrase]:
        found = (phrase for t in terms for pattern in t.patterns for phrase in self._spell(pattern))
        return list(dict.fromkeys(found))

    def _spell(self, pattern: Pattern) -> list[Phrase]:
        phrases = [Phrase(())]
        for number, slot in enumerate(pattern.slots, 1):
            is_open = pattern.is_prefix and number == len(pattern.slots)
            runs = [run for run in slot if is_open or self._known.issuperset(run)]
            phrases = [Phrase(start.keys + run, is_open) for start in phrases for run in runs]
            if len(phrases) > MAX_UNCHECKED_PHRASES:
                phrases = self.present(phrases)
        return phrases


class SqliteLookup(Lookup):
    AND, OR, AND_NOT = " AND ", " OR ", " NOT "

    def scores(self, ids: Sequence[int]) -> dict[int, float]:
        # The plus sign keeps FTS5 from running the search again for each id.
        statement = text(
            "SELECT rowid, -bm25(article_index, 4, 1, 0.3) FROM article_index(:query)"
            " WHERE rowid >= :least AND +rowid IN (SELECT value FROM json_each(:ids))"
        )
        values = {"query": self._expression(Scope.ALL), "least": min(ids), "ids": str(list(ids))}
        return {row[0]: row[1] for row in self.session.execute(statement, values)}

    def _any_of(self, phrases: Sequence[Phrase], scope: Scope) -> str:
        each = " OR ".join(f'"{" ".join(p.keys)}"' + "*" * p.is_prefix for p in phrases)
        return f"({each})" if scope is Scope.ALL else f"({{{scope.value}}}: ({each}))"

    def _holds(self, expression: str) -> ColumnElement[bool]:
        return self.entries.c.rowid.in_(self._matching(expression, literal_column("rowid")))

    def _ids(self, expression: str) -> np.ndarray:
        ids = joined_ids(literal_column("rowid"))
        return as_ids(self.session.scalars(self._matching(expression, ids)))

    def _matching(self, expression: str, result: ColumnElement[Any]) -> Select[Any]:
        return select(result).select_from(func.article_index(expression))

    def _present(self, expressions: list[str]) -> Iterable[str]:
        statement = text(
            "SELECT value FROM json_each(:all) WHERE EXISTS (SELECT 1 FROM article_index(value))"
        )
        return self.session.scalars(statement, {"all": msgspec.json.encode(expressions).decode()})


class PostgresqlLookup(Lookup):
    AND, OR, AND_NOT = " & ", " | ", " & !"
    _PREFIXES = (
        (Scope.HEADLINE, [HEADLINE_PREFIX]),
        (Scope.TEXT, [""]),
        (Scope.ALTERNATIVES, [ALTERNATIVE_PREFIX]),
        (Scope.ALL, ["", ALTERNATIVE_PREFIX]),
    )

    def __init__(self, session: Session, query: Query, is_match: Callable[[int], bool]) -> None:
        # Compiling a query takes longer than running it. With less memory, a large set of matches
        # is checked again against the vectors. And the planner takes those for free to read, though
        # they are stored outside their rows, so it must be made to use their index.
        settings = {"jit": "off", "work_mem": "64MB", "enable_seqscan": "off"}
        session.execute(select(*(func.set_config(*setting, True) for setting in settings.items())))
        super().__init__(session, query)
        self._is_match = is_match

    def _condition(self) -> ColumnElement[bool]:
        condition = super()._condition()
        if all(len(phrase.keys) == 1 for phrase in (*self.wanted, *self.excluded)):
            return condition
        verdicts = {row_id: self._is_match(row_id) for row_id in self._undecided().tolist()}
        if not verdicts:
            return condition
        row_id, matches = self.entries.c.rowid, [n for n in verdicts if verdicts[n]]
        return (condition & row_id.not_in(verdicts)) | row_id.in_(matches)

    def scores(self, ids: Sequence[int]) -> dict[int, float]:
        own = self.entries.c
        rank = func.ts_rank(own.terms, cast(self._expression(Scope.TEXT), TSQUERY), 1)
        rows = self.session.execute(select(own.rowid, rank).where(own.rowid.in_(ids)))
        return {row[0]: row[1] for row in rows}

    def _undecided(self) -> np.ndarray:
        """Return the entries that lack positions, and hold the words of a phrase but not the phrase."""
        if self.query.wordings and not self.wordings:
            return as_ids([])
        unclear = [
            f"({self._any_of([phrase], Scope.ALL, ' & ')} & !{self._any_of([phrase], Scope.ALL)})"
            for phrase in (*self.wanted, *self.excluded)
            if len(phrase.keys) > 1
        ]
        return self._ids(f"'{LONG}' & ({' | '.join(unclear)})")

    def _any_of(self, phrases: Sequence[Phrase], scope: Scope, link: str = " <-> ") -> str:
        each = (
            link.join(f"'{prefix}{key}'" for key in phrase.keys) + ":*" * phrase.is_prefix
            for prefix in dict(self._PREFIXES)[scope]
            for phrase in phrases
        )
        return "(" + " | ".join(each) + ")"

    def _holds(self, expression: str) -> ColumnElement[bool]:
        return self.entries.c.terms.bool_op("@@")(cast(expression, TSQUERY))

    def _lacks(self, expression: str) -> ColumnElement[bool]:
        holders = select(self.entries.c.rowid).where(self._holds(expression)).correlate(None)
        return self.entries.c.rowid.not_in(holders)

    def _ids(self, expression: str) -> np.ndarray:
        found = select(joined_ids(self.entries.c.rowid)).where(self._holds(expression))
        return as_ids(self.session.scalars(found))

    def _present(self, expressions: list[str]) -> Iterable[str]:
        statement = text(
            "SELECT one FROM unnest(CAST(:all AS text[])) AS one"
            " WHERE EXISTS (SELECT FROM article_index WHERE terms @@ CAST(one AS tsquery) OFFSET 0)"
        )
        return self.session.scalars(statement, {"all": expressions}).all()


def look_up(session: Session, query: Query, is_match: Callable[[int], bool]) -> Lookup:
    """Return this database's lookup. `is_match` judges an entry by its text, where the index cannot."""
    if is_sqlite(session):
        return SqliteLookup(session, query)
    return PostgresqlLookup(session, query, is_match)
