"""Search over stories cut from real text: `python -m benchmarks.search [--stories N]`."""

import random
import time
from collections import defaultdict

import click
import numpy as np
from sqlalchemy import text
from sqlalchemy.orm import Session

from benchmarks.back_ends import BACK_ENDS, installation
from core.document import Article
from core.files.packing import pack
from core.script.words import WORD, content_stem
from store import accounts, schema
from store.database import Database, is_sqlite
from store.searching import search_index
from store.searching.search import Search, find
from store.submissions.documents import Filters
from store.tables import User
from training.synth.corpus import sentences

STORIES, QUERIES = 1_000_000, 200
# The archive repeats so many different stories, of so many sentences each.
DIFFERENT, SENTENCES = 2000, 7
A_PAGE, A_DOCUMENT, PAPERS = 10, 100, 10
LATIN = ("modi", "dilli", "kisan", "sarkar", "bharat", "chunav", "mumbai", "shiksha")
_NUMBERS = (
    "WITH RECURSIVE numbers(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n + 1 < {}) "
)
_COPY = f"FROM articles JOIN samples ON number = id * 7 % {DIFFERENT} ORDER BY id"


def _add_samples(session: Session, lines: list[str]) -> None:
    rows = []
    for number in range(DIFFERENT):
        start = number * SENTENCES
        headline, body = (
            " ".join(lines[start].split()[:8]),
            " ".join(lines[start : start + SENTENCES]),
        )
        keys = search_index.keys_of(article := Article("a", 1, (), headline, body))
        vector = search_index.vector(keys)
        rows.append({"n": number, "packed": pack(article), "vector": vector, **keys._asdict()})
    blob, vector = ("blob", "text") if is_sqlite(session) else ("bytea", "tsvector")
    columns = f"number integer PRIMARY KEY, story {blob}, top text, rest text, vector {vector}"
    session.execute(text(f"CREATE TEMPORARY TABLE samples ({columns})"))
    values = f":n, :packed, :headline, :body, CAST(:vector AS {vector})"
    session.execute(text(f"INSERT INTO samples VALUES ({values})"), rows)


def _add_documents(session: Session, user: User, count: int) -> None:
    """Add issues of ten pages. Each paper's issues follow each other, 28 to the month."""
    session.execute(text("INSERT INTO files (id, size) VALUES ('scan', 1)"))
    rng, rows = random.Random(3), []
    for n in range(count):
        month, day = divmod(n // PAPERS, 28)
        date = f"{2000 + month // 12}-{month % 12 + 1:02}-{day + 1:02}"
        rows.append({"id": rng.randbytes(12).hex(), "n": n, "date": date, "user": user.id})
    session.execute(
        text(
            "INSERT INTO documents (id, user_id, file_id, filename, media_type, page_count, title, date,"
            " collection, layout, model, status, remaining, created_at, has_result)"
            f" VALUES (:id, :user, 'scan', 'a.pdf', 'application/pdf', {A_DOCUMENT // A_PAGE}, :title,"
            " :date, :collection, 'page', 'print', 'done', 0, :n, true)"
        ),
        [
            row | {"title": f"paper {n % PAPERS}", "collection": f"collection {n % 3}"}
            for n, row in enumerate(rows)
        ],
    )
    session.execute(
        text(
            _NUMBERS.format(A_DOCUMENT // A_PAGE)
            + "INSERT INTO placements (document_id, number, user_id, is_in_issue, title, date)"
            " SELECT id, n + 1, user_id, true, title, date FROM documents CROSS JOIN numbers"
            " ORDER BY created_at, n"
        )
    )


def _add_stories(session: Session) -> None:
    number = f"CAST(created_at AS integer) * {A_DOCUMENT} + n + 1"
    statements = [
        _NUMBERS.format(A_DOCUMENT)
        + "INSERT INTO articles (id, permanent_id, document_id, page, key, position, packed)"
        f" SELECT {number}, 's' || ({number}), documents.id, n / {A_PAGE} + 1, 'a' || n, n, story"
        " FROM documents CROSS JOIN numbers CROSS JOIN samples"
        f" WHERE number = ({number}) * 7 % {DIFFERENT}"
    ]
    described = "id, document_id, page, kind"
    if is_sqlite(session):
        statements += [
            f"INSERT INTO article_index_entries SELECT {described} FROM articles",
            f"INSERT INTO article_index (rowid, headline, body) SELECT id, top, rest {_COPY}",
        ]
    else:
        name = "ix_article_index_terms"
        index = session.scalars(text(f"SELECT pg_get_indexdef('{name}'::regclass)")).one()
        statements += [
            f"DROP INDEX {name}",
            f"INSERT INTO article_index SELECT {described}, vector {_COPY}",
            "SET LOCAL maintenance_work_mem = '1GB'",
            index,
        ]
    for statement in statements:
        session.execute(text(statement))


def _fill(database: Database, lines: list[str], stories: int) -> User:
    with database.write() as session:
        user = accounts.add_user(session, "reader", "long enough")
        _add_samples(session, lines)
        _add_documents(session, user, stories // A_DOCUMENT)
        _add_stories(session)
    if not database.is_sqlite:
        # As autovacuum would have by the time that an archive is this large.
        with database.engine.connect().execution_options(
            isolation_level="AUTOCOMMIT"
        ) as connection:
            connection.execute(text("VACUUM ANALYZE"))
    return user


def _search(lines: list[str], rng: random.Random) -> tuple[str, Search]:
    """Return a kind of query and a search, with words as frequent as they are in text."""
    words = WORD.findall(" ".join(rng.choices(lines, k=3)))
    n, m = rng.choices([n for n, word in enumerate(words) if content_stem(word)], k=2)
    kind, query = rng.choice(
        [
            *[("one word", words[n])] * 2,
            ("two words", f"{words[n]} {words[m]}"),
            ("phrase", '"' + " ".join(words[n : n + 2]) + '"'),
            ("Latin", rng.choice(LATIN)),
            ("operators", rng.choice(["{} OR {}", "{} -{}", "{}*"]).format(words[n], words[m])),
        ]
    )
    narrow = Filters(title="paper 3"), Filters(date_from="2000-02", collection="collection 1")
    filters = rng.choice([Filters(), Filters(), *narrow])
    return kind, Search(query, filters, sort=rng.choice(["relevance", "relevance", "newest"]))


def _measure(database: Database, user: User, lines: list[str], queries: int) -> None:
    """Print the time for the total, the counts by paper and date, and a page of 25 hits."""
    rng, times = random.Random(2), defaultdict(list)
    for kind, search in (_search(lines, rng) for _ in range(queries)):
        with database.read() as session:
            started, cpu = time.perf_counter(), _cpu_seconds(session)
            matches = find(session, user, search)
            matches.by_paper(), matches.by_date(), matches.hits(1, 25)
            took = time.perf_counter() - started, _cpu_seconds(session) - cpu
        for name in (kind, "all"):
            times[name].append([1000 * took[0], 1000 * took[1], matches.total])
    for kind, rows in sorted(times.items()):
        (wall, cpu_ms, found), (wall_95, cpu_95, found_95) = np.percentile(rows, (50, 95), axis=0)
        print(
            f"  {kind}, median and 95th percentile: {wall:.0f} and {wall_95:.0f} ms,"
            f" CPU {cpu_ms:.0f} and {cpu_95:.0f} ms, {found:.0f} and {found_95:.0f} matches",
            flush=True,
        )


def _cpu_seconds(session: Session) -> float:
    """Return the CPU time of this process and, on Linux, of the PostgreSQL process that serves it."""
    if is_sqlite(session):
        return time.process_time()
    own = "pg_read_file('/proc/self/schedstat', 0, 100, true)"
    served = session.scalar(text(f"SELECT split_part({own}, ' ', 1)"))
    return time.process_time() + int(served or 0) / 1e9


def run(
    stories: int = STORIES, queries: int = QUERIES, back_ends: tuple[str, ...] = BACK_ENDS
) -> None:
    lines = [line for line in sentences("hi-editorials") if line]
    starts = random.Random(1).sample(range(len(lines) - SENTENCES), DIFFERENT)
    lines = [line for start in starts for line in lines[start : start + SENTENCES]]
    for back_end in back_ends:
        with installation(back_end) as (settings, _):
            schema.migrate(database := Database(settings))
            user = _fill(database, lines, stories)
            print(f"{back_end}, {stories:,} stories", flush=True)
            _measure(database, user, lines, queries)
            database.engine.dispose()


@click.command()
@click.option("--stories", type=click.IntRange(A_DOCUMENT), default=STORIES, show_default=True)
@click.option("--queries", type=click.IntRange(1), default=QUERIES, show_default=True)
@click.option("--only", type=click.Choice(["sqlite", "postgresql"]))
def main(stories: int, queries: int, only: str | None) -> None:
    """Fill an archive on each database, and time searches in it."""
    run(stories, queries, tuple(one for one in BACK_ENDS if one.lower().startswith(only or "")))


if __name__ == "__main__":
    main()
