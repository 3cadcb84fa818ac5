"""Originals under the hash of their content: in the database in chunks, or in a folder or bucket.

None is ever whole in memory. Each row says where its file is, so an archive can be half moved.
"""

import hashlib
import io
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import IO

from sqlalchemy import delete, exists, select, update
from sqlalchemy.orm import Session

from core.errors import NotFoundError
from store.database import Database, Now, insert_into, upsert
from store.originals import ownership, strays
from store.originals.buckets import MissingFileError, bucket_at, holds
from store.pacing import Pacer
from store.tables import Chunk, File, StoredDocument

CHUNK = 1 << 20
# So many chunks are written or deleted in one transaction, which then holds its locks only briefly.
CHUNKS_A_STEP = 8
# A file that an upload has stopped writing for this long is taken for abandoned.
UPLOAD_SECONDS = 600
# PDFium reads a few bytes of every page before the one that it wants. In a bucket, each such leap
# in a file of more than a few chunks fetches only a block of this size.
BLOCK = 16 << 10
# In a backup of the database, this is the location of the files that are outside it.
IN_BACKUP = "backup"


def missing_file() -> MissingFileError:
    """Return the error for a file that is not where the database says, or is not whole."""
    return MissingFileError(
        "The scan is missing or damaged in its storage. Restore it with `akhbar restore`, or upload"
        " the file again."
    )


def digest(file: IO[bytes]) -> str:
    """Return the id of a file's content."""
    file.seek(0)
    return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]


def put_ahead(database: Database, file: IO[bytes], file_id: str) -> None:
    """Write most of a large file in short transactions, so that `put` has little left to do."""
    with database.read() as session:
        stored = session.get(File, file_id)
        missing = missing_chunks(session, file, file_id)
    if location := _location_for(stored, missing, database.settings.files_url):
        with database.read() as session:
            ownership.require(session, location)
        # Sending a file again is how a damaged scan is mended.
        if not holds(bucket_at(location), file_id, file.seek(0, io.SEEK_END)):
            with database.write() as session:
                strays.note_writing(session, file_id, location)
            bucket_at(location).put(file_id, file)
        return
    pacer = Pacer(database)
    for start in range(CHUNKS_A_STEP, len(missing), CHUNKS_A_STEP):
        with database.write() as session:
            size, until = file.seek(0, io.SEEK_END), Now() + UPLOAD_SECONDS
            upsert(session, File, "id", id=file_id, size=size, unused_after=until)
            write_chunks(session, file, file_id, missing[start : start + CHUNKS_A_STEP])
        pacer.let_others_write()


def put(session: Session, file: IO[bytes], file_id: str, files_url: str | None = None) -> None:
    """Make sure that the whole file is stored. The caller adds a document in the same transaction."""
    size = file.seek(0, io.SEEK_END)
    upsert(session, File, "id", id=file_id, size=size, unused_after=None)
    stored, missing = session.get_one(File, file_id), missing_chunks(session, file, file_id)
    stored.location = _location_for(stored, missing, files_url)
    if stored.location is None:
        write_chunks(session, file, file_id, missing)
        return
    strays.forget(session, file_id, stored.location)
    # With both rows locked no sweep can start, but one may have ended since `put_ahead`.
    if bucket_at(stored.location).size(file_id) != size:
        bucket_at(stored.location).put(file_id, file)


def _location_for(stored: File | None, missing: list[int], files_url: str | None) -> str | None:
    """Return where a file belongs: where it is already, or else where new files go."""
    if stored and stored.location and stored.location != IN_BACKUP:
        return stored.location
    return files_url if missing else None


def missing_chunks(session: Session, file: IO[bytes], file_id: str) -> list[int]:
    """Return the numbers of a file's chunks that the database lacks."""
    stored = set(session.scalars(select(Chunk.number).where(Chunk.file_id == file_id)))
    count = -(-file.seek(0, io.SEEK_END) // CHUNK)
    return [number for number in range(count) if number not in stored]


def write_chunks(session: Session, file: IO[bytes], file_id: str, numbers: Iterable[int]) -> None:
    """Store the chunks with these numbers."""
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
    if session.scalar(select(exists().where(StoredDocument.file_id == file_id))):
        file.unused_after = None
    elif not delete_some_chunks(session, file_id):
        if file.location and file.location != IN_BACKUP:
            strays.note_unwanted(session, file_id, file.location)
        session.delete(file)


def delete_some_chunks(session: Session, file_id: str) -> bool:
    """Delete a few of a file's chunks. Return False if it has none."""
    own = Chunk.file_id == file_id
    numbers = session.scalars(select(Chunk.number).where(own).limit(CHUNKS_A_STEP)).all()
    session.execute(delete(Chunk).where(own, Chunk.number.in_(numbers)))
    return bool(numbers)


@lru_cache(maxsize=1024)
def _block(location: str, file_id: str, start: int, length: int) -> bytes:
    """Return some bytes of a file, which never change. Reading its next page needs them again."""
    data = bucket_at(location).read(file_id, start, length)
    if data is None or len(data) != length:
        raise missing_file()
    return data


class StoredFile(io.RawIOBase):
    """A seekable original. Each chunk is read in a transaction or request of its own."""

    def __init__(self, database: Database, file_id: str) -> None:
        self._database, self.id, self._position = database, file_id, 0
        self._chunks: dict[int, bytes] = {}
        self._leapt_to = 0
        # PDFium swallows an exception in a read, and would blame the file or draw a blank.
        self._failure: Exception | None = None
        self._look_up()

    def _look_up(self) -> None:
        with self._database.read() as session:
            found = session.execute(select(File.size, File.location).filter_by(id=self.id)).first()
        if found is None:
            raise NotFoundError("The document has been deleted.")
        self.size: int = found.size
        self._location: str | None = found.location

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = max(0, offset + (0, self._position, self.size)[whence])
        if abs(position - self._position) > BLOCK:
            self._leapt_to = position
        self._position = position
        return self._position

    def readinto(self, buffer: "memoryview") -> int:  # type: ignore[override]
        target, filled = memoryview(buffer).cast("B"), 0
        while filled < len(target) and self._position < self.size:
            part = self._from_here(len(target) - filled)
            target[filled : filled + len(part)] = part
            filled, self._position = filled + len(part), self._position + len(part)
        return filled

    def _from_here(self, wanted: int) -> memoryview:
        """Return at least one byte from the present position, and at most `wanted`."""
        number, offset = divmod(self._position, CHUNK)
        is_glance = 0 < self._position + wanted - self._leapt_to <= BLOCK
        is_far = (
            self._location and self._location != IN_BACKUP and self.size > CHUNKS_A_STEP * CHUNK
        )
        if is_glance and is_far and number not in self._chunks:
            start = self._position - self._position % BLOCK
            # Any trouble shows again, and is dealt with, when the whole chunk is asked for.
            with suppress(MissingFileError, OSError):
                block = _block(self._location, self.id, start, min(BLOCK, self.size - start))
                return memoryview(block)[self._position - start :][:wanted]
        return memoryview(self._chunk(number))[offset : offset + wanted]

    def _chunk(self, number: int) -> bytes:
        if number not in self._chunks:
            if len(self._chunks) > 4:
                del self._chunks[next(iter(self._chunks))]
            try:
                if (data := self._fetch(number)) is None:
                    # The file may have been moved since it was opened.
                    self._look_up()
                    data = self._fetch(number)
                if data is None:
                    raise missing_file()
                self._chunks[number] = data
            except Exception as error:
                self._failure = error
                raise
        return self._chunks[number]

    def _fetch(self, number: int) -> bytes | None:
        if self._location is None:
            with self._database.read() as session:
                return session.scalar(select(Chunk.data).filter_by(file_id=self.id, number=number))
        if self._location == IN_BACKUP:
            return None
        length = min(CHUNK, self.size - number * CHUNK)
        data = bucket_at(self._location).read(self.id, number * CHUNK, length)
        return data if data and len(data) == length else None

    def __exit__(self, *_: object) -> None:
        self.close()
        if self._failure:
            raise self._failure
