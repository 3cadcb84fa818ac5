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
from web.serving.senders import Sender
from workers.logs import start_logging

# On a busy core, a visitor's work then gets a third as much time as a user's or a worker's.
VISITORS_NICENESS = 5
# The application of a helper process.
_app: Flask


@dataclass(frozen=True)
class Answer:
    """A whole HTTP response. A large body is a temporary file that has no name."""

    status: str
    headers: Headers
    body: IO[bytes]


class HelperProcesses:
    """Two pools of processes, for users and for visitors, with a process for each slot."""

    def __init__(self, settings: Settings, cookie_key: str) -> None:
        lanes = [lane for lane in ENDPOINTS if lane.seconds]
        load = partial(_load_app, settings, cookie_key)
        self._users = ProcessPool(sum(lane.slots for lane in lanes), load)
        self._visitors = ProcessPool(
            sum(lane.visitor_slots for lane in lanes), load, VISITORS_NICENESS
        )

    def start(self) -> None:
        """Start one helper now, so that the first user does not wait for it."""
        self._users.start_process()

    def answer(
        self, environ: WSGIEnvironment, sender: Sender, seconds: float, is_gone: Callable[[], bool]
    ) -> Answer:
        """Return the application's answer, or raise WorkStoppedError."""
        plain: dict[str, Any] = {
            name: value for name, value in environ.items() if isinstance(value, str | bool | tuple)
        }
        plain["wsgi.input"] = environ["wsgi.input"]
        pool = self._visitors if sender.is_visitor else self._users
        answer = pool.run(_answer, plain, seconds=seconds, is_abandoned=is_gone)
        answer.body.seek(0)
        return answer

    def close(self) -> None:
        """End the processes, with whatever they are doing."""
        self._users.close()
        self._visitors.close()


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
