"""Keep the full-text index, which is SQLite's FTS5 or a table of PostgreSQL's tsvectors.

Both are handed ready keys, because their own tokenisers cut Hindi words or vary with the locale.
"""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, column, delete, select, table, text, update
from sqlalchemy.orm import Session

from core.document import Article
from core.script.search_keys import sound_key, word_key
from core.script.words import WORD
from store.database import is_sqlite, upsert
from store.tables import Chore, StoredArticle

INDEX = table("article_index", column("rowid"), column("terms"))
# PostgreSQL keeps no greater position, and no more positions of one word.
_LAST_POSITION, _MAX_POSITIONS = 16_383, 255
# This key marks a vector that lacks some positions, so that its phrases are checked in the text.
LONG = "!long"
SOUND_PREFIX = "~"
_COMPACTION = "compact the index"
# In index pages of 4 KB, which takes a small fraction of a second.
_COMPACTION_STEP = 300
_COLUMNS = "rowid, headline, body, headline_sound, body_sound"
_VALUES = ":id, :headline, :body, :headline_sound, :body_sound"


class Keys(NamedTuple):
    """An article's words as they are indexed, with spaces between them."""

    headline: str
    body: str
    headline_sound: str
    body_sound: str


def searched_text(article: Article) -> str:
    """Return all of an article's words but its headline."""
    return " ".join(filter(None, [article.text, *article.extras, article.jump]))


def keys_of(article: Article) -> Keys:
    parts = WORD.findall(article.headline or ""), WORD.findall(searched_text(article))
    return Keys(*(" ".join(map(key, words)) for key in (word_key, sound_key) for words in parts))


def add(session: Session, entries: Sequence[tuple[int, Keys]]) -> None:
    """Index rows of `articles`, given by id, in place of what the index held for them."""
    if not entries:
        return
    remove(session, StoredArticle.id.in_([row_id for row_id, _ in entries]))
    if is_sqlite(session):
        session.execute(
            text(f"INSERT INTO article_index ({_COLUMNS}) VALUES ({_VALUES})"),
            [{"id": row_id, **keys._asdict()} for row_id, keys in entries],
        )
        session.execute(
            text("UPDATE articles SET index_keys = :keys WHERE id = :id"),
            [{"id": n, "keys": zlib.compress("\n".join(keys).encode())} for n, keys in entries],
        )
    else:
        session.execute(
            text("INSERT INTO article_index (rowid, terms) VALUES (:id, CAST(:terms AS tsvector))"),
            [{"id": row_id, "terms": _vector(keys)} for row_id, keys in entries],
        )


def remove(session: Session, *which: ColumnElement[bool]) -> None:
    """Take the rows of `articles` that meet the conditions out of the index."""
    if not is_sqlite(session):
        rows = select(StoredArticle.id).where(*which)
        session.execute(delete(INDEX).where(INDEX.c.rowid.in_(rows)))
        return
    indexed = session.execute(select(StoredArticle.id, StoredArticle.index_keys).where(*which))
    entries = [
        {"id": row_id, **Keys(*zlib.decompress(keys).decode().split("\n"))._asdict()}
        for row_id, keys in indexed
        if keys
    ]
    if entries:
        forget = (
            f"INSERT INTO article_index (article_index, {_COLUMNS}) VALUES ('delete', {_VALUES})"
        )
        session.execute(text(forget), entries)
        session.execute(
            update(StoredArticle).where(*which).values(index_keys=None),
            execution_options={"synchronize_session": False},
        )


def request_compaction(session: Session) -> None:
    """Ask for deleted words to be erased. FTS5 only marks them until its pages are rewritten."""
    if is_sqlite(session):
        upsert(session, Chore, "name", name=_COMPACTION, started=False)


def is_compaction_due(session: Session) -> bool:
    return session.get(Chore, _COMPACTION) is not None


def compact_some(session: Session) -> None:
    """Do one short step of a compaction that is due."""
    if (chore := session.get(Chore, _COMPACTION)) is None:
        return
    changes = text("SELECT total_changes()")
    before = session.scalars(changes).one()
    # A negative number starts merging all of the index, and a positive one goes on with it.
    session.execute(
        text("INSERT INTO article_index (article_index, rank) VALUES ('merge', :pages)"),
        {"pages": _COMPACTION_STEP if chore.started else -_COMPACTION_STEP},
    )
    # The command itself counts as one change.
    if session.scalars(changes).one() - before < 2:
        session.delete(chore)
    else:
        chore.started = True


def _vector(keys: Keys) -> str:
    """Return a tsvector's text. Keys hold only letters, marks and digits, so none is escaped."""
    places: defaultdict[str, list[str]] = defaultdict(list)
    is_long = False
    for prefix, headline, body in (
        ("", keys.headline, keys.body),
        (SOUND_PREFIX, keys.headline_sound, keys.body_sound),
    ):
        # The gap keeps a phrase from running out of the headline into the text.
        for start, words, weight in ((1, headline, "A"), (len(headline.split()) + 2, body, "")):
            for place, word in enumerate(words.split(), start):
                found = places[prefix + word]
                if place < _LAST_POSITION and len(found) < _MAX_POSITIONS:
                    found.append(f"{place}{weight}")
                else:
                    is_long = True
    terms = [f"'{key}':{','.join(found)}" if found else f"'{key}'" for key, found in places.items()]
    return " ".join([*terms, f"'{LONG}'"] if is_long else terms)
