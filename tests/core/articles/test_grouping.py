"""Decoding, on beliefs that are written out here in place of the network's."""

from itertools import permutations
from types import SimpleNamespace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import log_softmax

from core.articles.grouping import find_things
from core.articles.neighbours import Pairs
from core.articles.networks import Beliefs, Matter, Part


def all_pairs(count):
    keys = list(permutations(range(count), 2))
    source, target = np.array(keys, int).reshape(-1, 2).T
    return Pairs(source, target, np.array([keys.index((b, a)) for a, b in keys], int))


def texts(count):
    return SimpleNamespace(is_picture=np.zeros(count, bool), is_table=np.zeros(count, bool))


def beliefs(parts, links, together):
    """Every block is surely of a story and of its part. `links` maps pairs to their probabilities."""
    count, pairs = len(parts), all_pairs(len(parts))
    link = np.array(
        [links.get(pair, 1e-4) for pair in zip(pairs.source, pairs.target, strict=True)]
    )
    return Beliefs(
        pairs,
        log_softmax(6 * np.eye(len(Matter))[[Matter.STORY] * count], axis=1),
        log_softmax(6 * np.eye(len(Part))[parts], axis=1),
        np.full(len(link), float(together)),
        np.log(link),
        np.log(link),
        np.log(1 - np.bincount(pairs.source, link)),
        np.log(1 - np.bincount(pairs.target, link)),
        np.zeros(count),
    )


def threads(believed):
    things = find_things(texts(len(believed.part)), believed)
    return sorted((thing.thread.headline, thing.thread.body) for thing in things)


def test_two_complete_stories_stay_apart_though_their_pairs_lean_to_joining_them():
    parts = [Part.HEADLINE, Part.BODY, Part.HEADLINE, Part.BODY]
    believed = beliefs(parts, {(0, 1): 0.99, (2, 3): 0.99}, together=1)
    assert threads(believed) == [((0,), (1,)), ((2,), (3,))]


def test_a_headline_finds_its_text_though_the_link_to_it_is_doubted():
    parts = [Part.HEADLINE, Part.BODY, Part.BODY]
    believed = beliefs(parts, {(0, 2): 0.2, (2, 1): 0.99}, together=-0.5)
    assert threads(believed) == [((0,), (2, 1))]


@given(st.integers(1, 7), st.integers(0, 2**32 - 1))
def test_whatever_is_believed_each_block_is_in_one_thing_and_each_story_has_text(count, seed):
    rng, pairs = np.random.default_rng(seed), all_pairs(count)
    together = rng.normal(0, 3, len(pairs.source))
    believed = Beliefs(
        pairs,
        log_softmax(rng.normal(0, 3, (count, len(Matter))) + 4 * np.eye(len(Matter))[0], axis=1),
        log_softmax(rng.normal(0, 3, (count, len(Part))), axis=1),
        together + together[pairs.reverse],
        *-rng.exponential(2, (2, len(together))),
        *-rng.exponential(2, (2, count)),
        np.zeros(count),
    )
    things = find_things(texts(count), believed)
    assert sorted(block for thing in things for block in thing.members) == list(range(count))
    for thing in things:
        assert bool(thing.thread.body) == (thing.matter is Matter.STORY)
        assert sorted([*thing.thread.blocks, *thing.asides]) == list(thing.members)
