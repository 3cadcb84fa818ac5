"""The tables that say where each scan is kept."""

from sqlalchemy import BigInteger, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from store.tables.base import Base


class File(Base):
    __tablename__ = "files"
    # The SHA-256 of the content.
    id: Mapped[str] = mapped_column(primary_key=True)
    size: Mapped[int] = mapped_column(BigInteger)
    # Set while no document may refer to the file. After that time it is removed if none does.
    unused_after: Mapped[float | None] = mapped_column(index=True)
    # Of a TIFF with several pages: where each page's directory starts, as 8-byte numbers.
    page_offsets: Mapped[bytes | None] = mapped_column(deferred=True)
    # The URL of the folder or bucket that holds it, or null if it is in `chunks`.
    location: Mapped[str | None]


class StrayCopy(Base):
    """A copy of a scan that a broken upload, a deletion or a move may have left in a folder or bucket."""

    __tablename__ = "stray_copies"
    file_id: Mapped[str] = mapped_column(primary_key=True)
    location: Mapped[str] = mapped_column(primary_key=True)
    # Null for a copy that a move has left behind, which stays until someone empties that place.
    unused_after: Mapped[float | None] = mapped_column(index=True)


class UsedTrash(Base):
    """A folder or bucket into whose trash this archive has put scans, and when it last did."""

    __tablename__ = "used_trash"
    location: Mapped[str] = mapped_column(primary_key=True)
    used_at: Mapped[float]


class DamagedFile(Base):
    """A file that was missing or damaged when it was last read."""

    __tablename__ = "damaged_files"
    file_id: Mapped[str] = mapped_column(
        ForeignKey("files.id", ondelete="CASCADE"), primary_key=True
    )


class Chunk(Base):
    __tablename__ = "chunks"
    file_id: Mapped[str] = mapped_column(
        ForeignKey("files.id", ondelete="CASCADE"), primary_key=True
    )
    number: Mapped[int] = mapped_column(primary_key=True)
    data: Mapped[bytes]
