"""Full-text search over articles, on SQLite's FTS5 and PostgreSQL's tsvector.

Both are handed ready keys: their own tokenisers cut Hindi words or vary with the locale.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Select, cast, column, func, literal, literal_column, select, table, text
from sqlalchemy.dialects.postgresql import TSQUERY
from sqlalchemy.orm import Session

from core.document import Article
from core.files.packing import unpack
from core.script.search_keys import Term, parse_query, sound_key, word_key
from core.script.words import WORD
from store.database import is_sqlite
from store.documents import Filters
from store.tables import StoredArticle, StoredDocument, User

# Ranking costs time for every match, so of more than this many only the newest are ranked.
MAX_RANKED = 2000
SNIPPET_WORDS = 36
# PostgreSQL keeps no greater position, and no vector over 1 MB.
_LAST_POSITION = 16_383
_INDEX = table("article_index", column("rowid"), column("terms"))


@dataclass(frozen=True)
class Hit:
    document: StoredDocument
    article: Article
    snippet: str
    # Start and end offsets of the matches in the snippet.
    highlights: list[tuple[int, int]]


def _body(article: Article) -> str:
    return " ".join([article.text, *article.extras])


def index(session: Session, articles: Sequence[tuple[int, Article]]) -> None:
    """Index articles under the ids of their rows, in place of what was there."""
    entries = [
        (row_id, WORD.findall(a.headline or ""), WORD.findall(_body(a))) for row_id, a in articles
    ]
    if not entries:
        return
    session.execute(
        text("DELETE FROM article_index WHERE rowid = :id"),
        [{"id": row_id} for row_id, _, _ in entries],
    )
    if is_sqlite(session):
        rows = [
            {"id": row_id}
            | {
                f"{name}{n}": " ".join(map(key, words))
                for n, words in enumerate(parts)
                for name, key in (("k", word_key), ("s", sound_key))
            }
            for row_id, *parts in entries
        ]
        session.execute(
            text(
                "INSERT INTO article_index (rowid, headline, body,"
                " headline_sound, body_sound) VALUES (:id, :k0, :k1, :s0, :s1)"
            ),
            rows,
        )
    else:
        vectors = [
            {"id": row_id, "terms": _vector(headline, body)} for row_id, headline, body in entries
        ]
        session.execute(
            text("INSERT INTO article_index (rowid, terms) VALUES (:id, CAST(:terms AS tsvector))"),
            vectors,
        )


def _vector(headline: list[str], body: list[str]) -> str:
    """Keys hold only letters, marks and digits, so they need no escaping."""
    places = defaultdict(list)
    for start, words, weight in ((1, headline, "A"), (len(headline) + 2, body, "")):
        for place, word in enumerate(words, start):
            for key in (word_key(word), "~" + sound_key(word)):
                places[key].append(f"{min(place, _LAST_POSITION)}{weight}")
    return " ".join(f"'{key}':{','.join(found)}" for key, found in places.items() if key)


def _fts5_query(terms: Sequence[Term]) -> str:
    def forms(term: Term) -> Iterator[str]:
        yield '{headline body}: "' + " ".join(term.keys) + '"'
        if term.sounds:
            yield '{headline_sound body_sound}: "' + " ".join(term.sounds) + '"'

    return " AND ".join(f"({' OR '.join(forms(term))})" for term in terms)


def _tsquery(terms: Sequence[Term]) -> str:
    def forms(term: Term) -> Iterator[str]:
        for prefix, keys in (("", term.keys), ("~", term.sounds)):
            if keys:
                yield " <-> ".join(f"'{prefix}{key}'" for key in keys)

    return " & ".join(f"({' | '.join(forms(term))})" for term in terms)


def _ranked(session: Session, terms: Sequence[Term], viewer: User, filters: Filters) -> list[int]:
    matches: Select[Any] = select(_INDEX.c.rowid).order_by(_INDEX.c.rowid.desc()).limit(MAX_RANKED)
    if conditions := filters.conditions(viewer):
        # As a test on each match, since SQLite would otherwise run the search once for each article.
        allowed = (
            select(StoredArticle.id)
            .join(StoredDocument)
            .where(StoredArticle.id == _INDEX.c.rowid, *conditions)
        )
        matches = matches.where(allowed.exists())
    if is_sqlite(session):
        whole = literal_column("article_index", _INDEX.c.terms.type)
        scored = matches.where(whole.op("MATCH")(_fts5_query(terms))).add_columns(
            -func.bm25(whole, 4, 1, 4, 1)
        )
    else:
        query = cast(literal(_tsquery(terms)), TSQUERY)
        newest = (
            matches.where(_INDEX.c.terms.op("@@")(query)).add_columns(_INDEX.c.terms).subquery()
        )
        scored = select(newest.c.rowid, func.ts_rank(newest.c.terms, query, 1))
    return [
        row_id
        for row_id, _ in sorted(session.execute(scored).all(), key=lambda row: (-row[1], -row[0]))
    ]


def search(
    session: Session, query: str, viewer: User, filters: Filters, page: int = 1, per_page: int = 20
) -> tuple[list[Hit], int]:
    """One page of hits, best first, and how many were ranked."""
    terms = parse_query(query)
    ranked = _ranked(session, terms, viewer, filters) if terms else []
    wanted = ranked[(page - 1) * per_page : page * per_page]
    rows = session.execute(
        select(StoredArticle.id, StoredArticle.packed, StoredDocument)
        .join(StoredDocument)
        .where(StoredArticle.id.in_(wanted))
    )
    hits = {
        row_id: _hit(document, unpack(packed, Article), terms) for row_id, packed, document in rows
    }
    return [hits[row_id] for row_id in wanted if row_id in hits], len(ranked)


def _hit(document: StoredDocument, article: Article, terms: Sequence[Term]) -> Hit:
    body = _body(article).replace("\n", " ")
    words = list(WORD.finditer(body))
    if not words:
        return Hit(document, article, "", [])
    spellings = [word[0] for word in words]
    owners = {place: n for n, term in enumerate(terms) for place in term.places(spellings)}
    places = sorted(owners)
    # The stretch that shows the most different terms.
    anchor = max(
        places[:50],
        key=lambda p: len({owners[q] for q in places[:200] if p <= q < p + SNIPPET_WORDS - 8}),
        default=0,
    )
    first = max(0, anchor - 8)
    last = first + SNIPPET_WORDS
    start, end = (
        words[first].start() if first else 0,
        words[last].start() if last < len(words) else len(body),
    )
    lead = "… " if first else ""
    highlights = [
        (words[p].start() - start + len(lead), words[p].end() - start + len(lead))
        for p in places
        if first <= p < last
    ]
    return Hit(
        document,
        article,
        lead + body[start:end].rstrip() + (" …" if end < len(body) else ""),
        highlights,
    )
