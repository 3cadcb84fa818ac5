"""Full-text search over stories, items and the rest of each page's text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Select, cast, func, literal, literal_column, select
from sqlalchemy.dialects.postgresql import TSQUERY
from sqlalchemy.orm import Session

from core.document import Article
from core.script.search_keys import Term, parse_query
from core.script.words import WORD
from store.database import is_sqlite
from store.documents import Filters
from store.search_index import INDEX, LONG, SOUND_PREFIX, searched_text
from store.stories import unpacked
from store.tables import StoredArticle, StoredDocument, User

# Ranking costs time for every match, so of more than this many only the newest are ranked.
MAX_RANKED = 2000
SNIPPET_WORDS = 36
# A snippet starts this many words before its first match.
WORDS_BEFORE = 8


@dataclass(frozen=True)
class Hit:
    """A match. For an item, or a page's other text, `article` has only ids and text."""

    document: StoredDocument
    article: Article
    snippet: str
    # Start and end offsets of the matches in the snippet.
    highlights: list[tuple[int, int]]
    # A value of EntryKind.
    kind: str
    permanent_id: str


def search(
    session: Session, query: str, viewer: User, filters: Filters, page: int = 1, per_page: int = 20
) -> tuple[list[Hit], int]:
    """Return one page of hits, best first, and how many were ranked."""
    terms = parse_query(query)
    ranked = _ranked(session, terms, viewer, filters) if terms else []
    wanted = ranked[(page - 1) * per_page : page * per_page]
    rows = session.execute(
        select(StoredArticle, StoredDocument)
        .join(StoredDocument)
        .where(StoredArticle.id.in_(wanted))
    )
    hits = {}
    for row, document in rows:
        article = unpacked(row)
        snippet, highlights = _snippet(searched_text(article), terms)
        hits[row.id] = Hit(document, article, snippet, highlights, row.kind, row.permanent_id)
    return [hits[row_id] for row_id in wanted if row_id in hits], len(ranked)


def _ranked(session: Session, terms: Sequence[Term], viewer: User, filters: Filters) -> list[int]:
    """Return the ids of the matching rows, best first."""
    # As a test on each match, since SQLite would otherwise run the search once for each article.
    allowed = (
        select(StoredArticle.id)
        .join(StoredDocument)
        .where(StoredArticle.id == INDEX.c.rowid, StoredDocument.has_result)
        .where(*filters.conditions(viewer))
    )
    newest = (
        select(INDEX.c.rowid)
        .where(allowed.exists())
        .order_by(INDEX.c.rowid.desc())
        .limit(MAX_RANKED)
    )
    score = _sqlite_scores if is_sqlite(session) else _postgresql_scores
    scores = score(session, newest, terms)
    return sorted(scores, key=lambda row_id: (-scores[row_id], -row_id))


def _sqlite_scores(
    session: Session, newest: Select[Any], terms: Sequence[Term]
) -> dict[int, float]:
    def forms(term: Term) -> Iterator[str]:
        yield '{headline body}: "' + " ".join(term.keys) + '"'
        if term.sounds:
            yield '{headline_sound body_sound}: "' + " ".join(term.sounds) + '"'

    query = " AND ".join(f"({' OR '.join(forms(term))})" for term in terms)
    whole = literal_column("article_index", INDEX.c.terms.type)
    scored = newest.where(whole.op("MATCH")(query)).add_columns(-func.bm25(whole, 4, 1, 4, 1))
    return {row[0]: row[1] for row in session.execute(scored)}


def _postgresql_scores(
    session: Session, newest: Select[Any], terms: Sequence[Term]
) -> dict[int, float]:
    def forms(term: Term) -> Iterator[str]:
        for prefix, keys in (("", term.keys), (SOUND_PREFIX, term.sounds)):
            words = [f"'{prefix}{key}'" for key in keys]
            if words:
                yield " <-> ".join(words)
            if len(words) > 1:
                yield " & ".join([f"'{LONG}'", *words])

    query = cast(literal(" & ".join(f"({' | '.join(forms(t))})" for t in terms)), TSQUERY)
    found = newest.where(INDEX.c.terms.op("@@")(query)).add_columns(INDEX.c.terms).subquery()
    is_long = found.c.terms.op("@@")(cast(literal(f"'{LONG}'"), TSQUERY))
    rows = session.execute(select(found.c.rowid, func.ts_rank(found.c.terms, query, 1), is_long))
    phrases = [term for term in terms if len(term.keys) > 1]
    return {
        row_id: score
        for row_id, score, lacks_positions in rows.all()
        if not (lacks_positions and phrases) or _has_phrases(session, row_id, phrases)
    }


def _has_phrases(session: Session, row_id: int, phrases: Sequence[Term]) -> bool:
    if (row := session.get(StoredArticle, row_id)) is None:
        return False
    article = unpacked(row)
    parts = WORD.findall(article.headline or ""), WORD.findall(searched_text(article))
    return all(any(phrase.places(words) for words in parts) for phrase in phrases)


def _snippet(text: str, terms: Sequence[Term]) -> tuple[str, list[tuple[int, int]]]:
    """Return the stretch of text that shows the most different terms, and where they are in it."""
    text = text.replace("\n", " ")
    words = list(WORD.finditer(text))
    if not words:
        return "", []
    spellings = [word[0] for word in words]
    term_at = {place: n for n, term in enumerate(terms) for place in term.places(spellings)}
    places = sorted(term_at)

    def terms_shown(anchor: int) -> int:
        end = anchor + SNIPPET_WORDS - WORDS_BEFORE
        return len({term_at[place] for place in places[:200] if anchor <= place < end})

    first = max(0, max(places[:50], key=terms_shown, default=0) - WORDS_BEFORE)
    last = first + SNIPPET_WORDS
    start = words[first].start() if first else 0
    end = words[last].start() if last < len(words) else len(text)
    before, after = "… " if first else "", " …" if end < len(text) else ""
    shift = len(before) - start
    highlights = [
        (words[place].start() + shift, words[place].end() + shift)
        for place in places
        if first <= place < last
    ]
    return before + text[start:end].rstrip() + after, highlights
