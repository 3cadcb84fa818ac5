import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.scoring import score_folder, true_texts
from core.evaluation import text
from tests.support import needs

TEXTS = st.text("कि्षुड़ज़ः:।|“'–,१2aB \n\u200d", max_size=30)


def test_errors_are_counted_in_characters_and_in_words():
    scores = text.score_text("राम घर गया", "राम धर गया")
    assert scores.percentages() == {"cer": 10.0, "wer": 33.33}


def test_differences_that_print_does_not_show_are_no_errors():
    assert text.character_errors("“दुःख”, अतः – वह।", '"दु:ख\u200d" ,अत: -\nवह |') == 0


def test_missed_words_take_no_account_of_order():
    scores = text.score_missed_words("कुल 11 जिले, 12 गांव", "गांव 12 जिले कुल")
    assert scores.percentages() == {"words_missed": 20.0, "numbers_missed": 50.0}


@given(TEXTS, TEXTS)
def test_distances_agree_with_the_shared_scorer(truth, read):
    theirs = needs.shared_tool("score")
    folded = theirs.fold(truth), theirs.fold(read)
    assert text.normalize(truth) == folded[0]
    assert text.character_errors(truth, read) == theirs.distance(*folded)
    assert text.passage_errors(truth, read) == theirs.distance(*folded, "HW")


def misread(truth, rng):
    rate = rng.choice([0, 0.02, 0.15, 0.4])
    return "".join(rng.choice(["", "क", " ", c + "1"]) if rng.random() < rate else c for c in truth)


@pytest.mark.parametrize("name", ["clippings", "pages"])
def test_newspaper_scores_agree_with_the_shared_scorer(name, tmp_path):
    labels, rng = needs.shared(f"data/newspapers/{name}"), random.Random(1)
    for path in sorted(labels.glob("*.json"))[1:]:
        articles = []
        for n, story in enumerate(json.loads(path.read_bytes())["articles"]):
            body = story.get("body") or " ".join([story["starts"], *story["joins"], story["ends"]])
            filler = " शब्द" * max(0, story.get("words", 0) - len(body.split()))
            body = misread(body[:100] + filler + body[100:], rng)
            headline = misread(story["headline"], rng)
            articles.append({"id": str(n), "page": 1, "headline": headline, "text": body})
        page = {"text": "\n".join(f"{a['headline']}\n{a['text']}" for a in articles)}
        (tmp_path / path.name).write_text(json.dumps({"articles": articles, "pages": [page]}))
    assert score_folder(labels, tmp_path) == needs.shared_tool("score").score(labels, tmp_path)


@pytest.mark.parametrize("name", ["hi-news-lines-test.zip", "bho-letterpress"])
def test_plain_text_scores_agree_with_the_shared_scorer(name, tmp_path):
    labels, rng = needs.shared(f"data/print/{name}"), random.Random(1)
    for stem, truth in list(true_texts(labels).items())[1:]:
        (tmp_path / f"{stem}.txt").write_text(misread(truth, rng))
    assert score_folder(labels, tmp_path) == needs.shared_tool("score").score(labels, tmp_path)
