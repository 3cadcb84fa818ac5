"""Archives that release 0.2.0 made, with their scans in a folder. `make.py` says how."""

import json
import lzma
import tarfile
from pathlib import Path

from sqlalchemy import text

from store.database import Database
from tests.store import archive_0001

FOLDER = Path(__file__).parent


def restore(settings, request, folder):
    """Put the archive into the empty database and its scans into `folder`, and return its answers."""
    name = "postgresql" if settings.database_url else "sqlite"
    with tarfile.open(FOLDER / f"{name}.tar.xz") as packed:
        packed.extractall(folder, filter="data")
    archive_0001.load((folder / "dump").read_bytes(), settings, request)
    settings.files_url = (folder / "scans").as_uri()
    with (database := Database(settings)).write() as session:
        moved = text("UPDATE files SET location = :url WHERE location IS NOT NULL")
        session.execute(moved, {"url": settings.files_url})
        if settings.database_url:
            # That release's mark holds a table's number, which is as it would be with no dump.
            mark = "SELECT value || '-' || 'secrets'::regclass::oid FROM secrets"
            mark = session.scalar(text(f"{mark} WHERE name = 'archive_id'"))
            (folder / "scans" / "akhbar-archive-id").write_text(mark)
    database.engine.dispose()
    return json.loads((folder / "answers.json").read_text())


def restore_linked(settings, request):
    """Put the archive of `make_linked.py` into the empty database, and return its answers by user."""
    name = "postgresql" if settings.database_url else "sqlite"
    dump, answers = (
        lzma.decompress((FOLDER / f"linked.{name}{suffix}").read_bytes())
        for suffix in (".xz", ".json.xz")
    )
    archive_0001.load(dump, settings, request)
    return json.loads(answers)
