"""The tables of papers and issues, and of each page's place in them."""

from sqlalchemy import ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from store.tables.base import Base, PublicId
from store.tables.documents import Audience


class Paper(Base):
    """A newspaper. The one with the empty name holds the issues whose paper is not known."""

    __tablename__ = "papers"
    id: Mapped[PublicId]
    name: Mapped[str] = mapped_column(unique=True)


class Spelling(Base):
    """Another name of a paper, which an admin has merged into it."""

    __tablename__ = "spellings"
    name: Mapped[str] = mapped_column(primary_key=True)
    paper_id: Mapped[str] = mapped_column(ForeignKey("papers.id", ondelete="CASCADE"))
    # The id that it had as a paper, so that links to it still work.
    former_id: Mapped[str]


class MovedPaper(Base):
    """The id of a paper whose name a user has corrected in their files, so that links to it still work."""

    __tablename__ = "moved_papers"
    id: Mapped[str] = mapped_column(primary_key=True)
    # Whose pages moved, and the widest `Audience` among them. Others are not redirected.
    user_id: Mapped[int] = mapped_column(primary_key=True)
    audience: Mapped[int]
    paper_id: Mapped[str] = mapped_column(ForeignKey("papers.id", ondelete="CASCADE"), index=True)


class Issue(Base):
    """An edition of a paper on one date. What is not known is empty."""

    __tablename__ = "issues"
    __table_args__ = (
        UniqueConstraint(
            "paper_id", "date", "edition", "document_id", "user_id", "name_stem", name="uq_issues"
        ),
    )
    id: Mapped[PublicId]
    paper_id: Mapped[str] = mapped_column(ForeignKey("papers.id"))
    date: Mapped[str]
    edition: Mapped[str]
    # The one file that makes the issue, if nothing joins it to others. Otherwise it is empty.
    document_id: Mapped[str] = mapped_column(default="")
    # For files of an unknown paper that their names join: their owner, and what the names share.
    user_id: Mapped[int] = mapped_column(default=0)
    name_stem: Mapped[str] = mapped_column(default="")
    paper: Mapped[Paper] = relationship(lazy="joined", innerjoin=True)


class MovedIssue(Base):
    """The id of an issue whose pages have gone to another, so that links to it still work."""

    __tablename__ = "moved_issues"
    id: Mapped[str] = mapped_column(primary_key=True)
    issue_id: Mapped[str] = mapped_column(ForeignKey("issues.id", ondelete="CASCADE"), index=True)
    # The name of the paper that it had, to which it returns if a merge is undone.
    title: Mapped[str]


class Placement(Base):
    """Where a page stands in the archive, and so how it is cited. `store.archive.placing` writes it."""

    __tablename__ = "placements"
    __table_args__ = (
        Index(None, "issue_id", "document_id"),
        Index(None, "issue_id", "audience", "user_id"),
        Index(None, "date", "user_id", "document_id"),
        Index(None, "title", "date", "document_id"),
    )
    # No foreign key, whose check would wait for the lock of a document that waits to be placed.
    document_id: Mapped[str] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    # These two are its document's, so that lists of issues need no join to know who sees them.
    user_id: Mapped[int]
    audience: Mapped[int] = mapped_column(default=Audience.PRIVATE)
    # False for an image of one line, or of separate characters.
    is_in_issue: Mapped[bool]
    issue_id: Mapped[str | None] = mapped_column(ForeignKey("issues.id"))
    # The paper's name, after merging.
    title: Mapped[str | None]
    date: Mapped[str | None]
    edition: Mapped[str | None]
    # The page's number in its paper, in ASCII digits or capital Roman numerals.
    label: Mapped[str | None]
    # Where each of those four came from: an `Origin`, or null if nothing tells it.
    title_origin: Mapped[str | None]
    date_origin: Mapped[str | None]
    edition_origin: Mapped[str | None]
    label_origin: Mapped[str | None]
    # What its own file says, before spellings are merged and the day's other files fill the gaps.
    own_title: Mapped[str | None]
    own_edition: Mapped[str | None]
    own_label: Mapped[str | None]
    own_label_origin: Mapped[str | None]
