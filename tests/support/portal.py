"""The web application in this process, with a stand-in for the broker."""

import io
import re

import msgspec

from store import accounts, jobs, results
from store.jobs import Queue, Stage
from store.tables import StoredPage
from tests.support import pages
from tests.support.services import PASSWORD
from web.app import create_app
from workers import leases, stages

WORK = {
    Stage.PREPROCESS: stages.preprocess,
    Stage.SEGMENT: stages.segment,
    Stage.RECOGNIZE: stages.recognize,
    Stage.SUMMARIZE: stages.summarize,
    Stage.LEARN: stages.learn_from_corrections,
}


def publish(database, lease=60):
    with database.write() as session:
        return jobs.mark_published(
            session, [n for queue in Queue for n in jobs.publishable(session, queue)], lease
        )


def work_off(database, settings):
    """Run every waiting job to its end, as a worker would."""
    while orders := publish(database):
        for order in orders:
            for stage in (
                [Stage.LEARN]
                if order.stage is Stage.LEARN
                else list(Stage)[list(Stage).index(order.stage) : -1]
            ):
                job_id = order.summary_id if stage is Stage.SUMMARIZE else order.job_id
                if not leases.run(database, settings, job_id, stage, WORK[stage]):
                    break


class Browser:
    def __init__(self, app):
        self.client = app.test_client()
        self.get = self.client.get

    def post(self, path, **form):
        token = re.search(r'name="csrf_token" value="(.*?)"', self.get("/login").text)[1]
        return self.client.post(path, data=form | {"csrf_token": token})


class Portal:
    def __init__(self, database, settings, users):
        self.database, self.settings, self.users = database, settings, users
        self.app = create_app(database)

    def api(self, name="one"):
        with self.database.write() as session:
            token = accounts.create_token(session, self.users[name])
        client = self.app.test_client()
        client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token}"
        return client

    def browser(self, name=None):
        browser = Browser(self.app)
        if name:
            assert browser.post("/login", name=name, password=PASSWORD).status_code == 302
        return browser

    def upload(self, data=None, name="page.png", user="one", **form):
        file = (io.BytesIO(pages.SAMPLE.read_bytes() if data is None else data), name)
        return self.api(user).post("/api/v1/documents", data={"file": file, **form})

    def work(self):
        work_off(self.database, self.settings)

    def read(self, *arguments, **options):
        """Upload and read a file, and return its id."""
        document_id = self.upload(*arguments, **options).json["id"]
        self.work()
        return document_id

    def result(self, document_id):
        return self.api("admin").get(f"/api/v1/documents/{document_id}/result").json

    def page(self, document_id):
        """The first page's revision, and its reading with corrections."""
        with self.database.read() as session:
            row = session.get_one(StoredPage, (document_id, 1))
            return row.revision, results.current(session, row)

    def review(self, browser, document_id, action, change=None, **form):
        form = {"revision": self.page(document_id)[0]} | form
        if change:
            form["change"] = msgspec.json.encode(change).decode()
        return browser.post(f"/review/{document_id}/1/{action}", **form)
