import importlib.util

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from tests.support import needs
from tests.support.strokes import LETTERS, drawn
from training.methods import hog, region_search, survey
from training.methods.region_features import REGION_COUNT, longest_runs
from training.methods.regions import RegionSampling
from training.methods.shared_network import SharedNetwork
from training.methods.subgroups import Bar, Skeletonizer, find_bar, subgroup_networks


def letters(seeds):
    labels = [name for name in LETTERS for _ in seeds]
    return [drawn(name, seed=seed) for name in LETTERS for seed in seeds], np.array(labels)


def columns():
    needs.need(importlib.util.find_spec("torch"), "torch")
    return importlib.import_module("training.methods.multi_column").MultiColumn(steps=25)


METHODS = {
    "1": lambda: make_pipeline(hog.features(components=20), hog.classifiers()["SVM"]),
    "2": subgroup_networks,
    "3": lambda: RegionSampling(generations=2),
    "4": columns,
    "Akhbar": SharedNetwork,
} | {
    f"5, {name}": lambda svm=svm: make_pipeline(survey.features(), svm)
    for name, svm in survey.classifiers().items()
}


@pytest.mark.parametrize("name", METHODS)
def test_each_method_learns_letters_through_one_interface(name):
    assert clone(METHODS[name]()).fit(*letters(range(12))).score(*letters(range(20, 24))) >= 0.9


def test_letters_are_sorted_by_their_bar():
    cross = np.full((100, 100), 255, np.uint8)
    cross[10:16, 5:95] = cross[10:95, 47:53] = 0
    skeletons = Skeletonizer().transform([drawn("ट"), cross, drawn("ग")])
    assert list(map(find_bar, skeletons)) == [Bar.NONE, Bar.MIDDLE, Bar.RIGHT]


def test_longest_runs_follow_each_direction():
    ink = np.zeros((1, 32, 32), np.uint8)
    ink[0, 4, 2:12] = ink[0, 4, 20:24] = 1
    [runs] = np.square(1.5 * longest_runs(ink, [0])) * 32 * 12
    assert runs == pytest.approx([10, 14, 14, 14])


@given(st.sets(st.integers(0, REGION_COUNT - 1), min_size=1))
def test_a_regions_features_do_not_depend_on_which_others_are_used(regions):
    inks = (np.random.default_rng(1).random((2, 32, 32)) < 0.3).view(np.uint8)
    whole = longest_runs(inks, range(REGION_COUNT)).reshape(2, REGION_COUNT, 4)
    assert np.array_equal(
        longest_runs(inks, sorted(regions)), whole[:, sorted(regions)].reshape(2, -1)
    )


@pytest.mark.parametrize("search", [region_search.nsga2, region_search.harmony_search])
def test_a_search_finds_the_regions_that_matter(search):
    def objectives(subset):
        return 3 - sum(subset[:3]), sum(subset)

    front = region_search.score_subsets(search(objectives, 8, 25, 1), objectives)
    assert set(map(tuple, front.tolist())) == {(3, 0), (2, 1), (1, 2), (0, 3)}


def test_the_fuzzy_choice_takes_neither_extreme():
    scores = np.array([[0.02 + 0.3 / cost, cost] for cost in range(1, 10)])
    assert 4 < region_search.fuzzy_choice(scores) < 8
