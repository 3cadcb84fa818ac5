"""Make the archives in this folder with release 0.2.0, from those of release 0.1.0.

Run it in a checkout of that release (commit a635a90): `PYTHONPATH=. python PATH/TO/make.py`.
Each holds a dump, a folder with all of its scans but one, and the answers that the release gave.
"""

import json
import sqlite3
import subprocess
import tarfile
import tempfile
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

from sqlalchemy import select, text

from store import schema
from store.database import Database
from store.originals import moving
from store.settings import Settings
from store.tables import User
from tests.store import archive_0001
from tests.support import pages, services
from tests.support.portal import Portal
from workers import housekeeping

FOLDER = Path(__file__).parent


def fill(settings, postgres, scans):
    answers = archive_0001.restore(settings, SimpleNamespace(getfixturevalue=lambda _: postgres))
    schema.migrate(database := Database(settings))
    while housekeeping.tidy(database):
        pass
    settings.files_url = scans.as_uri()
    assert not moving.move_all(database).lost
    settings.files_url = None
    with database.read() as session:
        users = {user.name: user for user in session.scalars(select(User))}
    portal = Portal(database, settings, users)
    answers["ids"]["inside"] = portal.read(pages.saved(pages.clipping(), "JPEG", quality=90))
    articles = portal.result(answers["ids"]["inside"])["articles"]
    answers["texts"] = [article["text"] for article in articles]
    with database.write() as session:
        session.execute(text("UPDATE files SET location = 'SCANS' WHERE location IS NOT NULL"))
        session.execute(text("DELETE FROM previews"))
    database.engine.dispose()
    return answers


def make(name, postgres):
    with tempfile.TemporaryDirectory() as temporary:
        folder, url = Path(temporary), postgres.new_database() if name == "postgresql" else None
        settings = Settings(data_dir=folder / "data", database_url=url)
        (folder / "answers.json").write_text(json.dumps(fill(settings, postgres, folder / "scans")))
        if url:
            dump = [postgres.programs / "pg_dump", "--no-owner", "--file", folder / "dump", url]
            subprocess.run(dump, check=True)
        else:
            with closing(sqlite3.connect(settings.local_file("akhbar.sqlite"))) as connection:
                connection.execute("VACUUM INTO ?", [str(folder / "dump")])
        with tarfile.open(FOLDER / f"{name}.tar.xz", "w:xz") as packed:
            for member in ("dump", "scans", "answers.json"):
                packed.add(folder / member, member)


if __name__ == "__main__":
    with services.Postgres.running() as server:
        make("sqlite", server)
        make("postgresql", server)
