"""Small scans, and ways to store, find and damage them."""

import io
import random
from pathlib import Path
from urllib.parse import unquote

from click.testing import CliRunner
from PIL import Image
from sqlalchemy import func, select, update

from akhbar.cli import akhbar
from store import deletion
from store.originals import files, strays
from store.originals.buckets import bucket_at, key_of
from store.submissions import accepting
from store.tables import Chunk
from tests.support import pages


def scan(seed, megabytes=0):
    """Return a JPEG that the bytes after its end make unique, and as large as is wanted."""
    filler = random.Random(seed).randbytes(9 + (megabytes << 20))
    return pages.saved(Image.new("L", (9, 9)), "JPEG") + filler


def upload(database, users, data):
    return accepting.accept(database, users["one"], accepting.Upload(io.BytesIO(data), "a.jpg"))


def delete(database, users, document):
    """Delete a document, and do what the dispatcher then does."""
    deletion.delete_document(database, document.id, users["one"])
    deletion.purge(database)
    strays.sweep(database)


def content(database, document):
    with files.StoredFile(database, document.file_id) as stored:
        return stored.read()


def count(database, table):
    with database.read() as session:
        return session.scalar(select(func.count()).select_from(table))


def held(url, in_trash=False):
    return {file_id for file_id, _ in bucket_at(url).listing(in_trash)}


def path_of(folder_url, file_id):
    return Path(unquote(folder_url.removeprefix("file://")), key_of(file_id))


def overwrite(database, document, data):
    """Put other bytes in place of a scan: in the configured place, or else in its first chunk."""
    if database.settings.files_url:
        bucket_at(database.settings.files_url).put(document.file_id, io.BytesIO(data))
        return
    with database.write() as session:
        first = update(Chunk).filter_by(file_id=document.file_id, number=0)
        session.execute(first.values(data=data[: files.CHUNK]))


def flipped(data):
    """Return the same bytes but for the last of the first thousand."""
    at = min(len(data), 1000) - 1
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


def run(*arguments, **environment):
    variables = {f"AKHBAR_{name.upper()}": str(value) for name, value in environment.items()}
    return CliRunner().invoke(akhbar, list(map(str, arguments)), env=variables)
