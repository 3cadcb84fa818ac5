"""Time a PDF digest of 100 real clippings: `python -m benchmarks.digest RESULTS`.

RESULTS holds what `akhbar read --format json --out` made of some pages of `newspapers/layout`.
"""

import io
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import click
import msgspec
import numpy as np

from core.document import Document, ReadPage
from core.recognize.page_reading import PageReading
from core.segment.layout import Layout
from store import accounts, schema
from store.database import Database
from store.readings import pages
from store.reports.digest_entries import Source, gather
from store.reports.digest_pictures import pictures_of
from store.searching.search import Search
from store.settings import Settings
from store.submissions import completion, documents
from store.tables import StoredDocument, User
from training.paths import data_set
from web.app import create_app
from web.digest import pdf

CLIPPINGS = 100
# Most stories have one of these, so most clippings have marks.
QUERY = "सरकार OR पुलिस OR लोग OR बताया OR कहा OR किया OR लिए"


def _store(database: Database, user: User, result: Path) -> None:
    """Store a scan with the reading that it has already had."""
    read = msgspec.json.decode(result.read_bytes(), type=Document)
    scan = data_set(f"newspapers/layout/{result.stem}.webp")
    with scan.open("rb") as file:
        document = documents.accept(database, user, documents.Upload(file, scan.name))
    reading = PageReading(replace(read.pages[0], blocks=()), (), Layout.of(()), np.eye(2, 3))
    pages.save_reading(
        database, document, reading, ReadPage(read.pages[0], read.articles, read.items)
    )
    with database.write() as session:
        completion.complete(session, session.get_one(StoredDocument, document.id))


def measure(database: Database, user: User) -> bytes:
    """Make the PDF from scans that no one has looked at, and print what it took."""
    with create_app(database).test_request_context():
        started, cpu = time.perf_counter(), time.process_time()
        with database.read() as session:
            digest = gather(session, user, Source(Search(QUERY)))
        digest = replace(digest, entries=digest.entries[:CLIPPINGS])
        gathered = time.process_time()
        pictures = pictures_of(database, digest)
        cut = time.process_time()
        pdf.write(digest, pictures, out := io.BytesIO())
    scans = {(part.document.id, part.row.page) for entry in digest.entries for part in entry.parts}
    print(
        f"{len(digest.entries)} clippings from {len(scans)} pages: {out.tell() / 1e6:.1f} MB,"
        f" {time.perf_counter() - started:.1f} s. CPU: {gathered - cpu:.1f} s to gather,"
        f" {cut - gathered:.1f} s to cut, {time.process_time() - cut:.1f} s to typeset",
        flush=True,
    )
    return out.getvalue()


@click.command()
@click.argument("results", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--keep", type=click.Path(path_type=Path), help="A new folder for the archive and PDF."
)
def main(results: Path, keep: Path | None) -> None:
    """Store the pages in a new archive, and make a digest of it."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = keep or Path(temporary)
        schema.migrate(database := Database(Settings(data_dir=folder, database_url=None)))
        with database.write() as session:
            user = accounts.add_user(session, "monitor", "long enough")
        for result in sorted(results.glob("*.json")):
            _store(database, user, result)
        (folder / "digest.pdf").write_bytes(measure(database, user))
        database.engine.dispose()


if __name__ == "__main__":
    main()
