"""The tables of saved topics and their digests."""

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from store.tables.base import Base, PublicId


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
    # Its paper, collection and kind, as a JSON object.
    filters: Mapped[str]
    # How many of its digests have reported something new, and when the last digest was made.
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
