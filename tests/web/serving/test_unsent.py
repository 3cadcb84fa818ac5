import io

import pytest

from web.serving import unsent
from web.serving.fair_queue import BusyError
from web.serving.senders import Sender


def test_visitors_get_no_more_answers_until_they_have_taken_their_earlier_ones(monkeypatch):
    monkeypatch.setattr(unsent, "MAX_BYTES", 10)
    monkeypatch.setattr(unsent, "MAX_VISITORS_BYTES", 15)
    answers, here, there = unsent.UnsentAnswers(), Sender(address="a"), Sender(address="b")
    answers.add(here, body := io.BytesIO(bytes(10)))
    with pytest.raises(BusyError):
        answers.require_room(here)
    answers.require_room(there)
    answers.add(there, io.BytesIO(bytes(5)))
    with pytest.raises(BusyError):
        answers.require_room(there)
    answers.require_room(Sender(1))
    body.close()
    answers.require_room(here)
