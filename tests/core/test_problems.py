import json
import pickle

from core.errors import TooLargeError
from core.problems import Problem, from_record, to_record


def test_an_error_from_another_process_is_stored_as_its_code_and_values():
    error = pickle.loads(pickle.dumps(TooLargeError(Problem.TOO_MANY_PAGES, limit=5)))
    record = json.loads(json.dumps(to_record(error.explanation)))
    assert record == {"code": "too_many_pages", "values": {"limit": 5}}
    english = "The file has more than the limit of 5 pages. Split it."
    assert str(from_record(record)) == str(error) == english
