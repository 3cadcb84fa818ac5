"""Search over 100,000 articles cut from real text."""

import io
import random
import time

import numpy as np
from PIL import Image
from sqlalchemy import text

from benchmarks.back_ends import BACK_ENDS, installation
from core.document import Article
from core.script.words import WORD, content_stem
from store import accounts, documents, schema, search
from store.database import Database
from store.details import Details
from store.documents import Filters
from store.entries import Entry, save_entries
from store.search_index import keys_of
from store.tables import EntryKind, StoredDocument, User
from training.synth.corpus import sentences

ARTICLES, A_DOCUMENT, SENTENCES, QUERIES = 100_000, 100, 7, 400
LATIN = ("modi", "dilli", "kisan", "sarkar", "bharat", "chunav", "mumbai", "shiksha")


def _fill(database: Database, user: User, lines: list[str]) -> None:
    Image.new("L", (9, 9)).save(picture := io.BytesIO(), "PNG")
    rng = random.Random(1)
    for n in range(ARTICLES // A_DOCUMENT):
        details = Details(f"paper {n % 10}", f"{2000 + n % 25}-01-01", f"collection {n % 3}")
        document = documents.accept(database, user, documents.Upload(picture, "a.png", details))
        starts = [rng.randrange(len(lines) - SENTENCES) for _ in range(A_DOCUMENT)]
        articles = [
            Article(
                f"a{m}", 1, (), " ".join(lines[s].split()[:8]), " ".join(lines[s : s + SENTENCES])
            )
            for m, s in enumerate(starts)
        ]
        entries = [Entry(EntryKind.STORY, one, (), keys_of(one)) for one in articles]
        with database.write() as session:
            save_entries(session, document, 1, entries, same_ids=False)
            session.get_one(StoredDocument, document.id).has_result = True
    if not database.is_sqlite:
        # As autovacuum would have by the time that an archive is this large.
        with database.engine.connect().execution_options(
            isolation_level="AUTOCOMMIT"
        ) as connection:
            connection.execute(text("VACUUM ANALYZE"))


def _query(lines: list[str], rng: random.Random) -> tuple[str, Filters]:
    """Words as frequent as they are in text: one, two, a phrase, or typed in Latin letters."""
    words = WORD.findall(" ".join(rng.choices(lines, k=3)))
    content = [n for n, word in enumerate(words) if content_stem(word)]
    n, m = rng.choices(content, k=2)
    query = rng.choice(
        [
            words[n],
            words[n],
            f"{words[n]} {words[m]}",
            '"' + " ".join(words[n : n + 2]) + '"',
            rng.choice(LATIN),
        ]
    )
    return query, rng.choice(
        [
            Filters(),
            Filters(),
            Filters(title="paper 3"),
            Filters(date_from="2010-01-01", collection="collection 1"),
        ]
    )


def run() -> None:
    lines = [line for name in ("hi-editorials", "hi-wikipedia") for line in sentences(name) if line]
    for back_end in BACK_ENDS:
        with installation(back_end) as (settings, _):
            schema.migrate(database := Database(settings))
            with database.write() as session:
                user = accounts.add_user(session, "reader", "long enough")
            _fill(database, user, lines)
            rng, times = random.Random(2), []
            for query, filters in (_query(lines, rng) for _ in range(QUERIES)):
                started = time.perf_counter()
                with database.read() as session:
                    search.search(session, query, user, filters)
                times.append(1000 * (time.perf_counter() - started))
            print(
                back_end,
                "ms: median {:.0f}, 95th percentile {:.0f}, worst {:.0f}".format(
                    *np.percentile(times, (50, 95, 100))
                ),
                flush=True,
            )
            database.engine.dispose()
