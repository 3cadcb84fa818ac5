"""What a dense page takes in the database, and what a page's actions cost in a long document."""

import io
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from statistics import median
from typing import Any

import msgspec
from PIL import Image
from sqlalchemy import inspect, text, update
from sqlalchemy.orm import Session, undefer

from benchmarks.back_ends import BACK_ENDS, installation
from core.document import ReadPage
from core.intake import open_pages
from core.options import Mode
from core.readers import reader_for
from core.recognize.page_reading import PageReading
from core.review.corrections import SetWord
from store import accounts, deletion, schema
from store.archive import placing
from store.database import Database
from store.index import index_terms, search_index
from store.readings import stories
from store.saving import page_saving
from store.submissions import accepting
from store.tables import Job, StoredArticle, StoredDocument, StoredPage, User
from tests.support.pages import book
from tests.support.portal import PASSWORD, Portal
from training.paths import data_set

DENSE_PAGE = "newspapers/pages/nbt-h1.jpg"
LENGTHS = (200, 2000)
COPIES_FOR_SIZE, REPEATS = 6, 5
# Times are the CPU seconds of this process, so PostgreSQL's own share is left out.
clock = time.process_time


class TimedDatabase(Database):
    """Notes how long each write transaction took."""

    writes: list[float]

    @contextmanager
    def write(self) -> Iterator[Session]:
        started = clock()
        with super().write() as session:
            yield session
        self.writes.append(clock() - started)


def read_dense_page() -> tuple[PageReading, ReadPage]:
    reader = reader_for(Mode())
    with data_set(DENSE_PAGE).open("rb") as file:
        prepared = reader.preprocess(open_pages(file), 1)
    reading = reader.recognize(prepared, reader.segment(prepared), 1)
    return reading, reader.assemble(reading)


def store_document(
    database: Database, user: User, length: int, page: tuple[PageReading, ReadPage]
) -> StoredDocument:
    """Store a finished document whose first page is the dense one, and whose scans are tiny."""
    file = io.BytesIO(book(*[Image.new("L", (9, 9))] * length))
    document = accepting.accept(database, user, accepting.Upload(file, "a.tif"))
    page_saving.save_reading(database, document, *page)
    with database.write() as session:
        session.execute(update(Job).filter_by(document_id=document.id).values(state="done"))
        stored = session.get_one(StoredDocument, document.id)
        stored.status, stored.has_result = "done", True
        placing.place(session, [stored])
    return stored


def _copy(row: Any, **changes: object) -> Any:  # noqa: ANN401
    names = set(inspect(type(row)).columns.keys()) - {"id", "permanent_id", "index_keys"}
    return type(row)(**{name: getattr(row, name) for name in names} | changes)


def _repeat_first_page(database: Database, document: StoredDocument) -> None:
    """Fill the other pages with copies of the first one's rows, which is far quicker than reading."""
    with database.read() as session:
        first = session.get_one(StoredPage, (document.id, 1), options=[undefer("*")])
        rows = stories.rows_of(session, document.id)
    articles = [stories.unpacked(row) for row in rows]
    keys = [index_terms.keys_of(article) for article in articles]
    for number in range(2, document.page_count + 1):
        copies: list[StoredArticle] = []
        for row, article in zip(rows, articles, strict=True):
            copies.append(_copy(row, page=number, key=f"p{number}{row.key[2:]}"))
            stories.put_article(copies[-1], replace(article, id=copies[-1].key, page=number))
        with database.write() as session:
            session.add_all([_copy(first, number=number), *copies])
            session.flush()
            search_index.add(session, [(row.id, k) for row, k in zip(copies, keys, strict=True)])


def _size(database: Database) -> int:
    """Return the bytes that the tables and indexes take, with no free space counted."""
    with database.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        if database.is_sqlite:
            used = "(page_count - freelist_count) * page_size"
            query = f"SELECT {used} FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
        else:
            connection.execute(text("VACUUM FULL ANALYZE"))
            query = "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables"
        return int(connection.scalars(text(query)).one())


def _seconds(action: Callable[[], Any], repeats: int = REPEATS) -> float:
    times = []
    for _ in range(repeats):
        started = clock()
        response = action()
        times.append(clock() - started)
        if response.status_code >= 400:
            raise RuntimeError(response.text)
    return round(median(times), 2)


def _actions(portal: Any, document: StoredDocument, read: ReadPage) -> dict[str, float]:  # noqa: ANN401
    database, browser, api = portal.database, portal.browser("admin"), portal.api("admin")
    story = max(read.articles, key=lambda article: len(article.text))
    blocks = [block for block in read.page.blocks if block.id in story.block_ids]
    word = max(blocks, key=lambda block: len(block.lines)).lines[-1].words[0]
    address, spellings = f"/api/v1/documents/{document.id}", iter("कखगघचछजझ")
    # The revision is counted here, so that looking it up is not timed.
    revisions = iter(range(portal.page(document.id)[0], 99))

    def correct() -> Any:  # noqa: ANN401
        change = msgspec.json.encode(SetWord(word.id, next(spellings))).decode()
        path = f"/review/{document.id}/1/correct"
        return browser.post(path, change=change, revision=next(revisions))

    database.writes.clear()
    figures = {
        "result page": _seconds(lambda: browser.get(f"/documents/{document.id}")),
        "one page's JSON": _seconds(lambda: api.get(f"{address}/result?page=1")),
        "a corrected word": _seconds(correct),
        "all plain text": _seconds(lambda: api.get(f"{address}/result?format=text"), 1),
        "deleting, until the answer": _seconds(lambda: api.delete(address), 1),
    }
    deletion.purge(database)
    return figures | {"longest write": round(max(database.writes), 2)}


def run_on(back_end: str, page: tuple[PageReading, ReadPage]) -> None:
    with installation(back_end) as (settings, _):
        database = TimedDatabase(settings)
        database.writes = []
        schema.migrate(database)
        with database.write() as session:
            admin = accounts.add_user(session, "admin", PASSWORD, is_admin=True)
        store_document(database, admin, 1, page)
        before = _size(database)
        for _ in range(COPIES_FOR_SIZE):
            store_document(database, admin, 1, page)
        kilobytes = (_size(database) - before) // COPIES_FOR_SIZE // 1000
        print(f"{back_end}: {kilobytes} KB a page", flush=True)
        portal = Portal(database, settings, {"admin": admin})
        for length in LENGTHS:
            _repeat_first_page(database, document := store_document(database, admin, length, page))
            print(f"  {length} pages, seconds: {_actions(portal, document, page[1])}", flush=True)
        database.engine.dispose()


def run() -> None:
    page = read_dense_page()
    print(
        f"The page has {len(list(page[1].page.words))} words, and {len(page[1].articles)} stories."
    )
    for back_end in BACK_ENDS:
        run_on(back_end, page)
