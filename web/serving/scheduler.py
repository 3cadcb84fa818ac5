"""Give each request a slot in its lane, and have it answered here or by a helper process."""

import logging
import threading
from collections.abc import Callable, Iterable
from functools import partial
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, request
from werkzeug import Request
from werkzeug.wsgi import wrap_file

from core.errors import AkhbarError
from core.processes import AbandonedError, CrashedError, OutOfTimeError
from web.serving.fair_queue import BusyError, FairQueue
from web.serving.helper_processes import Answer, HelperProcesses
from web.serving.lanes import ENDPOINTS, Lane, lane_of
from web.serving.public_cache import PublicCache
from web.serving.senders import Sender, user_id_of
from web.serving.unsent import UnsentAnswers

log = logging.getLogger(__name__)
# The most threads that work outside the lanes at once, to identify a sender or write a refusal.
THREADS_OUTSIDE_LANES = 2
_REFUSAL = "akhbar.refusal"


class TooSlowError(AkhbarError):
    code = "too_slow"


class HelperCrashedError(AkhbarError):
    code = "crashed"


class Scheduler:
    """The WSGI application that waitress runs. It wraps the Flask application."""

    def __init__(self, app: Flask, helpers: HelperProcesses) -> None:
        self._app, self._helpers, self._cache = app, helpers, PublicCache()
        self._queues = {lane: FairQueue(lane) for lane in ENDPOINTS}
        self._unsent = {lane: UnsentAnswers() for lane in ENDPOINTS}
        self._outside_lanes = threading.Semaphore(THREADS_OUTSIDE_LANES)
        # A refusal is raised after the login check, which the error page's menu needs, and before
        # any body is read.
        app.before_request_funcs[None].insert(1, _raise_refusal)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        arriving = Request(environ, populate_request=False, shallow=True)
        lane, is_gone = lane_of(self._app, arriving), environ["waitress.client_disconnected"]
        sender = self._sender_of(arriving, lane)
        seconds = lane.visitor_seconds if sender.is_visitor else lane.seconds
        try:
            with self._queues[lane].slot_for(sender, is_gone):
                if seconds is None:
                    return self._app(environ, start_response)
                self._unsent[lane].require_room(sender)
                must_stop = is_gone if lane.stops_if_client_leaves else lambda: False
                ask = partial(self._ask_helper, sender, seconds, must_stop)
                answer = self._cache.answer(environ, ask)
                self._unsent[lane].add(sender, answer.body)
        except AbandonedError:
            start_response("503 Service Unavailable", [("Content-Length", "0")])
            return []
        except (BusyError, TooSlowError, HelperCrashedError, OSError) as error:
            # The application writes the refusal, so that it is in the sender's language and format.
            with self._outside_lanes:
                return self._app(environ | {_REFUSAL: error}, start_response)
        start_response(answer.status, answer.headers.to_wsgi_list())
        return wrap_file(environ, answer.body)

    def _sender_of(self, arriving: Request, lane: Lane) -> Sender:
        headers, user_id = arriving.headers, None
        # A lane that treats all senders alike must not wait for the database to tell them apart.
        if lane.visitor_slots < lane.slots:
            with self._outside_lanes:
                user_id = user_id_of(self._app, headers.get("Authorization"), headers.get("Cookie"))
        return Sender(address=arriving.remote_addr) if user_id is None else Sender(user_id)

    def _ask_helper(
        self, sender: Sender, seconds: float, is_gone: Callable[[], bool], environ: WSGIEnvironment
    ) -> Answer:
        try:
            return self._helpers.answer(environ, sender, seconds, is_gone)
        except OutOfTimeError as error:
            log.warning("%r was stopped after %s seconds", environ["PATH_INFO"], seconds)
            raise TooSlowError(
                "This was stopped after %(seconds)s seconds. Ask for fewer words, stories or pages"
                " at a time.",
                seconds=seconds,
            ) from error
        except CrashedError as error:
            log.error("the process that was answering %r ended", environ["PATH_INFO"])
            raise HelperCrashedError(
                "Making this crashed, or took more memory than the server has."
            ) from error


def _raise_refusal() -> None:
    if error := request.environ.get(_REFUSAL):
        raise error
