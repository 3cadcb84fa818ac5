import time
from concurrent.futures import ThreadPoolExecutor

import pypdfium2
import pytest
from sqlalchemy import func, select

from store.job_queue import jobs
from store.reports import briefing_jobs
from store.tables import Briefing, Job
from tests.support.archive import page, story
from tests.support.briefings import CHIEF, DEPUTY, Desk
from tests.support.mail import Mailbox
from tests.support.morning import VISIT, add_papers
from tests.support.portal import publish
from tests.support.services import Site, until
from workers import briefings, dispatcher

embedded = pytest.mark.parametrize("settings", ["sqlite"], indirect=True)


@pytest.fixture
def mailbox(settings):
    with Mailbox().running() as running:
        settings.smtp_url = f"smtp://127.0.0.1:{running.port}"
        settings.mail_from = '"सूचना, कार्यालय" <desk@example.org>'
        yield running


@pytest.fixture
def desk(portal, archive, mailbox):
    add_papers(archive)
    return Desk(portal, recipients=[CHIEF, DEPUTY], time="07:30")


def come_due(desk):
    desk.set(next_at=time.time() - 1)
    dispatcher.start_briefings(desk.portal.database)


def test_the_mail_has_the_first_page_and_the_pdf_that_is_kept(desk, mailbox):
    before = desk.preview()
    sent = desk.send().json
    assert (sent["number"], sent["recipients"], sent["stories"]) == (1, [CHIEF, DEPUTY], 3)
    [message], [envelope] = mailbox.messages, mailbox.envelopes
    assert (envelope.mail_from, envelope.rcpt_tos) == ("desk@example.org", [CHIEF, DEPUTY])
    assert message["From"].addresses[0].display_name == "सूचना, कार्यालय"
    assert envelope.content.isascii() and "सुबह" in message["Subject"]
    assert all("मंत्री" in message.get_body([kind]).get_content() for kind in ("plain", "html"))
    [pdf] = message.iter_attachments()
    assert pdf.get_content() == desk.api.get(f"{desk.path}/sent/1").data
    assert [row["permanent_id"] for row in desk.sent(1)] == [row["permanent_id"] for row in before]
    assert (desk.preview(), desk.state()["state"]) == ([], "idle")


def test_several_dispatchers_send_one_briefing_for_all_the_days_missed(desk, mailbox):
    desk.set(next_at=time.time() - 3 * 86400)
    with ThreadPoolExecutor() as pool:
        list(pool.map(dispatcher.start_briefings, [desk.portal.database] * 4))
    desk.portal.work()
    dispatcher.start_briefings(desk.portal.database)
    desk.portal.work()
    assert (len(mailbox.messages), desk.state()["sent"]) == (1, 1)
    assert 0 < desk.state()["next_at"] - time.time() <= 86400


def test_a_failure_is_shown_uses_up_nothing_and_is_tried_again(desk, mailbox):
    mailbox.data_answer = "451 Try later"
    answer = desk.send()
    assert (answer.status_code, answer.json["error"]["code"]) == (502, "mail_failed")
    assert answer.json["error"]["message"] == (
        "No story is used up, and it will be tried again."
        " The mail server did not take the message: 451 Try later"
    )
    state = desk.state()
    assert (state["state"], state["sent"], len(desk.preview())) == ("retrying", 0, 3)
    assert state["error"] == "The mail server did not take the message: 451 Try later"
    assert "451 Try later" in desk.portal.browser("one").get("/briefings").text
    mailbox.data_answer = None
    desk.end_rest()
    desk.portal.work()
    assert (len(mailbox.messages), len(desk.sent(1)), desk.state()["error"]) == (1, 3, None)


@embedded
def test_sending_by_hand_takes_the_place_of_a_retry(desk, mailbox):
    mailbox.refusals = dict.fromkeys([CHIEF, DEPUTY], "550 No relaying")
    assert "550 No relaying" in desk.send().json["error"]["message"]
    mailbox.refusals = {}
    assert [desk.send(number=1).json["number"] for _ in "ab"] == [1, 1]
    desk.end_rest()
    desk.portal.work()
    assert len(mailbox.messages) == 1


@embedded
def test_it_gives_up_after_some_hours_and_keeps_its_stories(desk, mailbox):
    mailbox.data_answer = "451 Try later"
    come_due(desk)
    desk.set(asked_at=time.time() - briefings.GIVE_UP_SECONDS - 1)
    desk.portal.work()
    assert (desk.state()["state"], len(desk.preview())) == ("failed", 3)


@embedded
def test_a_recipient_who_is_put_off_gets_it_later_and_the_others_once(desk, mailbox):
    mailbox.refusals = {DEPUTY: "450 Greylisted"}
    assert desk.send().json["refusals"] == {DEPUTY: "450 Greylisted"}
    mailbox.refusals = {}
    desk.end_rest()
    desk.portal.work()
    assert [one.rcpt_tos for one in mailbox.envelopes] == [[CHIEF], [DEPUTY]]
    [sent] = desk.api.get(f"{desk.path}/sent").json["sent"]
    assert (sent["recipients"], sent["refusals"], desk.state()["state"]) == (
        [CHIEF, DEPUTY],
        {},
        "idle",
    )


@embedded
def test_it_waits_for_pages_but_not_for_ever(desk, mailbox):
    portal = desk.portal
    portal.upload()
    # The page's job stays published, as if a slow worker had it.
    publish(portal.database, lease=600)
    come_due(desk)
    portal.work()
    assert (mailbox.messages, desk.state()["state"]) == ([], "sending")
    desk.set(waits_until=time.time() - 1)
    desk.end_rest()
    portal.work()
    assert desk.api.get(f"{desk.path}/sent/1").headers["Akhbar-Unread-Pages"] == "1"


def test_a_sender_that_outlives_its_lease_leaves_nothing_to_send_again(desk, mailbox):
    def lose_lease():
        desk.end_rest()
        with desk.portal.database.write() as session:
            [job_id] = jobs.overdue(session)
            jobs.expire(session, job_id)

    mailbox.before_answering = lose_lease
    come_due(desk)
    desk.portal.work()
    assert (len(mailbox.messages), desk.state()["sent"], desk.state()["state"]) == (1, 1, "idle")


@embedded
def test_a_sender_whose_job_was_taken_over_sends_nothing(desk, mailbox):
    database, by = desk.portal.database, jobs.Claimant("slow", "slow", -1)
    with database.write() as session:
        briefing = session.get_one(Briefing, desk.id)
        held = briefing_jobs.start_by_hand(session, briefing, None, by)
    with database.write() as session:
        jobs.expire(session, held.job_id)
    with pytest.raises(jobs.LeaseLostError):
        briefings.send(database, held)
    assert mailbox.messages == []
    desk.portal.work()
    assert len(mailbox.messages) == 1


@embedded
def test_a_pdf_that_the_server_has_no_room_for_is_linked(portal, archive, settings):
    add_papers(archive)
    desk = Desk(portal, recipients=[CHIEF])
    size = len(desk.api.get(f"{desk.path}/preview").data)
    with Mailbox().running(data_size_limit=size) as mailbox:
        settings.smtp_url, settings.mail_from = f"smtp://127.0.0.1:{mailbox.port}", "a@example.org"
        settings.public_url = "https://news.example.org"
        desk.send()
    [message] = mailbox.messages
    assert list(message.iter_attachments()) == []
    [link] = [w for w in message.get_body(["plain"]).get_content().split() if "briefing-files" in w]
    path, stranger = link.removeprefix(settings.public_url), portal.browser()
    assert len(pypdfium2.PdfDocument(stranger.get(path).data)) > 1
    assert stranger.get(path[:-1]).status_code == 404


@embedded
@pytest.mark.parametrize(
    "name", ["=?utf-8?q?a=0D=0ABcc:_x@example.org?=", "बहुत लंबा नाम " * 20 + "है"]
)
def test_a_name_stays_text_in_the_subject(portal, mailbox, name):
    Desk(portal, recipients=[CHIEF], name=name).send()
    [message], [envelope] = mailbox.messages, mailbox.envelopes
    assert (name in message["Subject"], message["Bcc"], envelope.rcpt_tos) == (True, None, [CHIEF])


@embedded
def test_without_a_mail_server_it_says_what_to_set(portal, archive):
    archive.add(page(1, story("a", 0, *VISIT)))
    desk = Desk(portal, recipients=[CHIEF])
    assert "AKHBAR_SMTP_URL" in desk.send().json["error"]["message"]
    assert len(desk.preview()) == 1


@embedded
def test_nothing_goes_for_a_disabled_owner_or_a_deleted_briefing(desk, mailbox):
    admin = desk.portal.browser("admin")
    admin.post("/admin/users/disable", name="one")
    come_due(desk)
    desk.portal.work()
    assert "disabled" in desk.admin.post(f"{desk.path}/send").json["error"]["message"]
    admin.post("/admin/users/enable", name="one")
    come_due(desk)
    assert desk.admin.delete(desk.path).status_code == 204
    desk.portal.work()
    with desk.portal.database.read() as session:
        assert session.scalar(select(func.count()).where(Job.stage == "send")) == 0
    assert mailbox.messages == []


@embedded
def test_real_workers_send_a_briefing_whose_time_passed_while_they_were_down(
    desk, mailbox, settings
):
    desk.set(next_at=time.time() - 3600)
    with Site(settings) as site:
        site.start("dispatcher")
        site.start("dispatcher")
        site.start("worker", "--workers", "1")
        until(lambda: desk.state()["sent"] and desk.state()["state"] == "idle")
    assert len(mailbox.messages) == 1
