"""Keep the latest public downloads, so that each is made once however many visitors want it.

Each request still goes to the application, with the copy's ETag, and the copy is sent only if the
answer is 304. A download that has since been changed, made private or deleted is thus never sent.
"""

import io
import os
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from typing import IO, cast
from wsgiref.types import WSGIEnvironment

from werkzeug.http import parse_cache_control_header

from web.serving.helper_processes import Answer

MAX_BYTES, MAX_ANSWERS = 256 << 20, 64
# The cache is emptied this often, so that nothing of a deleted document stays in it for long.
KEEP_SECONDS = 3600


class PublicCache:
    """A cache, by address, of the answers that are marked public and have an ETag."""

    def __init__(self) -> None:
        # The answer that was used last comes last.
        self._answers: dict[str, Answer] = {}
        self._lock = threading.Lock()
        threading.Thread(target=self._empty_regularly, daemon=True).start()

    def answer(self, environ: WSGIEnvironment, ask: Callable[[WSGIEnvironment], Answer]) -> Answer:
        """Return what `ask` answers to a request, or the kept copy if `ask` says that it is current."""
        if environ["REQUEST_METHOD"] != "GET" or "HTTP_IF_NONE_MATCH" in environ:
            return ask(environ)
        address = f"{environ['PATH_INFO']}?{environ['QUERY_STRING']}"
        kept = self._answers.get(address)
        answer = ask(environ | {"HTTP_IF_NONE_MATCH": kept.headers["ETag"]} if kept else environ)
        if kept and answer.status.startswith("304"):
            answer = kept
        elif not _may_be_kept(answer):
            return answer
        self._keep(address, answer)
        return replace(answer, body=_separate_reader(answer.body))

    def _keep(self, address: str, answer: Answer) -> None:
        with self._lock:
            answers = self._answers
            answers.pop(address, None)
            answers[address] = answer
            while len(answers) > MAX_ANSWERS or sum(map(_size, answers.values())) > MAX_BYTES:
                del answers[next(iter(answers))]

    def _empty_regularly(self) -> None:
        while True:
            time.sleep(KEEP_SECONDS)
            with self._lock:
                self._answers.clear()


def _size(answer: Answer) -> int:
    return int(answer.headers["Content-Length"])


def _may_be_kept(answer: Answer) -> bool:
    return (
        answer.status.startswith("200")
        and "public" in parse_cache_control_header(answer.headers.get("Cache-Control"))
        and "ETag" in answer.headers
        and "Set-Cookie" not in answer.headers
        and _size(answer) <= MAX_BYTES
    )


def _separate_reader(body: IO[bytes]) -> IO[bytes]:
    if isinstance(body, io.BytesIO):
        return io.BytesIO(body.getvalue())
    return cast(IO[bytes], _SharedFileReader(body))


class _SharedFileReader(io.RawIOBase):
    """Reads a file from a position of its own. The file is closed when nothing refers to it."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._position = file, 0

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, os.fstat(self._file.fileno()).st_size)[whence]
        return self._position

    def read(self, size: int = -1) -> bytes:
        wanted = size if size >= 0 else os.fstat(self._file.fileno()).st_size
        data = os.pread(self._file.fileno(), wanted, self._position)
        self._position += len(data)
        return data
