"""Fit a line network's character SVM on the exported network's vectors."""

import random
from collections.abc import Iterator

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from core.fitting.crammer_singer import fit_crammer_singer
from core.models import load_network, network_hash
from core.recognize.align import align
from core.recognize.frames import describe
from core.recognize.svm import CharacterSvm
from core.script.printed import ALPHABET, CLASS_OF
from training.export import output_layer
from training.paths import MODELS
from training.synth.lines import Lines, degrade

# The best measured on held-out lines; errors are level from here to 0.1.
COST = 0.016
# Frames that are far from any boundary cannot become support vectors, so few are kept.
EASY_MARGIN, EASY_A_CLASS = 6.0, 300
REPLAY_A_CLASS = 90
# The replay set holds vectors as bytes, this many steps to the unit.
REPLAY_STEPS = 12

Frames = tuple[np.ndarray, np.ndarray, np.ndarray]


def random_strips(
    random_line: Lines, count: int, rng: random.Random
) -> Iterator[tuple[str, np.ndarray]]:
    line = random_line(rng)
    for n in range(count):
        if n % 2 == 0:
            neighbour, line = line, random_line(rng)
        yield line.printed, degrade(line, neighbour, rng)


def labelled_frames(name: str, strips: Iterator[tuple[str, np.ndarray]]) -> Frames:
    """Vectors, true classes, and how clearly the network's output layer gets each right."""
    network, head, parts = load_network(name), output_layer(MODELS / f"{name}.onnx"), []
    for text, strip in strips:
        vectors, located = describe(network, strip)
        scores = log_softmax(vectors @ head[0] + head[1], axis=1)
        labels = align(scores, [CLASS_OF[shape] for shape in text])
        if labels is None:
            continue
        frames = np.arange(len(labels))
        own = scores[frames, labels]
        # An illegible line has only noise to teach.
        if -own.sum() > 0.6 * len(text):
            continue
        # Where a character's run begins and ends is arbitrary, so those frames are left out.
        best = scores.argmax(axis=1)
        second = np.argsort(-scores, axis=1)[:, 1]
        rival = np.where(best == labels, second, best)
        shape = np.maximum(labels, rival)
        at_edge = (np.minimum(labels, rival) == 0) & (
            (np.roll(labels, 1) == shape) | (np.roll(labels, -1) == shape)
        )
        margin = own - scores[frames, rival]
        keep = located & ~(at_edge & (margin < 1.5))
        parts.append((vectors[keep], labels[keep], margin[keep]))
    vectors, labels, margins = (np.concatenate(part) for part in zip(*parts, strict=True))
    return vectors, labels, margins


def _first_of_each(labels: np.ndarray, count: int) -> np.ndarray:
    chosen = np.zeros(len(labels), bool)
    for label in range(len(ALPHABET)):
        chosen[np.flatnonzero(labels == label)[:count]] = True
    return chosen


def _fit_margins(vectors: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Weights and biases for the whole alphabet. A class with no samples never wins."""
    weights = np.zeros((vectors.shape[1], len(ALPHABET)), np.float32)
    bias = np.full(len(ALPHABET), -100, np.float32)
    classes, *fitted = fit_crammer_singer(vectors, labels, COST)
    weights[:, classes], bias[classes] = fitted
    return weights, bias


def fit_svm(name: str, source: Lines, lines: int, seed: int) -> Frames:
    """Saves the SVM, and returns the frames that it was chosen from."""
    rng = random.Random(f"svm {seed}")
    vectors, labels, margins = labelled_frames(name, random_strips(source, lines, rng))
    chosen = (margins < EASY_MARGIN) | _first_of_each(labels, EASY_A_CLASS)
    print(f"fitting on {chosen.sum()} of {len(labels)} frames", flush=True)
    weights, bias = _fit_margins(vectors[chosen], labels[chosen])

    held, truth, held_margins = labelled_frames(name, random_strips(source, lines // 20, rng))
    scores = held @ weights + bias
    sharpness = minimize_scalar(
        lambda s: -log_softmax(s * scores, axis=1)[np.arange(len(truth)), truth].mean(),
        bounds=(0.5, 12),
    ).x
    print(
        f"frame errors: SVM {np.mean(scores.argmax(1) != truth):.4f}, output"
        f" layer {np.mean(held_margins < 0):.4f}; sharpness {sharpness:.2f}"
    )
    svm = CharacterSvm(weights, bias, float(sharpness), network_hash(name))
    (MODELS / f"{name}-svm.npz").write_bytes(svm.to_bytes())
    return vectors, labels, margins


def save_replay(frames: Frames) -> None:
    vectors, labels, margins = frames
    clear = np.flatnonzero(margins > 1)
    replay = clear[_first_of_each(labels[clear], REPLAY_A_CLASS)]
    packed = np.round(vectors[replay] * REPLAY_STEPS).clip(-127, 127).astype(np.int8)
    np.savez_compressed(
        MODELS / "print-replay.npz",
        vectors=packed,
        labels=labels[replay].astype(np.uint8),
        steps=REPLAY_STEPS,
    )
