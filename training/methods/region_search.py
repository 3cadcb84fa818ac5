"""Method 3's two searches for subsets of regions, and its fuzzy choice among what they find.

A subset is a row of booleans. Its objectives, both to be lowered, are its error and its cost.
"""

from collections.abc import Callable

import numpy as np
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.operators.crossover.ux import UniformCrossover
from pymoo.operators.mutation.bitflip import BitflipMutation
from pymoo.operators.sampling.rnd import BinaryRandomSampling
from pymoo.operators.survival.rank_and_crowding.metrics import calc_crowding_distance
from pymoo.optimize import minimize
from pymoo.problems.functional import FunctionalProblem
from pymoo.util.nds.non_dominated_sorting import NonDominatedSorting

Objectives = Callable[[tuple[bool, ...]], tuple[float, float]]

POPULATION = 16
# Harmony search takes a note from its memory, and then changes it, with these probabilities.
MEMORY_RATE, PITCH_RATE = 0.92, 0.06
# "Accurate" counts for this many times as much as "cheap" in the fuzzy choice.
ACCURACY_WEIGHT = 3


def score_subsets(subsets: np.ndarray, objectives: Objectives) -> np.ndarray:
    """Return each subset's error and cost, with the shape (subsets, 2)."""
    return np.array([objectives(tuple(subset)) for subset in subsets.tolist()], float)


def nsga2(objectives: Objectives, size: int, generations: int, seed: int) -> np.ndarray:
    """Return the subsets on the Pareto front that NSGA-II finds."""
    parts = [lambda x, n=n: objectives(tuple(x.astype(bool).tolist()))[n] for n in range(2)]
    algorithm = NSGA2(
        POPULATION, BinaryRandomSampling(), crossover=UniformCrossover(), mutation=BitflipMutation()
    )
    problem = FunctionalProblem(size, parts, xl=0, xu=1, vtype=bool)
    return np.atleast_2d(minimize(problem, algorithm, ("n_gen", generations), seed=seed).X)


def harmony_search(objectives: Objectives, size: int, generations: int, seed: int) -> np.ndarray:
    """Return the subsets on the Pareto front that non-dominated sorting harmony search finds."""
    rng, shape = np.random.default_rng(seed), (POPULATION, size)
    memory = rng.random(shape) < rng.uniform(0.2, 0.9, (POPULATION, 1))
    for _ in range(generations - 1):
        recalled = memory[rng.integers(len(memory), size=shape), np.arange(size)]
        recalled ^= rng.random(shape) < PITCH_RATE
        fresh = np.where(rng.random(shape) < MEMORY_RATE, recalled, rng.random(shape) < 0.5)
        memory = np.unique(np.vstack([memory, fresh]), axis=0)
        scores = score_subsets(memory, objectives)
        ranked = [
            front[np.argsort(-calc_crowding_distance(scores[front]), kind="stable")]
            for front in NonDominatedSorting().do(scores)
        ]
        memory = memory[np.concatenate(ranked)[:POPULATION]]
    return memory[NonDominatedSorting().do(score_subsets(memory, objectives))[0]]


def fuzzy_choice(scores: np.ndarray) -> int:
    """Return the index of the row that belongs most to "accurate and cheap".

    As in axiomatic fuzzy set theory, membership of a simple concept needs no chosen curve: it is
    the share of the candidates that a row is at least as good as.
    """
    accurate, cheap = (scores[:, None] <= scores[None]).mean(axis=1).T
    return int(np.argmax(accurate**ACCURACY_WEIGHT * cheap))
