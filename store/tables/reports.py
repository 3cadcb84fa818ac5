"""The tables of saved topics, their digests, and briefings."""

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from store.tables.accounts import User
from store.tables.base import Base, Created, OfDocument, PublicId
from store.tables.jobs import Job


class Topic(Base):
    """A user's saved search."""

    __tablename__ = "topics"
    __table_args__ = (UniqueConstraint("user_id", "name"),)
    id: Mapped[PublicId]
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"))
    name: Mapped[str]
    query: Mapped[str]
    # Other queries that will do as well, one a line.
    spellings: Mapped[str]
    # Its paper, collection and kind, and whether it looks in headlines alone, as a JSON object.
    filters: Mapped[str]
    # How many of its digests have reported something new, and when the last of those was made.
    digests: Mapped[int] = mapped_column(default=0)
    digested_at: Mapped[float | None]


class ReportedStory(Base):
    """A story that is no longer new to a topic, with the number of the digest that reported it."""

    __tablename__ = "topic_stories"
    topic_id: Mapped[str] = mapped_column(
        ForeignKey("topics.id", ondelete="CASCADE"), primary_key=True
    )
    permanent_id: Mapped[str] = mapped_column(primary_key=True)
    digest: Mapped[int]


class DigestDraft(Base):
    """A user's changes to the digest of one search: a `store.reports.digest_edits.Edits` as JSON."""

    __tablename__ = "digest_drafts"
    user_id: Mapped[int] = mapped_column(
        ForeignKey("users.id", ondelete="CASCADE"), primary_key=True
    )
    source: Mapped[str] = mapped_column(primary_key=True)
    edits: Mapped[str]


class KeptDigest(Base):
    """A digest of new stories, as it was when it was made."""

    __tablename__ = "kept_digests"
    user_id: Mapped[int] = mapped_column(
        ForeignKey("users.id", ondelete="CASCADE"), primary_key=True
    )
    # Its topics' ids, and how many digests each had had before it, with spaces between them.
    topics: Mapped[str] = mapped_column(primary_key=True)
    after: Mapped[str] = mapped_column(primary_key=True)
    created_at: Mapped[Created]
    # Packed by `store.rendering.report`.
    report: Mapped[bytes] = mapped_column(deferred=True)


def _briefing_column() -> Mapped[str]:
    return mapped_column(ForeignKey("briefings.id", ondelete="CASCADE"), primary_key=True)


class Briefing(Base):
    """A digest of several topics that is sent at set times."""

    __tablename__ = "briefings"
    __table_args__ = (UniqueConstraint("user_id", "name"),)
    id: Mapped[PublicId]
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"))
    name: Mapped[str]
    language: Mapped[str]
    # E-mail addresses, with spaces between them.
    recipients: Mapped[str] = mapped_column(default="")
    # HH:MM, or null if it is sent only by hand.
    time: Mapped[str | None]
    timezone: Mapped[str]
    # Such as "mon tue".
    weekdays: Mapped[str]
    next_at: Mapped[float | None] = mapped_column(index=True)
    # It takes stories only from documents that were received since then.
    received_from: Mapped[float]
    # How many times it has been sent.
    sent: Mapped[int] = mapped_column(default=0)
    # The latest job that was to send it, the number that it was to send, and when it began.
    job_id: Mapped[int | None] = mapped_column(ForeignKey("jobs.id", ondelete="SET NULL"))
    job_number: Mapped[int] = mapped_column(default=0)
    asked_at: Mapped[float] = mapped_column(default=0)
    # Until then that job waits for pages that are being read.
    waits_until: Mapped[float] = mapped_column(default=0)
    # If the job was started from a preview, what that showed. See `store.reports.shown`.
    shown: Mapped[str | None]
    user: Mapped[User] = relationship()
    job: Mapped[Job | None] = relationship()


class BriefingTopic(Base):
    """A topic's place in a briefing."""

    __tablename__ = "briefing_topics"
    briefing_id: Mapped[str] = _briefing_column()
    topic_id: Mapped[str] = mapped_column(
        ForeignKey("topics.id", ondelete="CASCADE"), primary_key=True
    )
    position: Mapped[int]


class BriefedStory(Base):
    """A story that a briefing has carried, and so never carries again."""

    __tablename__ = "briefing_stories"
    briefing_id: Mapped[str] = _briefing_column()
    permanent_id: Mapped[str] = mapped_column(primary_key=True)


class BriefedPage(Base):
    """A page from which a briefing has already chosen its top stories."""

    __tablename__ = "briefing_pages"
    briefing_id: Mapped[str] = _briefing_column()
    document_id: Mapped[OfDocument] = mapped_column(primary_key=True, index=True)
    number: Mapped[int] = mapped_column(primary_key=True)


class SentBriefing(Base):
    """A briefing as it was sent."""

    __tablename__ = "sent_briefings"
    briefing_id: Mapped[str] = _briefing_column()
    number: Mapped[int] = mapped_column(primary_key=True)
    sent_at: Mapped[Created]
    stories: Mapped[int]
    # The addresses that it went to, with spaces between them.
    recipients: Mapped[str]
    # The mail server's answer for each address that it refused, as a JSON object.
    refusals: Mapped[str]
    # The secret in the link that its e-mail gives to a PDF that is too large to attach.
    link_key: Mapped[str] = mapped_column(unique=True)
    # Packed by `store.rendering.report`.
    report: Mapped[bytes] = mapped_column(deferred=True)
