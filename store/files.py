"""Originals, content-addressed and in chunks, so that none is ever whole in memory."""

import hashlib
import io
from itertools import count
from typing import IO

from sqlalchemy import delete, exists, insert, select
from sqlalchemy.orm import Session

from core.errors import NotFoundError
from store.database import Database, upsert
from store.tables import Chunk, File, StoredDocument

CHUNK = 1 << 20


def digest(file: IO[bytes]) -> str:
    file.seek(0)
    return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]


def put(session: Session, file: IO[bytes], file_id: str) -> None:
    upsert(session, File, "id", id=file_id, size=file.seek(0, io.SEEK_END))
    if session.scalar(select(exists().where(Chunk.file_id == file_id))):
        return
    file.seek(0)
    for number, data in zip(count(), iter(lambda: file.read(CHUNK), b"")):
        session.connection().execute(
            insert(Chunk), {"file_id": file_id, "number": number, "data": data}
        )


def drop_if_unused(session: Session, file_id: str) -> None:
    # The lock waits for an upload of the same content, whose document then counts as a use.
    session.execute(select(File.id).where(File.id == file_id).with_for_update())
    session.execute(
        delete(File).where(File.id == file_id, ~exists().where(StoredDocument.file_id == file_id))
    )


class StoredFile(io.RawIOBase):
    """A seekable original. Each chunk is read in a transaction of its own."""

    def __init__(self, database: Database, file_id: str) -> None:
        self._database, self._id, self._position = database, file_id, 0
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
                        select(Chunk.data).where(Chunk.file_id == self._id, Chunk.number == number)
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
