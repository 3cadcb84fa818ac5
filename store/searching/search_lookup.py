"""Put a query to the full-text index, in the language of either database."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from itertools import pairwise, starmap
from typing import NamedTuple

import msgspec
import numpy as np
from sqlalchemy import ARRAY, Text, any_, cast, func, literal, select, text
from sqlalchemy.dialects.postgresql import TSQUERY
from sqlalchemy.orm import Session

from core.search.keys import Keys, stand_ins
from core.search.query import Query, Term
from core.search.spellings import Pattern
from store.database import is_sqlite
from store.index.index_terms import ALTERNATIVE_PREFIX, HEADLINE_PREFIX, LONG, pair_key
from store.index.search_index import VECTORS
from store.long_lists import as_ids, joined_ids

# When the spellings of a phrase multiply past this, those that no story holds are dropped.
MAX_UNCHECKED_PHRASES = 32
MAX_QUERY_TIME = "60s"


class Scope(Enum):
    """A part of the index, with the prefixes that its keys have."""

    HEADLINE = (HEADLINE_PREFIX,)
    # The headline and the rest of the text, as they were read.
    TEXT = ("",)
    ALTERNATIVES = (ALTERNATIVE_PREFIX,)
    ALL = ("", ALTERNATIVE_PREFIX)


class Phrase(NamedTuple):
    """Keys that follow each other. With `is_prefix`, the last may go on."""

    keys: Keys
    is_prefix: bool = False
    # The whole keys that some of those stand in for, which the entry must hold too, anywhere.
    wholes: Keys = ()


class Lookup(ABC):
    """A query whose terms are spelt out as the phrases that the index may hold."""

    AND: str
    OR: str
    AND_NOT: str

    def __init__(self, session: Session, query: Query) -> None:
        self.session, self.query = session, query
        self._known = self._runs_worth_asking_for([*query.terms, *query.excluded])
        # Wordings share most of their clauses, and each is spelt out once.
        clauses = dict.fromkeys(clause for wording in query.wordings for clause in wording)
        spelt = {clause: tuple(self._phrases(clause)) for clause in clauses}
        possible = [wording for wording in query.wordings if all(map(spelt.get, wording))]
        # Each wording's clauses, each as the phrases of which a story must hold one.
        self.wordings = [[spelt[clause] for clause in wording] for wording in possible]
        self._clauses = dict.fromkeys(clause for wording in self.wordings for clause in wording)
        self.wanted = list(dict.fromkeys(phrase for one in self._clauses for phrase in one))
        self.excluded = self._phrases(query.excluded)
        self._is_hopeless = query.is_noise or bool(query.wordings and not self.wordings)

    def matching(self, everything: Callable[[], np.ndarray]) -> np.ndarray:
        """Return the ids of the entries that match, visible or not. `everything` gives all ids."""
        if self._is_hopeless:
            return as_ids([])
        if self.wordings:
            return self._ids(self._but_excluded(self._expression(Scope.ALL)))
        if not self.excluded:
            return everything()
        unwanted = self._ids(self._any_of(self.excluded, Scope.TEXT))
        return np.setdiff1d(everything(), unwanted, assume_unique=True)

    def matching_headlines(self, everything: Callable[[], np.ndarray]) -> np.ndarray:
        """Return what `matching` would if each entry were only its headline."""
        if self._is_hopeless:
            return as_ids([])
        ids = self.in_headlines() if self.wordings else everything()
        if not self.excluded:
            return ids
        unwanted = self._ids(self._any_of(self.excluded, Scope.HEADLINE))
        return np.setdiff1d(ids, unwanted, assume_unique=True)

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
    def _ids(self, expression: str) -> np.ndarray: ...

    @abstractmethod
    def _present(self, expressions: list[str]) -> Iterable[str]: ...

    def _expression(self, scope: Scope) -> str:
        """Return the query for any of the wordings. The clauses that all have are written once."""
        written = {clause: self._any_of(clause, scope) for clause in self._clauses}
        wordings = [[written[clause] for clause in wording] for wording in self.wordings]
        shared = [one for one in wordings[0] if all(one in wording for wording in wordings)]
        rests = [[one for one in wording if one not in shared] for wording in wordings]
        # A wording with no other clause is met by the shared ones, whatever the others have.
        either = self.OR.join(f"({self.AND.join(rest or shared[:1])})" for rest in rests)
        return "(" + self.AND.join([*shared, f"({either})"] if any(rests) else shared) + ")"

    def _but_excluded(self, expression: str) -> str:
        if not self.excluded:
            return expression
        return f"({expression}{self.AND_NOT}{self._any_of(self.excluded, Scope.TEXT)})"

    def _phrases(self, terms: Iterable[Term]) -> list[Phrase]:
        found = (phrase for t in terms for pattern in t.patterns for phrase in self._spell(pattern))
        return list(dict.fromkeys(found))

    def _runs_worth_asking_for(self, terms: Sequence[Term]) -> set[Keys]:
        """Return the keys of each spelling of the terms' words, but for unlikely ones that are absent."""
        slots = {slot for term in terms for pattern in term.patterns for slot in pattern.slots}
        runs = {run for slot in slots for run in slot}
        # To ask whether a key is there, PostgreSQL reads its whole list, which for these is long.
        first_runs = (run for term in terms for slot in term.patterns[0].slots for run in slot[:2])
        likely = {run for run in first_runs if len(run) == 1}
        probes = {run: self._probes(run) for run in runs - likely}
        found = set(self.present(list({one for own in probes.values() for one in own})))
        return likely | {run for run, own in probes.items() if found.issuperset(own)}

    def _probes(self, run: Keys) -> list[Phrase]:
        """Return what is quick to look for, and is all in the index if this run of keys is."""
        return [Phrase((key,)) for key in run]

    def _spell(self, pattern: Pattern) -> list[Phrase]:
        phrases = [Phrase(())]
        for number, slot in enumerate(pattern.slots, 1):
            is_open = pattern.is_prefix and number == len(pattern.slots)
            runs = [run for run in slot if is_open or run in self._known]
            steps = [Phrase(run) for run in runs]
            if len(pattern.slots) > 1 and not is_open:
                # A whole key has no place in the running text, so no phrase can be made of it.
                single = (run for run in runs if len(run) == 1)
                steps += [Phrase((key,), wholes=run) for run in single for key in stand_ins(run[0])]
            phrases = [
                Phrase(start.keys + step.keys, is_open, start.wholes + step.wholes)
                for start in phrases
                for step in steps
            ]
            if len(phrases) > MAX_UNCHECKED_PHRASES:
                phrases = self.present(phrases)
            if not phrases:
                break
        return phrases


class SqliteLookup(Lookup):
    AND, OR, AND_NOT = " AND ", " OR ", " NOT "

    def scores(self, ids: Sequence[int]) -> dict[int, float]:
        # The plus sign keeps FTS5 from running the search again for each id.
        statement = text(
            "SELECT rowid, -bm25(article_index, 4, 1, 0.3, 0) FROM article_index(:query)"
            " WHERE rowid >= :least AND +rowid IN (SELECT value FROM json_each(:ids))"
        )
        values = {"query": self._expression(Scope.ALL), "least": min(ids), "ids": str(list(ids))}
        return {row[0]: row[1] for row in self.session.execute(statement, values)}

    def _any_of(self, phrases: Sequence[Phrase], scope: Scope) -> str:
        # Alternatives are also indexed with no prefix, in a column of their own.
        prefix = scope.value[0]
        each = " OR ".join(self._phrase(phrase, prefix) for phrase in phrases)
        return f"({{headline body}}: ({each}))" if scope is Scope.TEXT else f"({each})"

    def _phrase(self, phrase: Phrase, prefix: str) -> str:
        run = '"' + " ".join(prefix + key for key in phrase.keys) + '"' + "*" * phrase.is_prefix
        return "(" + " AND ".join([run, *(f'"{prefix}{key}"' for key in phrase.wholes)]) + ")"

    def _ids(self, expression: str) -> np.ndarray:
        statement = text("SELECT group_concat(rowid) FROM article_index(:query)")
        return as_ids(self.session.scalars(statement, {"query": expression}))

    def _present(self, expressions: list[str]) -> Iterable[str]:
        statement = text(
            "SELECT value FROM json_each(:all) WHERE EXISTS (SELECT 1 FROM article_index(value))"
        )
        return self.session.scalars(statement, {"all": msgspec.json.encode(expressions).decode()})


class PostgresqlLookup(Lookup):
    AND, OR, AND_NOT = " & ", " | ", " & !"

    def __init__(self, session: Session, query: Query, is_match: Callable[[int], bool]) -> None:
        # Compiling a query takes longer than running it. With less memory, a large set of matches
        # is checked again against the vectors. And the planner takes those for free to read, though
        # they are stored outside their rows, so it must be made to use their index.
        settings = {"jit": "off", "work_mem": "64MB", "enable_seqscan": "off"}
        changes = [func.set_config(*setting, True) for setting in settings.items()]
        # The server goes on with a query whose process has been killed, unless it has a time limit.
        limit = func.nullif(func.current_setting("statement_timeout"), "0")
        changes.append(
            func.set_config("statement_timeout", func.coalesce(limit, MAX_QUERY_TIME), True)
        )
        session.execute(select(*changes))
        super().__init__(session, query)
        self._is_match = is_match

    def matching(self, everything: Callable[[], np.ndarray]) -> np.ndarray:
        if self.wordings and not self.excluded and all(len(one) == 1 for one in self.wordings):
            # One query would weigh each of its many spellings for each match.
            each = [self._phrase(one, prefix) for one in self.wanted for prefix in Scope.ALL.value]
            ids = self._ids_of_any(each)
        else:
            ids = super().matching(everything)
        if not len(undecided := self._undecided()):
            return ids
        matches = [row_id for row_id in undecided.tolist() if self._is_match(row_id)]
        return np.concatenate([ids[~np.isin(ids, undecided)], np.array(matches, np.int64)])

    def scores(self, ids: Sequence[int]) -> dict[int, float]:
        words = " | ".join(dict.fromkeys(self._linked(one, "", " <-> ") for one in self.wanted))
        rank = func.ts_rank(VECTORS.c.terms, cast(words, TSQUERY), 1)
        rows = self.session.execute(select(VECTORS.c.rowid, rank).where(VECTORS.c.rowid.in_(ids)))
        return {row[0]: row[1] for row in rows}

    def _probes(self, run: Keys) -> list[Phrase]:
        if len(run) > 1:
            return list(map(Phrase, pairwise(run)))
        return super()._probes(run)

    def _undecided(self) -> np.ndarray:
        """Return the entries that lack positions, and hold the words of a phrase but not the phrase."""
        unclear = [
            f"({self._linked(phrase, prefix, ' & ')} & !{self._phrase(phrase, prefix)})"
            for phrase in (*self.wanted, *self.excluded)
            for prefix in Scope.ALL.value
            if "<->" in self._phrase(phrase, prefix)
        ]
        if not unclear or self._is_hopeless:
            return as_ids([])
        is_any_long = self._present([f"'{LONG}'"])
        return self._ids(f"'{LONG}' & ({' | '.join(unclear)})") if is_any_long else as_ids([])

    def _any_of(self, phrases: Sequence[Phrase], scope: Scope) -> str:
        each = (self._phrase(phrase, prefix) for prefix in scope.value for phrase in phrases)
        return "(" + " | ".join(each) + ")"

    def _phrase(self, phrase: Phrase, prefix: str) -> str:
        """Return the query for a phrase. Only a link by position makes PostgreSQL read vectors."""
        closed = phrase.keys[:-1] if phrase.is_prefix else phrase.keys
        pairs = list(pairwise(closed))
        parts = [f"'{prefix}{key}'" for key in (*starmap(pair_key, pairs), *phrase.wholes)]
        if not pairs or len(phrase.keys) > 2:
            parts.append(self._linked(phrase, prefix, " <-> "))
        return f"({' & '.join(parts)})"

    def _linked(self, phrase: Phrase, prefix: str, link: str) -> str:
        return link.join(f"'{prefix}{key}'" for key in phrase.keys) + ":*" * phrase.is_prefix

    def _ids(self, expression: str) -> np.ndarray:
        return self._ids_of_any([expression])

    def _ids_of_any(self, expressions: Sequence[str]) -> np.ndarray:
        queries = cast(literal(list(expressions), ARRAY(Text)), ARRAY(TSQUERY))
        holds = VECTORS.c.terms.bool_op("@@")(any_(queries))
        return as_ids(self.session.scalars(select(joined_ids(VECTORS.c.rowid)).where(holds)))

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
