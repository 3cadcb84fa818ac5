"""The job that sends a briefing. Workers do it at the briefing's time, and the portal when a user asks."""

import errno
import io
import os
import secrets
import time
from collections.abc import Callable, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from core.errors import AkhbarError
from core.problems import Problem
from core.translatable import Message
from store.database import Database, Now, has_room
from store.job_queue import jobs
from store.job_queue.jobs import Claim, Claimant
from store.outages import unless_outage
from store.rendering.files import render
from store.rendering.report import Report
from store.reports import briefing_entries, briefing_gaps, briefing_jobs, briefings, sendings
from store.reports.digest_report import briefing_report, public_links
from store.reports.sendings import Delivery
from store.reports.shown import Shown
from store.tables import Briefing, SentBriefing, User
from workers import leases, smtp
from workers.briefing_mail import Letter
from workers.heartbeat import process_name
from workers.smtp import MailError

# While pages are being read, the job looks again this often.
LOOK_SECONDS = 5
# After a failure it rests for half as long as it has been trying, within these limits.
SHORTEST_REST, LONGEST_REST = 5, 600
# By then it is no morning's briefing any more. Its stories stay for the next.
GIVE_UP_SECONDS = 6 * 3600
# The room that a briefing may need in the database.
REPORT_BYTES = 16 << 20


def send_by_hand(
    database: Database, viewer: User, briefing_id: str, number: int | None, shown: Shown | None
) -> int:
    """Send a briefing now, and return its number. If that fails, the workers go on trying.

    If it has already been sent under `number`, it is not sent again.
    """
    name = process_name(os.getpid(), "web")
    with database.write() as session:
        briefing = briefings.get(session, viewer, briefing_id, lock=True)
        if number is not None and number <= briefing.sent:
            return sendings.numbered(session, briefing, number).number
        by = Claimant(name, name, database.settings.lease_seconds)
        held = briefing_jobs.start_by_hand(session, briefing, shown, by)
    try:
        with leases.renewing(database, held):
            failure = send(database, held)
    except jobs.LeaseLostError:
        raise MailError(
            "The briefing was changed or taken over meanwhile. Look at it again."
        ) from None
    except Exception as error:
        leases.record_failure(database, held, error)
        raise
    if failure:
        raise MailError(
            "No story is used up, and it will be tried again. %(reason)s", reason=failure
        )
    return briefing.job_number


def send(database: Database, held: Claim) -> Message | None:
    """Make one attempt at a claimed job. Return why the mail server took nothing, if so."""
    with database.read() as session:
        briefing = briefing_jobs.briefing_of(session, held)
        now = session.scalars(select(Now())).one()
        if briefing.user.disabled:
            raise AkhbarError(Problem.OWNER_DISABLED)
        # A briefing that went but could not be kept would go again and again.
        if not has_room(session, REPORT_BYTES):
            raise OSError(errno.ENOSPC, "There is no room to keep the briefing")
        may_wait = now < briefing.waits_until and briefing.sent < briefing.job_number
        must_wait = may_wait and briefing_gaps.is_being_read(session, briefing)
    if must_wait:
        with database.write() as session:
            jobs.postpone(session, held, None, min(LOOK_SECONDS, briefing.waits_until - now))
        return None
    try:
        if briefing.sent >= briefing.job_number:
            _send_to_deferred(database, held, briefing)
        else:
            _send_next(database, held, briefing)
    except MailError as error:
        with database.write() as session:
            _try_later(session, held, briefing, error.explanation)
        return error.explanation
    return None


def _send_next(database: Database, held: Claim, briefing: Briefing) -> None:
    """Make the briefing of the stories that it has not yet carried, mail it and keep it."""
    if recipients := briefing.recipients.split():
        smtp.sender_of(database.settings)
    with database.read() as session:
        own = briefing_jobs.briefing_of(session, held)
        draft = briefing_entries.gather(session, own, Shown.parse(own.shown))
    report = briefing_report(database, own, draft, public_links(database))
    sent = SentBriefing(
        briefing_id=briefing.id, number=briefing.sent + 1, link_key=secrets.token_urlsafe(24)
    )
    delivery = _mail(database, held, briefing, report, sent, recipients)
    if delivery.refusals and not delivery.recipients:
        raise MailError(Problem.MAIL_NOT_TAKEN, answer=_refused(delivery))
    _commit(database, lambda session: sendings.record(session, draft, report, sent, delivery))
    _end(database, held, briefing, delivery)


def _send_to_deferred(database: Database, held: Claim, briefing: Briefing) -> None:
    """Mail what was last sent to those whom the server asked to try later, if there are any."""
    key = briefing.id, briefing.sent
    with database.read() as session:
        report = sendings.report_of(sent := session.get_one(SentBriefing, key))
    before = sendings.delivery_of(sent)
    wanted = [address for address in before.deferred if address in briefing.recipients.split()]
    latest = _mail(database, held, briefing, report, sent, wanted)
    refusals = {a: why for a, why in before.refusals.items() if a not in latest.recipients}
    whole = Delivery([*before.recipients, *latest.recipients], {**refusals, **latest.refusals})
    _commit(database, lambda session: sendings.amend(session, sent, whole))
    _end(database, held, briefing, latest)


def _mail(
    database: Database,
    held: Claim,
    briefing: Briefing,
    report: Report,
    sent: SentBriefing,
    recipients: Sequence[str],
) -> Delivery:
    """Mail a report to these recipients, unless the job has been taken over."""

    def confirm() -> None:
        with database.write() as session:
            jobs.renew(session, held, database.settings.lease_seconds)
            # An earlier holder of the job, which was only slow, may have sent it meanwhile.
            if briefing_jobs.briefing_of(session, held).sent != briefing.sent:
                raise jobs.LeaseLostError

    if not recipients:
        confirm()
        return Delivery([], {})
    render(report, "pdf", pdf := io.BytesIO())
    name = f"{sent.briefing_id} {sent.number}"
    letter = Letter(database.settings, report, pdf.getvalue(), name, sent.link_key)
    with smtp.connected(database.settings) as server:
        refusals = server.send(letter.message(recipients, server.size_limit), recipients, confirm)
    return Delivery([address for address in recipients if address not in refusals], refusals)


def _commit(database: Database, change: Callable[[Session], None]) -> None:
    """Record that mail has gone. This waits out an outage, as another attempt would mail it again."""
    deadline = time.monotonic() + database.settings.deadline_seconds
    while time.monotonic() < deadline:
        with unless_outage():
            with database.write() as session:
                change(session)
            return
        time.sleep(1)
    raise AkhbarError(Problem.DATABASE_UNAVAILABLE)


def _end(database: Database, held: Claim, briefing: Briefing, delivery: Delivery) -> None:
    """Finish the job, unless the server has put off some recipients."""
    with database.write() as session:
        if delivery.deferred:
            reason = Message(Problem.MAIL_NOT_TAKEN, {"answer": _refused(delivery)})
            _try_later(session, held, briefing, reason)
        else:
            jobs.finish(session, held)


def _try_later(session: Session, held: Claim, briefing: Briefing, reason: Message) -> None:
    tried_for = session.scalars(select(Now())).one() - briefing.asked_at
    if tried_for > GIVE_UP_SECONDS:
        jobs.fail(session, held, reason, may_retry=False)
    else:
        jobs.postpone(session, held, reason, min(LONGEST_REST, max(SHORTEST_REST, tried_for / 2)))


def _refused(delivery: Delivery) -> str:
    address, answer = next(iter(delivery.refusals.items()))
    return f"{address}: {answer}"
