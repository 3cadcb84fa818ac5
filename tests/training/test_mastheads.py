import random

import numpy as np
import pytest

from core.furniture.ranker import Candidate, Rankers, shipped_rankers
from tests.support.needs import shared
from training.mastheads.directions import directions
from training.mastheads.examples import Example
from training.mastheads.fit import fit_ranker
from training.mastheads.recipe import THRESHOLDS, made_up_examples


def candidate(value, **features):
    return Candidate(value, value, features)


@pytest.fixture(scope="module")
def ranker():
    """Learn that the largest candidate is right, if it is larger than a half."""
    rng, examples = random.Random(0), []
    for _ in range(300):
        sizes = [rng.random() for _ in range(2)]
        right = [size == max(sizes) and size > 0.5 for size in sizes]
        candidates = [candidate(str(n), size=s, noise=rng.random()) for n, s in enumerate(sizes)]
        examples.append(Example(candidates, right, not any(right), 10))
    return fit_ranker(examples, {"size": 1}, 0.6)


def test_a_fitted_ranker_chooses_the_right_candidate_or_none(ranker):
    assert ranker.choose([candidate("a", size=0.2), candidate("b", size=0.9)]) == "b"
    assert ranker.choose([candidate("a", size=0.2), candidate("b", size=0.3)]) is None
    assert ranker.choose([]) is None


def test_equal_rivals_give_no_answer_unless_they_agree(ranker):
    assert ranker.choose([candidate("a", size=0.9), candidate("b", size=0.9)]) is None
    assert ranker.choose([candidate("a", size=0.9), candidate("a", size=0.9)]) == "a"


def test_saved_rankers_choose_as_before(ranker, tmp_path):
    Rankers(ranker, ranker, ranker).save(tmp_path / "rankers.npz")
    candidates = [candidate("a", size=0.55), candidate("b", size=0.6, noise=1)]
    loaded = Rankers.load(tmp_path / "rankers.npz").name
    assert loaded.likeliest(candidates) == ranker.likeliest(candidates)


@pytest.mark.parametrize("kind", THRESHOLDS)
def test_a_shipped_ranker_never_holds_good_evidence_against_a_candidate(kind):
    shipped = getattr(shipped_rankers(), kind)
    names = shipped.features.tolist()
    table = np.random.default_rng(0).random((50, len(names)))
    for name, direction in directions(kind).items():
        raised = table + np.eye(len(names))[names.index(name)]
        assert (direction * (shipped.scores(raised) - shipped.scores(table)) > -1e-4).all(), name


def test_the_shipped_rankers_know_every_feature_that_candidates_have():
    shared("data/text")
    pages = made_up_examples(40)
    for kind in THRESHOLDS:
        names = {name for page in pages for c in page[kind].candidates for name in c.features}
        assert names <= set(getattr(shipped_rankers(), kind).features.tolist())
