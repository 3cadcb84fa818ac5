"""Converted corrections mean what they meant to release 0.1.0, whose results the file holds."""

import json
from pathlib import Path

import pytest

from core.review.corrections import derive_page, parse
from migrations.old_corrections import converted
from tests.support.layouts import outline, two_stories

CASES = Path(__file__).with_name("replayed_by_0.1.0.jsonl").read_text("utf-8").splitlines()


@pytest.mark.parametrize("number", range(len(CASES)))
def test_corrections_of_the_first_release_replay_as_they_did(number):
    case = json.loads(CASES[number])
    stored = [(json.dumps(one), time, None) for time, one in enumerate(case["corrections"])]
    read = derive_page(two_stories(), map(parse, converted(two_stories(), stored)))
    retyped = (word for word in read.page.words if word.corrected)
    assert case["result"] == {
        "order": " ".join(block.id for block in read.page.blocks),
        "articles": [
            [a.id, blocks, a.headline, a.text, list(a.extras), list(map(list, a.choices))]
            for a, blocks in zip(read.articles, outline(read), strict=True)
        ],
        "words": " ".join(f"{word.id}={word.text}@{word.box.left}" for word in retyped),
    }


def test_a_correction_that_was_undone_leaves_no_trace_in_those_after_it():
    merge = json.dumps({"kind": "merge", "article": "p1a1", "other": "p1a2"})
    split = json.dumps({"kind": "split", "line": "right1"})
    absent = json.dumps({"kind": "split", "line": "absent"})
    *_, last = converted(two_stories(), [(absent, 0, 1), (merge, 2, 3), (split, 4, None)])
    assert [last] == list(converted(two_stories(), [(split, 4, None)]))
