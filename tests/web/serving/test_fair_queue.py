import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from core.processes import AbandonedError
from tests.support.services import until
from web.serving import fair_queue
from web.serving.fair_queue import BusyError, FairQueue
from web.serving.lanes import Lane
from web.serving.senders import Sender

HERE, THERE = Sender(address="here"), Sender(address="there")


class Queue:
    """Requests that ask for a slot one after another, and note the order in which they get it."""

    def __init__(self, lane, threads):
        self.fair_queue, self.threads, self.served = FairQueue(lane), threads, []
        self.gone = threading.Event()

    def hold(self, sender):
        return self.fair_queue.slot_for(sender, lambda: False)

    def wait(self, sender):
        is_waiting = threading.Event()

        def is_gone():
            is_waiting.set()
            return self.gone.is_set()

        def ask():
            with self.fair_queue.slot_for(sender, is_gone):
                self.served.append(sender)

        asked = self.threads.submit(ask)
        until(lambda: is_waiting.is_set() or asked.done())
        return asked


@pytest.fixture
def queue(monkeypatch):
    monkeypatch.setattr(fair_queue, "POLL_SECONDS", 0.02)
    with ThreadPoolExecutor(10) as threads:
        yield (queue := Queue(Lane(4, 1), threads))
        queue.gone.set()


def test_visitors_and_one_user_leave_slots_for_others(queue):
    with ExitStack() as held:
        for sender in (HERE, Sender(1), Sender(1)):
            held.enter_context(queue.hold(sender))
        waiting = [queue.wait(THERE), queue.wait(Sender(1))]
        queue.wait(Sender(2)).result(30)
        assert queue.served == [Sender(2)]
    assert [one.result(30) for one in waiting] == [None, None]


def test_a_newcomer_goes_before_the_backlog_of_another(queue):
    with queue.hold(HERE):
        waiting = [queue.wait(sender) for sender in (HERE, HERE, THERE)]
    assert [one.result(30) for one in waiting] == [None] * 3
    assert queue.served == [THERE, HERE, HERE]


def test_a_request_whose_client_has_gone_gives_up_its_turn(queue):
    with queue.hold(HERE):
        waiting = queue.wait(THERE)
        queue.gone.set()
        assert isinstance(waiting.exception(30), AbandonedError)
    with queue.hold(HERE):
        assert queue.served == []


def test_too_many_waiting_requests_are_refused_at_once(queue):
    queue.fair_queue = FairQueue(Lane(4, 1, max_waiting=1))
    with queue.hold(HERE):
        asked = [queue.wait(one) for one in (HERE, HERE, THERE, Sender(address="far"), Sender(1))]
        refused = [n for n, one in enumerate(asked) if one.done() and one.exception()]
        assert refused == [1, 3]
        assert isinstance(asked[1].exception(), BusyError)
