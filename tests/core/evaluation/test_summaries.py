import json
import lzma
from itertools import islice

import pytest

from core.evaluation import summaries
from tests.support import needs


def test_an_extract_is_scored_at_its_own_length_without_the_dateline():
    record = {"kind": "extractive", "text": "नई दिल्ली। नदी बढ़ी। पुल टूटा। राहत पहुंची।"}
    scores = summaries.score_summary(record, "नदी बढ़ी। राहत पहुंची।", summaries.lead)
    assert scores == {"precision": 0.5}


@pytest.mark.parametrize("name", ["hi-ilsum", "hi-usc", "bn-bnlpc"])
def test_summary_scores_agree_with_the_shared_scorer(name):
    theirs = needs.shared_tool("score_summaries")
    with lzma.open(needs.shared(f"data/summaries/{name}-test.jsonl.xz")) as lines:
        for record in map(json.loads, islice(lines, 8)):
            reference = record["summaries"][0]
            ours = summaries.score_summary(record, reference, summaries.lead)
            assert ours == theirs.score_one(record, reference, theirs.lead)
