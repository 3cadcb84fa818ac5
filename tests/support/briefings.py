"""A briefing on the morning's papers, driven through the API."""

import csv
import io

from sqlalchemy import update

from store.tables import Briefing, Job

CHIEF, DEPUTY = "chief@example.org", "deputy@example.org"


def rows_of(answer):
    assert answer.status_code == 200, answer.text
    return list(csv.DictReader(io.StringIO(answer.data.decode("utf-8-sig"))))


class Desk:
    """User "one" has a briefing on these topics, whose recipients the admin has set."""

    def __init__(self, portal, topics=(("मंत्री", "गहलोत"),), recipients=(), **settings):
        self.portal, self.api, self.admin = portal, portal.api(), portal.api("admin")
        for name, query in topics:
            self.api.post("/api/v1/topics", json={"name": name, "q": query})
        self.settings = {"name": "सुबह", "topics": [name for name, _ in topics], **settings}
        self.id = self.api.post("/api/v1/briefings", json=self.settings).json["id"]
        self.path = f"/api/v1/briefings/{self.id}"
        assert (
            self.admin.put(
                self.path, json=self.settings | {"recipients": list(recipients)}
            ).status_code
            == 200
        )

    def state(self):
        return self.api.get(self.path).json

    def preview(self):
        return rows_of(self.api.get(f"{self.path}/preview?format=csv"))

    def send(self, **query):
        return self.api.post(f"{self.path}/send", query_string=query)

    def sent(self, number):
        return rows_of(self.api.get(f"{self.path}/sent/{number}?format=csv"))

    def set(self, **columns):
        with self.portal.database.write() as session:
            session.execute(update(Briefing).values(columns))

    def end_rest(self):
        """Let a job that rests between attempts run now."""
        with self.portal.database.write() as session:
            session.execute(update(Job).filter_by(stage="send").values(lease_until=0))
