"""Stored corrections mean today what they meant to release 0.1.0, whose results the file holds."""

import json
from pathlib import Path

import pytest

from core.review.corrections import corrected, parse
from tests.support.layouts import outline, two_stories

CASES = Path(__file__).with_name("replayed_by_0.1.0.jsonl").read_text("utf-8").splitlines()


@pytest.mark.parametrize("number", range(len(CASES)))
def test_corrections_of_the_first_release_replay_as_they_did(number):
    case = json.loads(CASES[number])
    read = corrected(two_stories(), [parse(json.dumps(one)) for one in case["corrections"]])
    retyped = (word for word in read.page.words if word.corrected)
    assert case["result"] == {
        "order": " ".join(block.id for block in read.page.blocks),
        "articles": [
            [a.id, blocks, a.headline, a.text, list(a.extras), list(map(list, a.choices))]
            for a, blocks in zip(read.articles, outline(read), strict=True)
        ],
        "words": " ".join(f"{word.id}={word.text}@{word.box.left}" for word in retyped),
    }
