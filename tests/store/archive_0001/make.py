"""Make the archives in this folder with release 0.1.0, from the project's own sample page.

Run it in a checkout of that release (commit 1aeee90): `PYTHONPATH=. python PATH/TO/make.py`.
For each database it writes a dump, and the answers that the release gave from it.
"""

import json
import lzma
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

from core.settings import Settings
from core.store import accounts, schema
from core.store.database import Database
from core.store.jobs import Stage
from PIL import Image

from core import corrections as kinds
from core.document import Role
from tests.support import pages, services
from tests.support.portal import PASSWORD, WORK, Portal, publish
from workers import leases

FOLDER = Path(__file__).parent
QUERIES = ("तालाब", "talab", "बाजरा", "पुस्तकालय", '"नई पंक्ति"')


def correct_in_every_way(portal, admin):
    document_id = portal.read(title="सवेरा", collection="नमूने")
    read = portal.page(document_id)[1]
    first, second = read.articles
    blocks = {block.id: block for block in read.page.blocks}
    body = [blocks[n] for n in second.block_ids if blocks[n].role is Role.BODY]
    word = next(word for word in read.page.words if word.text == "धान")
    for change in (
        kinds.SetWord(word.id, "बाजरा"),
        kinds.SetLine(body[0].lines[1].id, "यह नई पंक्ति है"),
        kinds.ChooseSentence(second.id, "अगले सप्ताह मौसम साफ रहने का अनुमान है।", True),
        kinds.MoveArticle(second.id, 0),
        kinds.Merge(second.id, first.id),
        kinds.Split(body[0].lines[2].id),
        kinds.SetRole(first.block_ids[0], Role.ADVERT),
        kinds.MoveBlock(first.block_ids[1], second.id, 1),
        kinds.SetWord(word.id, "मक्का"),
    ):
        assert portal.review(admin, document_id, "correct", change).status_code == 200, change
    portal.review(admin, document_id, "undo")
    return document_id


def learn_a_model(portal, admin):
    sheet = pages.Sheet(1100, 620)
    sheet.text(" ".join(pages.TEXTS).replace("क", "ळ"), (30, 30, 1070, 590), columns=3)
    document_id = portal.read(pages.saved(Image.fromarray(sheet.grey)), collection="पुराना")
    for line in list(portal.page(document_id)[1].page.lines):
        change = kinds.SetLine(line.id, line.text.replace("ळ", "क"))
        portal.review(admin, document_id, "correct", change)
    admin.post("/review/learning", collection="पुराना")
    portal.work()
    assert "in use" in admin.get("/review/learning").text
    return document_id


def fill(settings):
    schema.migrate(database := Database(settings))
    with database.write() as session:
        names = ("admin", "one", "Ravi", "ravi")
        users = {
            name: accounts.add_user(session, name, PASSWORD, name == "admin") for name in names
        }
        token = accounts.create_token(session, users["one"])
    portal = Portal(database, settings, users)
    admin, api, clipping = portal.browser("admin"), portal.api(), pages.clipping()
    batch = api.post("/api/v1/batches", json={"name": "मार्च"}).json["id"]
    ids = {"corrected": correct_in_every_way(portal, admin), "taught": learn_a_model(portal, admin)}
    book = pages.saved(
        clipping, "TIFF", save_all=True, append_images=[clipping], compression="tiff_adobe_deflate"
    )
    ids["approved"] = portal.read(book, "दो.tif", batch=batch, date="1998-11-03")
    portal.review(admin, ids["approved"], "judge", state="approved")
    admin.get(f"/documents/{ids['approved']}/pages/1.jpg")
    ids["cancelled_rereading"] = portal.read(pages.saved(clipping), batch=batch)
    results = {name: portal.result(document_id) for name, document_id in ids.items()}
    for action in ("reprocess", "cancel"):
        api.post(f"/api/v1/documents/{ids['cancelled_rereading']}/{action}")
    ids["mid_chain"] = portal.upload(pages.saved(clipping)).json["id"]
    [order] = publish(database)
    for stage in (Stage.PREPROCESS, Stage.SEGMENT):
        assert leases.run(database, settings, order.job_id, stage, WORK[stage])
    hits = {q: api.get("/api/v1/search", query_string={"q": q}).json["hits"] for q in QUERIES}
    database.engine.dispose()
    return {"token": token, "batch": batch, "ids": ids, "results": results, "hits": hits}


def save(name, suffix, dump, answers):
    (FOLDER / f"{name}.{suffix}.xz").write_bytes(lzma.compress(dump))
    (FOLDER / f"{name}.json.xz").write_bytes(lzma.compress(json.dumps(answers).encode()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, services.Postgres.running() as postgres:
        answers = fill(Settings(data_dir=Path(folder)))
        with closing(sqlite3.connect(Path(folder, "akhbar.sqlite"))) as connection:
            connection.execute("VACUUM")
        save("sqlite", "db", Path(folder, "akhbar.sqlite").read_bytes(), answers)
        answers = fill(
            Settings(data_dir=Path(folder), database_url=(url := postgres.new_database()))
        )
        dump = subprocess.check_output([postgres.programs / "pg_dump", "--no-owner", url])
        save("postgresql", "sql", dump, answers)
