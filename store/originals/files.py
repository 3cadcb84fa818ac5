"""Originals under the hash of their content: in the database in chunks, or in a folder or bucket.

None is ever whole in memory. Each row says where its file is, so an archive can be half moved.
"""

import hashlib
import io
import logging
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import IO

from sqlalchemy import LargeBinary, cast, delete, exists, select, update
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from core.errors import AkhbarError, NotFoundError, UnreadableFileError
from core.problems import Problem
from store.database import Database, Now, insert_into, upsert
from store.originals import ownership, strays
from store.originals.buckets import bucket_at
from store.outages import StorageUnavailableError
from store.pacing import Pacer
from store.tables import Chunk, DamagedFile, File, StoredDocument

log = logging.getLogger(__name__)
CHUNK = 1 << 20
# So many chunks are written or deleted in one transaction, which then holds its locks only briefly.
CHUNKS_A_STEP = 8
# A file that an upload has stopped writing for this long is taken for abandoned.
UPLOAD_SECONDS = 600
# PDFium reads a few bytes of every page before the one that it wants. In a bucket, each such leap
# in a file of more than a few chunks fetches only a block of this size.
BLOCK = 16 << 10
# A block is fetched again after this long, in case its file was damaged and has been mended.
BLOCK_SECONDS = 300
# When a page cannot be decoded, a file of up to this many chunks is read whole, to tell whether
# the storage is to blame.
MOST_CHUNKS_TO_CHECK = 64
# In a backup of the database, this is the location of the files that are outside it.
IN_BACKUP = "backup"


class MissingFileError(AkhbarError):
    """A file is not where the database says, or is not as it was uploaded."""

    code = "unavailable"


def missing_file() -> MissingFileError:
    """Return the error for a file that is not where the database says, or is not whole."""
    return MissingFileError(Problem.SCAN_MISSING)


def digest(file: IO[bytes]) -> str:
    """Return the id of a file's content."""
    file.seek(0)
    return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]


def outside_place(location: str | None) -> str | None:
    """Return the URL of the folder or bucket that a file's location names, if it names one."""
    return None if location == IN_BACKUP else location


def put_ahead(database: Database, file: IO[bytes], file_id: str) -> str | None:
    """Write a file, or mend its stored copy, so that `put` has little left to do.

    Returns the location to give to `put`. A file stays where it is, unless it is lost there.
    """
    target, size = database.settings.files_url, file.seek(0, io.SEEK_END)
    with database.read() as session:
        present = outside_place(session.scalar(select(File.location).filter_by(id=file_id)))
        is_in_database = not present and not missing_chunks(session, file, file_id)
    if present and present != target:
        with suppress(StorageUnavailableError):
            if keep_if_whole(database, file_id, size, present):
                return present
    if target is None or is_in_database:
        write_to_database(database, file, file_id)
        return None
    ownership.require(database, target)
    if not keep_if_whole(database, file_id, size, target):
        bucket_at(target).put(file_id, file)
    return target


def keep_if_whole(database: Database, file_id: str, size: int, location: str) -> bool:
    """Keep the sweep from a copy in a folder or bucket, and return whether that copy is whole."""
    with database.write() as session:
        strays.note_writing(session, file_id, location)
    return bucket_at(location).holds(file_id, size)


def write_to_database(database: Database, file: IO[bytes], file_id: str) -> None:
    """Write the chunks that are damaged, and all but a step of those that are missing."""
    with database.read() as session:
        missing = missing_chunks(session, file, file_id)
    size, pacer = file.seek(0, io.SEEK_END), Pacer(database)
    stored = sorted(set(range(-(-size // CHUNK))) - set(missing))
    damaged = [number for number in stored if not _is_chunk_right(database, file, file_id, number)]
    numbers = damaged + missing[CHUNKS_A_STEP:]
    for start in range(0, len(numbers), CHUNKS_A_STEP):
        with database.write() as session:
            until = Now() + UPLOAD_SECONDS
            upsert(session, File, "id", id=file_id, size=size, unused_after=until)
            write_chunks(session, file, file_id, numbers[start : start + CHUNKS_A_STEP])
        pacer.let_others_write()


def _is_chunk_right(database: Database, file: IO[bytes], file_id: str, number: int) -> bool:
    file.seek(number * CHUNK)
    return _read_chunk(database, file_id, number) == file.read(CHUNK)


def _read_chunk(database: Database, file_id: str, number: int) -> bytes | None:
    with database.read() as session:
        # Damage may have changed the value's type as well, which SQLite allows.
        data = select(cast(Chunk.data, LargeBinary)).where(Chunk.file_id == file_id)
        return session.scalar(data.where(Chunk.number == number))


def put(session: Session, file: IO[bytes], file_id: str, location: str | None = None) -> None:
    """Record a file that `put_ahead` wrote. The caller adds a document in the same transaction."""
    upsert(session, File, "id", id=file_id, size=file.seek(0, io.SEEK_END), unused_after=None)
    if location is None:
        write_chunks(session, file, file_id, missing_chunks(session, file, file_id))
    record_whole_copy(session, session.get_one(File, file_id), location)


def record_whole_copy(session: Session, file: File, location: str | None) -> None:
    """Point a locked row at a copy that is whole. Its copy in another folder or bucket stays."""
    if location:
        strays.forget(session, file.id, location)
    if (former := outside_place(file.location)) and former != location:
        strays.note_left_behind(session, file.id, former)
    file.location = location
    note_whole(session, file.id)


def note_whole(session: Session, file_id: str) -> None:
    """Forget that a file was damaged, with the page offsets that may have been read from it then."""
    if was_damaged(session, file_id):
        session.execute(update(File).filter_by(id=file_id).values(page_offsets=None))
        session.execute(delete(DamagedFile).filter_by(file_id=file_id))


def was_damaged(session: Session, file_id: str) -> bool:
    """Return whether a file has been found missing or damaged, and has not been mended since."""
    return session.get(DamagedFile, file_id) is not None


def missing_chunks(session: Session, file: IO[bytes], file_id: str) -> list[int]:
    """Return the numbers of a file's chunks that the database lacks."""
    stored = set(session.scalars(select(Chunk.number).where(Chunk.file_id == file_id)))
    count = -(-file.seek(0, io.SEEK_END) // CHUNK)
    return [number for number in range(count) if number not in stored]


def write_chunks(session: Session, file: IO[bytes], file_id: str, numbers: Iterable[int]) -> None:
    """Store the chunks with these numbers, in place of any that are there."""
    insert = insert_into(session, Chunk)
    insert = insert.on_conflict_do_update(
        index_elements=["file_id", "number"], set_={"data": insert.excluded.data}
    )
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
        if location := outside_place(file.location):
            strays.note_unwanted(session, file_id, location)
        strays.give_up_left_behind(session, file_id)
        session.delete(file)


def delete_some_chunks(session: Session, file_id: str) -> bool:
    """Delete a few of a file's chunks. Return False if it has none."""
    own = Chunk.file_id == file_id
    numbers = session.scalars(select(Chunk.number).where(own).limit(CHUNKS_A_STEP)).all()
    session.execute(delete(Chunk).where(own, Chunk.number.in_(numbers)))
    return bool(numbers)


@lru_cache(maxsize=1024)
def _block(location: str, file_id: str, start: int, length: int, period: float) -> bytes:
    """Return some bytes of a file, and keep them for a period, as its next page needs them again."""
    data = bucket_at(location).read(file_id, start, length)
    if data is None or len(data) != length:
        raise missing_file()
    return data


class StoredFile(io.RawIOBase):
    """A seekable original. Each chunk is read in a transaction or request of its own.

    Whoever reads it to its end gets a MissingFileError unless its content has the right hash.
    """

    def __init__(self, database: Database, file_id: str) -> None:
        self._database, self.id, self._position = database, file_id, 0
        self._chunks: dict[int, bytes] = {}
        self._leapt_to = 0
        self._hash, self._hashed_chunks = hashlib.sha256(), 0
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
        is_far = outside_place(self._location) and self.size > CHUNKS_A_STEP * CHUNK
        if is_glance and is_far and number not in self._chunks:
            start = self._position - self._position % BLOCK
            # Any trouble shows again, and is dealt with, when the whole chunk is asked for.
            with suppress(MissingFileError, OSError):
                length, period = min(BLOCK, self.size - start), time.monotonic() // BLOCK_SECONDS
                block = _block(self._location, self.id, start, length, period)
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
                self._hash_chunks_in_order()
            except Exception as error:
                self._failure = error
                raise
        return self._chunks[number]

    def _hash_chunks_in_order(self) -> None:
        while data := self._chunks.get(self._hashed_chunks):
            self._hash.update(data)
            self._hashed_chunks += 1
        if self._hashed_chunks * CHUNK >= self.size and self._hash.hexdigest() != self.id:
            raise missing_file()

    def _fetch(self, number: int) -> bytes | None:
        if self._location == IN_BACKUP:
            return None
        length = min(CHUNK, self.size - number * CHUNK)
        if self._location is None:
            data = _read_chunk(self._database, self.id, number)
        else:
            data = bucket_at(self._location).read(self.id, number * CHUNK, length)
        return data if data and len(data) == length else None

    def check(self) -> None:
        """Read what has not been read yet, and raise MissingFileError unless all of it is right."""
        while self._hashed_chunks * CHUNK < self.size:
            self._chunk(self._hashed_chunks)

    def __exit__(self, _: object, error: BaseException | None, *__: object) -> None:
        is_suspect = isinstance(error, UnreadableFileError) and not self._failure
        if is_suspect and self.size <= MOST_CHUNKS_TO_CHECK * CHUNK:
            with suppress(MissingFileError):
                self.check()
        self.close()
        if isinstance(self._failure, MissingFileError):
            self._note_damage()
        if self._failure:
            raise self._failure

    def _note_damage(self) -> None:
        # The file may just have been deleted, and a backup may be reading an older release's tables.
        with suppress(DBAPIError), self._database.write() as session:
            is_news = not was_damaged(session, self.id)
            upsert(session, DamagedFile, "file_id", file_id=self.id)
            if is_news:
                log.warning("The scan with the SHA-256 %s is missing or damaged.", self.id)
