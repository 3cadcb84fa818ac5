"""Originals, content-addressed and in chunks, so that none is ever whole in memory."""

import hashlib
import io
import time
from collections.abc import Iterable
from typing import IO

from sqlalchemy import delete, exists, select, update
from sqlalchemy.orm import Session

from core.errors import NotFoundError
from store.database import Database, Now, insert_into, upsert
from store.tables import Chunk, File, StoredDocument

CHUNK = 1 << 20
# So many chunks are written or deleted in one transaction, which then holds its locks only briefly.
CHUNKS_A_STEP = 8
# A file that an upload has stopped writing for this long is taken for abandoned.
UPLOAD_SECONDS = 600
# SQLite lets a waiting writer in only if the lock is free when it next looks, every 0.1 s.
PAUSE_SECONDS, WORK_SECONDS = 0.12, 0.4


def digest(file: IO[bytes]) -> str:
    """Return the id of a file's content."""
    file.seek(0)
    return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]


def put_ahead(database: Database, file: IO[bytes], file_id: str) -> None:
    """Write most of a large file in short transactions, so that `put` has little left to do."""
    with database.read() as session:
        missing = _missing_chunks(session, file, file_id)
    paused = time.monotonic()
    for start in range(CHUNKS_A_STEP, len(missing), CHUNKS_A_STEP):
        with database.write() as session:
            size, until = file.seek(0, io.SEEK_END), Now() + UPLOAD_SECONDS
            upsert(session, File, "id", id=file_id, size=size, unused_after=until)
            _write_chunks(session, file, file_id, missing[start : start + CHUNKS_A_STEP])
        if database.is_sqlite and time.monotonic() > paused + WORK_SECONDS:
            time.sleep(PAUSE_SECONDS)
            paused = time.monotonic()


def put(session: Session, file: IO[bytes], file_id: str) -> None:
    """Make sure that the whole file is stored. The caller adds a document in the same transaction."""
    upsert(session, File, "id", id=file_id, size=file.seek(0, io.SEEK_END), unused_after=None)
    _write_chunks(session, file, file_id, _missing_chunks(session, file, file_id))


def _missing_chunks(session: Session, file: IO[bytes], file_id: str) -> list[int]:
    stored = set(session.scalars(select(Chunk.number).where(Chunk.file_id == file_id)))
    count = -(-file.seek(0, io.SEEK_END) // CHUNK)
    return [number for number in range(count) if number not in stored]


def _write_chunks(session: Session, file: IO[bytes], file_id: str, numbers: Iterable[int]) -> None:
    insert = insert_into(session, Chunk).on_conflict_do_nothing()
    for number in numbers:
        file.seek(number * CHUNK)
        chunk = {"file_id": file_id, "number": number, "data": file.read(CHUNK)}
        session.connection().execute(insert, chunk)


def release(session: Session, file_id: str) -> None:
    """Have a file removed, unless some document still uses it."""
    session.execute(update(File).where(File.id == file_id).values(unused_after=0))


def next_unused(session: Session) -> str | None:
    """Return the id of a file that was released or abandoned, if there is one."""
    now = session.scalar(select(Now()))
    return session.scalar(select(File.id).where(File.unused_after < now).limit(1))


def remove_some(session: Session, file_id: str) -> None:
    """Delete a few chunks of a file that `next_unused` named, and the file with the last of them."""
    # The lock waits for an upload of the same content, whose document then counts as a use.
    unused = select(File).where(File.id == file_id, File.unused_after < Now())
    if (file := session.scalar(unused.with_for_update())) is None:
        return
    own = Chunk.file_id == file_id
    if session.scalar(select(exists().where(StoredDocument.file_id == file_id))):
        file.unused_after = None
    elif numbers := session.scalars(select(Chunk.number).where(own).limit(CHUNKS_A_STEP)).all():
        session.execute(delete(Chunk).where(own, Chunk.number.in_(numbers)))
    else:
        session.delete(file)


class StoredFile(io.RawIOBase):
    """A seekable original. Each chunk is read in a transaction of its own."""

    def __init__(self, database: Database, file_id: str) -> None:
        self._database, self.id, self._position = database, file_id, 0
        self._chunks: dict[int, bytes] = {}
        # PDFium swallows an exception in a read, and would blame the file or draw a blank.
        self._failure: Exception | None = None
        with database.read() as session:
            size = session.scalar(select(File.size).where(File.id == file_id))
        if size is None:
            raise NotFoundError("The document has been deleted.")
        self.size = size

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, self.size)[whence])
        return self._position

    def readinto(self, buffer: "memoryview") -> int:  # type: ignore[override]
        target, filled = memoryview(buffer).cast("B"), 0
        while filled < len(target) and self._position < self.size:
            number, offset = divmod(self._position, CHUNK)
            part = memoryview(self._chunk(number))[offset : offset + len(target) - filled]
            target[filled : filled + len(part)] = part
            filled, self._position = filled + len(part), self._position + len(part)
        return filled

    def _chunk(self, number: int) -> bytes:
        if number not in self._chunks:
            if len(self._chunks) > 4:
                del self._chunks[next(iter(self._chunks))]
            try:
                with self._database.read() as session:
                    found = session.scalars(
                        select(Chunk.data).where(Chunk.file_id == self.id, Chunk.number == number)
                    )
                    self._chunks[number] = found.one()
            except Exception as error:
                self._failure = error
                raise
        return self._chunks[number]

    def __exit__(self, *_: object) -> None:
        self.close()
        if self._failure:
            raise self._failure
