"""Accuracy and time a character for each published method and Akhbar's, beside the published figure."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.base import ClassifierMixin

from training.characters.sets import SCRIPTS, Samples, load
from training.methods import hog, printed_letters, survey
from training.methods.regions import RegionSampling, region_svm
from training.methods.shared_network import SharedNetwork
from training.methods.subgroups import subgroup_networks
from training.paths import CHECKPOINTS

BANGLA_DIGITS, DEVANAGARI_DIGITS = "cmaterdb311-bangla-numerals", "cmaterdb321-devanagari-numerals"
MIXED_BANGLA = "banglalekha-basic+banglalekha-compound"
# A kernel SVM's training grows with the square of the images, so method 3 gets this many.
MAX_REGION_IMAGES = 30_000
PUBLISHED = {
    "dhcd": "99.33",
    "nhcd-vowels": "86.04",
    BANGLA_DIGITS: "99.13",
    DEVANAGARI_DIGITS: "99.48",
    "cmaterdb312-bangla-basic": "98.31",
    MIXED_BANGLA: "86.65",
    "mnist": "99.74",
}


def _timed(function: Callable[[Any], np.ndarray], inputs: Any) -> tuple[np.ndarray, float]:  # noqa: ANN401
    """Return the function's result and its CPU seconds."""
    started = time.process_time()
    return function(inputs), time.process_time() - started


def _print_row(
    method: str, name: str, predicted: np.ndarray, seconds: float, test: Samples, published: str
) -> None:
    accuracy, each = 100 * np.mean(predicted == test.labels), 1000 * seconds / len(test)
    print(f"| {method} | {name} | {accuracy:.2f} | {each:.2f} | {published} |", flush=True)


def _measure(
    method: str, name: str, model: ClassifierMixin, test: Samples, published: str = ""
) -> None:
    _print_row(method, name, *_timed(model.predict, test.images), test, published)


def _compare(
    method: str,
    name: str,
    split: str,
    features: Any,  # noqa: ANN401
    classifiers: dict[str, ClassifierMixin],
    published: str,
) -> None:
    """Measure several classifiers over the same features, whose time counts for each."""
    train, test = load(name, "train"), load(name, split)
    vectors = features.fit_transform(train.images, train.labels)
    test_vectors, feature_seconds = _timed(features.transform, test.images)
    for kind, classifier in classifiers.items():
        predicted, seconds = _timed(classifier.fit(vectors, train.labels).predict, test_vectors)
        _print_row(
            f"{method}, {kind}",
            name,
            predicted,
            feature_seconds + seconds,
            test,
            published * ("SVM" in kind),
        )


def shared_network(split: str) -> None:
    for name in (*(name for names in SCRIPTS.values() for name in names), MIXED_BANGLA):
        train = load(name, "train")
        model = SharedNetwork().fit(train.images, train.labels)
        _measure("Akhbar", name, model, load(name, split), PUBLISHED.get(name, ""))


def hog_and_svm(split: str) -> None:
    _compare("1", "dhcd", split, hog.features(), hog.classifiers(), "96.97")
    for name in ("nhcd-vowels", "calam-syllables"):
        _compare("1", name, split, hog.features(), {"SVM": hog.classifiers()["SVM"]}, "96.97")


def bar_subgroups(split: str) -> None:
    clean, test = (
        printed_letters.render_letters("train", 4400),
        printed_letters.render_letters(split, 1320),
    )
    train = clean + printed_letters.add_salt_and_pepper(clean.at_most(2200), 0.3)
    for kind, grouped in (("subgroups", True), ("one network", False)):
        model = subgroup_networks(grouped).fit(train.images, train.labels)
        for share in (0, 0.1, 0.2, 0.3, 0.4):
            noisy = printed_letters.add_salt_and_pepper(test, share)
            _measure(f"2, {kind}", f"print, {share:.0%} noise", model, noisy, "76 to 95" * grouped)


def region_sampling(split: str) -> None:
    for name, published in ((BANGLA_DIGITS, "98.23"), (MIXED_BANGLA, "86.65")):
        train, test = load(name, "train").at_most(MAX_REGION_IMAGES), load(name, split)
        _measure("3, all 21 regions", name, region_svm().fit(train.images, train.labels), test)
        model = RegionSampling(12 if name == BANGLA_DIGITS else 5).fit(train.images, train.labels)
        _measure(f"3, {len(model.regions_)} regions", name, model, test, published)
        CHECKPOINTS.mkdir(exist_ok=True)
        model.plot(name, CHECKPOINTS / f"pareto-{name}.png")


def multi_column(split: str) -> None:
    from training.methods.multi_column import MultiColumn

    small = (BANGLA_DIGITS, DEVANAGARI_DIGITS, "cmaterdb341-telugu-numerals", "hpl-tamil-vowels")
    for name, steps in (
        {"mnist": 8000, "cmaterdb312-bangla-basic": 1200} | dict.fromkeys(small, 500)
    ).items():
        train = load(name, "train")
        model = MultiColumn(steps).fit(train.images, train.labels)
        _measure("4", name, model, load(name, split), "99.74" * (name == "mnist"))


def survey_features(split: str) -> None:
    sets = {DEVANAGARI_DIGITS: "99.48", "gurmukhi-numerals": "95.1", "gujarati-numerals": "91"}
    for name, published in sets.items():
        _compare("5", name, split, survey.features(), survey.classifiers(), published)


def run(split: str = "test") -> None:
    """Print the table. Settings are chosen with `split="validation"`."""
    print("| Method | Set | Accuracy, % | ms a character | Published, % |\n|---|---|---|---|---|")
    for method in (
        shared_network,
        hog_and_svm,
        bar_subgroups,
        region_sampling,
        multi_column,
        survey_features,
    ):
        method(split)
    print(f"The Pareto fronts are drawn in {CHECKPOINTS}.")
