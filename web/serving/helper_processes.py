"""Have a request answered by another process, which runs its own copy of the application."""

import io
import sys
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import IO, Any
from wsgiref.types import WSGIEnvironment

from flask import Flask
from werkzeug.datastructures import Headers
from werkzeug.wsgi import ClosingIterator, FileWrapper

from core.processes import ProcessPool
from store.database import Database
from store.settings import Settings
from web.app import create_app
from web.serving.lanes import ENDPOINTS
from workers.logs import start_logging

# The application of a helper process.
_app: Flask


@dataclass(frozen=True)
class Answer:
    """A whole HTTP response. A large body is a temporary file that has no name."""

    status: str
    headers: Headers
    body: IO[bytes]


class HelperProcesses:
    """As many processes as the lanes with a time limit can keep busy."""

    def __init__(self, settings: Settings, cookie_key: str) -> None:
        size = sum(lane.places for lane in ENDPOINTS if lane.seconds)
        self._pool = ProcessPool(size, partial(_load_app, settings, cookie_key))

    def answer(
        self, environ: WSGIEnvironment, seconds: float, is_gone: Callable[[], bool]
    ) -> Answer:
        """Return the application's answer, or raise WorkStoppedError."""
        plain: dict[str, Any] = {
            name: value for name, value in environ.items() if isinstance(value, str | bool | tuple)
        }
        plain["wsgi.input"] = environ["wsgi.input"]
        answer = self._pool.run(_answer, plain, seconds=seconds, is_abandoned=is_gone)
        answer.body.seek(0)
        return answer

    def close(self) -> None:
        """End the processes, with whatever they are doing."""
        self._pool.close()


def _load_app(settings: Settings, cookie_key: str) -> None:
    global _app
    start_logging()
    _app = create_app(Database(settings), cookie_key)


def _answer(environ: WSGIEnvironment) -> Answer:
    environ["wsgi.input"].seek(0)
    status, headers = "", Headers()

    def start_response(line: str, fields: list[tuple[str, str]], _: object = None) -> Any:  # noqa: ANN401
        nonlocal status, headers
        status, headers = line, Headers(fields)

    body = _app(environ | {"wsgi.errors": sys.stderr}, start_response)
    if isinstance(body, FileWrapper):
        return Answer(status, headers, body.file)
    with closing(ClosingIterator(body)) as chunks:
        return Answer(status, headers, io.BytesIO(b"".join(chunks)))
