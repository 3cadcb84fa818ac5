"""Make the archives of linked stories in this folder with release 0.2.0, from pages set by hand.

Run it in a checkout of that release (commit a635a90): `PYTHONPATH=. python PATH/TO/make_linked.py`.
For each database it writes a dump, with the answers that the release gave from it to each user.
"""

import json
import lzma
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

from core.review.corrections import Link, Merge, SetWord
from store import accounts, schema
from store.database import Database
from store.settings import Settings
from store.tables import Audience
from tests.support import services
from tests.support.archive import Archive, jumping_pages, page, story
from tests.support.portal import Portal

FOLDER = Path(__file__).parent
BRIDGE = story("a", 0, "नदी पर नया पुल बना", "पुल कल खुला।", "गांव खुश है।", pointer="शेष पेज 3 पर")
RAIN = story("b", 300, "वर्षा से फसल बची", "दो दिन पानी गिरा।", "धान बच गया।")
FAIR = story("c", 0, "मेला सोमवार से", "दुकानें सज गईं।")
REST = story("d", 0, "नदी पर नया पुल...", "सड़क भी बनेगी।", "धन मिल गया है।")


def add_documents(portal, archive):
    """Add stories that the machine or a reviewer linked or unlinked, in one file and between files."""
    admin, (front, third) = portal.browser("admin"), jumping_pages()
    issue = page(1, BRIDGE, RAIN), page(2, FAIR), page(3, REST)
    files = [archive.add(*issue, title="आज", date=f"1998-05-0{day}") for day in (1, 2, 3, 4)]
    for day, collection, user in (("5", None, "one"), ("6", "खुला", "two"), ("7", None, "one")):
        details = {"title": "आज", "date": f"1998-05-0{day}"}
        files.append(archive.add(front, first_page=1, collection=collection, **details))
        files.append(archive.add(third, first_page=3, user=user, **details))
    archive.open("खुला", Audience.USERS)
    for document, change in (
        (files[1], Link("p1a2", "p2a1")),
        (files[2], Link("p1a1", None)),
        (files[3], SetWord("ab1w2", "आज")),
        (files[3], Merge("p1a1", "p1a2")),
        (files[8], Link("p1a2", archive.permanent_ids(files[9])["p1a1"])),
    ):
        assert portal.review(admin, document.id, "correct", change).status_code == 200
    return files


def fill(settings):
    schema.migrate(database := Database(settings))
    with database.write() as session:
        users = {
            name: accounts.add_user(session, name, services.PASSWORD, name == "admin")
            for name in ("admin", "one", "two")
        }
    portal, archive = Portal(database, settings, users), Archive(database, users)
    files = add_documents(portal, archive)
    addresses = [f"/api/v1/documents/{file.id}/result" for file in files]
    addresses += [f"/api/v1/articles/{n}" for f in files for n in archive.permanent_ids(f).values()]
    addresses += [f"/api/v1/search?sort=oldest&q={word}" for word in ("सड़क", "दुकानें", "ठेका")]
    answers = {}
    for name in users:
        api = portal.api(name)
        answers[name] = {address: api.get(address).json for address in addresses}
    database.engine.dispose()
    return answers


def save(name, dump, answers):
    (FOLDER / f"linked.{name}.xz").write_bytes(lzma.compress(dump))
    (FOLDER / f"linked.{name}.json.xz").write_bytes(lzma.compress(json.dumps(answers).encode()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, services.Postgres.running() as postgres:
        answers = fill(Settings(data_dir=Path(folder)))
        with closing(sqlite3.connect(Path(folder, "akhbar.sqlite"))) as connection:
            connection.execute("VACUUM INTO ?", [str(Path(folder, "dump"))])
        save("sqlite", Path(folder, "dump").read_bytes(), answers)
        url = postgres.new_database()
        answers = fill(Settings(data_dir=Path(folder), database_url=url))
        dump = subprocess.check_output([postgres.programs / "pg_dump", "--no-owner", url])
        save("postgresql", dump, answers)
