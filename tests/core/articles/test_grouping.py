"""Decoding, on predictions that are written out here in place of the network's."""

from dataclasses import replace
from itertools import permutations
from types import SimpleNamespace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import log_softmax

from core.articles.group_scores import MAX_SEARCHED
from core.articles.grouping import group_blocks
from core.articles.neighbours import Pairs
from core.articles.networks import Category, Part, Predictions


def all_pairs(count):
    keys = list(permutations(range(count), 2))
    source, target = np.array(keys, int).reshape(-1, 2).T
    places = {key: n for n, key in enumerate(keys)}
    return Pairs(source, target, np.array([places[b, a] for a, b in keys], int))


class Blocks(SimpleNamespace):
    def __len__(self):
        return len(self.is_picture)


def texts(count, openings=()):
    return Blocks(
        is_picture=np.zeros(count, bool),
        is_table=np.zeros(count, bool),
        text=SimpleNamespace(
            is_masthead=np.zeros(count, bool), opens_continuation=np.isin(range(count), openings)
        ),
        total=lambda values: values,
    )


def predictions(parts, links, together):
    """Every block is surely of a story and of its part. `links` maps pairs to their probabilities."""
    count, pairs = len(parts), all_pairs(len(parts))
    link = np.array(
        [links.get(pair, 1e-4) for pair in zip(pairs.source, pairs.target, strict=True)]
    )
    return Predictions(
        pairs,
        log_softmax(6 * np.eye(len(Category))[[Category.STORY] * count], axis=1),
        log_softmax(6 * np.eye(len(Part))[parts], axis=1),
        np.full(len(link), float(together)),
        np.log(link),
        np.log(link),
        np.log(1 - np.bincount(pairs.source, link)),
        np.log(1 - np.bincount(pairs.target, link)),
        np.zeros(count),
    )


def threads(predicted):
    groups = group_blocks(texts(len(predicted.part)), predicted)
    return sorted((group.thread.headline, group.thread.body) for group in groups)


def test_two_complete_stories_stay_apart_though_their_pairs_lean_to_joining_them():
    parts = [Part.HEADLINE, Part.BODY, Part.HEADLINE, Part.BODY]
    predicted = predictions(parts, {(0, 1): 0.99, (2, 3): 0.99}, together=1)
    assert threads(predicted) == [((0,), (1,)), ((2,), (3,))]


def test_a_headline_finds_its_text_though_the_link_to_it_is_doubted():
    parts = [Part.HEADLINE, Part.BODY, Part.BODY]
    predicted = predictions(parts, {(0, 2): 0.2, (2, 1): 0.99}, together=-0.5)
    assert threads(predicted) == [((0,), (2, 1))]


def test_two_texts_that_are_each_continued_from_another_page_stay_apart():
    predicted = predictions([Part.BODY, Part.BODY], {(0, 1): 0.8}, together=3)
    assert len(group_blocks(texts(2, openings=[0]), predicted)) == 1
    assert len(group_blocks(texts(2, openings=[0, 1]), predicted)) == 2


def test_a_story_that_is_too_long_to_search_is_still_whole_and_in_order():
    count = 2 * MAX_SEARCHED
    links = {(n, n + 1): 0.9 for n in range(count - 1)}
    predicted = predictions([Part.HEADLINE] + [Part.BODY] * (count - 1), links, together=3)
    predicted = replace(
        predicted, together=3.0 - np.abs(predicted.pairs.source - predicted.pairs.target) / count
    )
    assert threads(predicted) == [((0,), tuple(range(1, count)))]


@given(st.integers(1, 7), st.integers(0, 2**32 - 1))
def test_whatever_is_predicted_each_block_is_in_one_group_and_each_story_has_text(count, seed):
    rng, pairs = np.random.default_rng(seed), all_pairs(count)
    together = rng.normal(0, 3, len(pairs.source))
    predicted = Predictions(
        pairs,
        log_softmax(
            rng.normal(0, 3, (count, len(Category))) + 4 * np.eye(len(Category))[0], axis=1
        ),
        log_softmax(rng.normal(0, 3, (count, len(Part))), axis=1),
        together + together[pairs.reverse],
        *-rng.exponential(2, (2, len(together))),
        *-rng.exponential(2, (2, count)),
        np.zeros(count),
    )
    groups = group_blocks(texts(count), predicted)
    assert sorted(block for group in groups for block in group.members) == list(range(count))
    for group in groups:
        assert bool(group.thread.body) == (group.category is Category.STORY)
        assert sorted([*group.thread.blocks, *group.asides]) == list(group.members)
