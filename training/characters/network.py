"""The network that describes a glyph of any script as a vector, and its training."""

import random
from dataclasses import dataclass
from functools import cache

import numpy as np
import torch
from torch import Tensor, nn

from core.characters.distortion import distorted
from training.characters.pools import NON_CHARACTERS, Pool, load_pools
from training.characters.variety import SIGNS, split_sign
from training.layers import Residual, convolution
from training.optimiser import fit, steps_done
from training.paths import CHECKPOINTS

CHECKPOINT = CHECKPOINTS / "glyphs.pt"
VECTOR_LENGTH = 256
BATCH_SIZE = 192
LABEL_SMOOTHING = 0.05


class GlyphNetwork(nn.Module):
    """Maps glyphs of the shape (batch, 1, 32, 32) to vectors. `head` serves only in training."""

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.shapes = nn.Sequential(
            convolution(1, 32, 6, 2),
            convolution(32, 64),
            nn.MaxPool2d(2),
            convolution(64, 128),
            Residual(128),
            nn.MaxPool2d(2),
            convolution(128, 192),
            Residual(192),
            nn.AvgPool2d(2),
            nn.Flatten(),
            nn.Linear(192 * 4, VECTOR_LENGTH, bias=False),
            nn.BatchNorm1d(VECTOR_LENGTH),
        )
        self.head = nn.Linear(VECTOR_LENGTH, classes)

    def forward(self, glyphs: Tensor) -> Tensor:
        return self.shapes(glyphs)


@dataclass(frozen=True)
class _Classes:
    """Each (script, letter)'s class, and for each script a mask of the classes that compete in it.

    Letters compete only within their script, so look-alikes across scripts cost nothing.
    """

    index: dict[tuple[str, str], int]
    competing: dict[str, np.ndarray]


@cache
def _classes(seed: int) -> _Classes:
    letters = sorted({(p.script, split_sign(t)[0]) for p in load_pools(seed) for t in p.labels})
    scripts = np.array([script for script, _ in letters])
    competing = {
        s: (scripts == s) | (scripts == NON_CHARACTERS) | (s == NON_CHARACTERS)
        for s in set(scripts)
    }
    return _Classes({letter: n for n, letter in enumerate(letters)}, competing)


def _batch_loss(
    network: GlyphNetwork, batch_pools: list[Pool], strength: float, seed: int, rng: random.Random
) -> Tensor:
    """Return the loss on letters and vowel signs for one distorted glyph from each of the pools."""
    classes = _classes(seed)
    picks = [pool.pick(rng) for pool in batch_pools]
    glyphs = np.stack([distorted(crop, rng, strength) for crop, _ in picks])[:, None]
    parts = [split_sign(text) for _, text in picks]
    letters = [
        classes.index[p.script, letter] for p, (letter, _) in zip(batch_pools, parts, strict=True)
    ]
    signs = [SIGNS.index(sign) for _, sign in parts]
    competing = torch.from_numpy(np.stack([classes.competing[pool.script] for pool in batch_pools]))
    has_sign = torch.tensor([pool.script == "devanagari" for pool in batch_pools])
    with torch.autocast("cpu", torch.bfloat16):
        images = torch.from_numpy(glyphs / np.float32(255)).to(memory_format=torch.channels_last)
        logits = network.head(network(images)).float()
    scores = logits[:, len(SIGNS) :].masked_fill(~competing, -1e4).log_softmax(1)
    smoothing_loss = -((scores * competing).sum(1) / competing.sum(1)).mean()
    sign_loss = nn.functional.cross_entropy(
        logits[:, : len(SIGNS)],
        torch.tensor(signs),
        reduction="none",
        label_smoothing=LABEL_SMOOTHING,
    )
    letter_loss = nn.functional.nll_loss(scores, torch.tensor(letters))
    return (
        (1 - LABEL_SMOOTHING) * letter_loss
        + LABEL_SMOOTHING * smoothing_loss
        + (sign_loss * has_sign).mean()
    )


def train_network(steps: int, seed: int) -> GlyphNetwork:
    """Train from the last checkpoint up to `steps`, and return the network with averaged weights."""
    torch.manual_seed(seed)
    network = GlyphNetwork(len(SIGNS) + len(_classes(seed).index))
    network = network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    rng = random.Random(f"{seed} {steps_done(CHECKPOINT)}")
    shares = [pool.share for pool in load_pools(seed)]

    def loss_at(step: int) -> Tensor:
        # Distortion eases towards the end, so that training ends near real characters.
        strength = float(np.interp(step / steps, (0.6, 1), (1, 0.55)))
        return _batch_loss(
            network, rng.choices(load_pools(seed), shares, k=BATCH_SIZE), strength, seed, rng
        )

    fit(network, loss_at, steps, 3e-3, CHECKPOINT)
    network.load_state_dict(torch.load(CHECKPOINT)["average"])
    return network
