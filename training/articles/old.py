"""Train layout analysis on generated pages, as the shipped models read them.

`python -m training.articles`. The pages that it has read are kept, so a second run only fits.
"""

import itertools
import pickle
import random
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import click
import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from core.articles import links, roles, stacks, tidy
from core.articles.blocks import Blocks
from core.articles.perceptron import Perceptron, standardise
from core.articles.sheet import Sheet
from core.articles.stories import give_roles, stack_lines
from core.document import Role
from core.models import load_language, load_network, load_recognizer
from core.preprocess import preprocess
from core.recognize.reader import ReadLine, read_tracks
from core.segment.layout import Layout, segment
from training.paths import CHECKPOINTS, MODELS
from training.synth.canvas import TrueLine
from training.synth.capture import capture
from training.synth.pages import random_page

# Real type is measured less exactly than generated type; noise keeps the models from leaning on it.
NOISE = 0.12
MISTAKEN_SIDEBARS = 0.2


@dataclass(frozen=True)
class Example:
    lines: list[ReadLine]
    layout: Layout
    # For each line: the generated line under it, and that line's place in the order of setting.
    truths: list[TrueLine]
    places: list[int]


def read_example(seed: str) -> Example:
    rng = random.Random(seed)
    canvas = random_page(rng)
    grey, view = capture(canvas.grey, rng)
    page = preprocess(grey, load_network("segmenter"))
    layout = segment(page.working, load_network("segmenter"))
    lines = tidy.without_noise(read_tracks(page, layout.tracks, load_recognizer(), ""), layout)
    lines, _ = tidy.split_off_jumps(tidy.join_drop_caps(lines))
    known = [line for line in canvas.lines if not line.drop_cap and line.role is not Role.JUMP]
    bands = np.array([line.band for line in known]).reshape(-1, 4)
    kept, places = [], []
    for read in lines if not page.rotation else []:
        track = read.track
        x, y = (page.to_page @ ((track.left + track.right) / 2, track.y, 1)).astype(int)
        at = (min(max(y, 0), grey.shape[0] - 1), min(max(x, 0), grey.shape[1] - 1))
        point = np.array([view.x[at], view.y[at]])
        for place in np.flatnonzero(
            ((bands[:, :2] <= point) & (point <= bands[:, 2:])).all(axis=1)
        )[:1]:
            words = tuple(replace(word, alternatives=(), characters=()) for word in read.line.words)
            kept.append(replace(read, line=replace(read.line, words=words)))
            places.append(int(place))
    return Example(kept, layout, [known[place] for place in places], places)


def _example(seed: str) -> Example:
    path = CHECKPOINTS / "pages" / f"{seed}.pickle"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(read_example(seed)))
    return pickle.loads(path.read_bytes())


def _fit(
    name: str, samples: Sequence[tuple[np.ndarray, Sequence[int]]], members: int, epochs: int
) -> Perceptron:
    features = np.vstack([x for x, y in samples if len(y)])
    labels = np.concatenate([y for _, y in samples if len(y)]).astype(int)
    # A rare flag must not be blown up to many deviations.
    mean, spread = (
        features.mean(axis=0),
        np.maximum(features.std(axis=0), 0.3 * (np.ptp(features, axis=0) >= 1) + 0.02),
    )
    x, held = standardise(features, mean, spread), len(labels) // 20
    networks, rng = [], np.random.default_rng(0)
    for member in range(members):
        network = MLPClassifier(
            (96, 48), alpha=0.03, batch_size=256, learning_rate_init=2e-3, random_state=member
        )
        for epoch in range(epochs):
            noisy = x[held:] + NOISE * rng.standard_normal(x[held:].shape, np.float32)
            noisy *= rng.random(noisy.shape, np.float32) > NOISE / 2
            # Larger batches late on do what a falling learning rate would.
            network.batch_size = min(len(noisy), 256 * 4 ** max(0, epoch + 4 - epochs))
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                network.partial_fit(noisy, labels[held:], classes=np.arange(labels.max() + 1))
        networks.append(network)
    model = Perceptron(
        mean,
        spread,
        *(
            tuple(
                np.stack(layer) for layer in zip(*(getattr(n, part) for n in networks), strict=True)
            )
            for part in ("coefs_", "intercepts_")
        ),
    )
    print(
        f"{name}: {features.shape}, held-out error"
        f" {np.mean(model(features[:held]).argmax(1) != labels[:held]):.4f}",
        flush=True,
    )
    return model


def _stack_samples(example: Example, sheet: Sheet) -> tuple[np.ndarray, list[int]]:
    pairs, places, truths = stacks.neighbours(sheet), example.places, example.truths
    labels = [
        int(truths[a].flow == truths[b].flow and places[b] == places[a] + 1)
        for a, b in zip(pairs.upper, pairs.lower, strict=True)
    ]
    return stacks.features(sheet, pairs), labels


def _true_roles(example: Example, blocks: Blocks) -> list[int]:
    return [
        roles.ROLES.index(Counter(example.truths[n].role for n in stack).most_common(1)[0][0])
        for stack in blocks.stacks
    ]


def _doubted(likelihoods: np.ndarray, is_long: np.ndarray) -> np.ndarray:
    """Roles are wrong more often on real pages, mostly between body text and sidebars."""
    rng = np.random.default_rng(len(likelihoods))
    is_text = (likelihoods[:, roles.SIDEBAR] > 0.5) & is_long
    mistaken = is_text & (rng.random(len(likelihoods)) < MISTAKEN_SIDEBARS)
    doubted = likelihoods.copy()
    doubted[mistaken, roles.BODY] = likelihoods[mistaken, roles.SIDEBAR]
    doubted[mistaken, roles.SIDEBAR] = likelihoods[mistaken, roles.BODY]
    return doubted


def _link_samples(
    example: Example, blocks: Blocks, likelihoods: np.ndarray
) -> tuple[np.ndarray, list[int]]:
    true_roles, spines = _true_roles(example, blocks), dict[int | None, list[int]]()
    middles = [stack[len(stack) // 2] for stack in blocks.stacks]
    for n in sorted(range(len(blocks)), key=lambda n: example.places[middles[n]]):
        if true_roles[n] in (roles.BODY, roles.HEADLINE):
            spines.setdefault(example.truths[middles[n]].story, []).append(n)
    true = {pair for spine in spines.values() for pair in itertools.pairwise(spine)}
    candidates = links.candidates(blocks, likelihoods)
    labels = [
        int(pair in true)
        for pair in zip(candidates.source.tolist(), candidates.target.tolist(), strict=True)
    ]
    return links.features(blocks, likelihoods, candidates), labels


@click.command()
@click.option("--pages", default=700)
@click.option("--seed", default=1)
def main(pages: int, seed: int) -> None:
    examples = [example for n in range(pages) if (example := _example(f"{seed}-{n}")).lines]
    sheets = [Sheet(example.lines, example.layout, load_language()) for example in examples]
    stack = _fit("stack", list(map(_stack_samples, examples, sheets)), 2, 10)
    blocks = [stack_lines(sheet, stack) for sheet in sheets]
    features, labels = list(map(roles.features, blocks)), list(map(_true_roles, examples, blocks))
    # Each later model must see mistakes like those it will meet, so the earlier ones stop early.
    guess = _fit("guess", list(zip(features, labels, strict=True)), 2, 8)
    context = [
        roles.context_features(b, x, guess(x)) for b, x in zip(blocks, features, strict=True)
    ]
    role = _fit("role", list(zip(context, labels, strict=True)), 4, 10)
    guessed = [_doubted(give_roles(b, guess, role), b.count > 2) for b in blocks]
    link = _fit("link", list(map(_link_samples, examples, blocks, guessed)), 4, 16)
    models = {"stack": stack, "guess": guess, "role": role, "link": link}
    arrays = {
        key: array for name, model in models.items() for key, array in model.to_arrays(name).items()
    }
    np.savez(MODELS / "articles.npz", allow_pickle=False, **arrays)


if __name__ == "__main__":
    main()
