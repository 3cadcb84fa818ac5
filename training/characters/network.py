"""The network that describes a glyph of any script as a vector, and its training."""

import random
from dataclasses import dataclass
from functools import cache

import numpy as np
import torch
from torch import Tensor, nn

from core.characters.distortion import distorted
from training.characters.pool import NONSENSE, Pool, pools
from training.characters.variety import SIGNS, split_sign
from training.layers import Residual, convolution
from training.optimiser import fit, steps_done
from training.paths import CHECKPOINTS

CHECKPOINT = CHECKPOINTS / "glyphs.pt"
VECTOR = 256
BATCH = 192
SMOOTHING = 0.05


class GlyphNetwork(nn.Module):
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
            nn.Linear(192 * 4, VECTOR, bias=False),
            nn.BatchNorm1d(VECTOR),
        )
        self.head = nn.Linear(VECTOR, classes)

    def forward(self, glyphs: Tensor) -> Tensor:
        return self.shapes(glyphs)


@dataclass(frozen=True)
class _Classes:
    """Letters compete only within their script, so look-alikes across scripts cost nothing."""

    index: dict[tuple[str, str], int]
    in_play: dict[str, np.ndarray]


@cache
def _classes(seed: int) -> _Classes:
    letters = sorted({(p.script, split_sign(t)[0]) for p in pools(seed) for t in p.labels})
    scripts = np.array([script for script, _ in letters])
    in_play = {s: (scripts == s) | (scripts == NONSENSE) | (s == NONSENSE) for s in set(scripts)}
    return _Classes({letter: n for n, letter in enumerate(letters)}, in_play)


def _loss(
    network: GlyphNetwork, chosen: list[Pool], strength: float, seed: int, rng: random.Random
) -> Tensor:
    classes = _classes(seed)
    picks = [pool.pick(rng) for pool in chosen]
    glyphs = np.stack([distorted(crop, rng, strength) for crop, _ in picks])[:, None]
    parts = [split_sign(text) for _, text in picks]
    letters = [
        classes.index[p.script, letter] for p, (letter, _) in zip(chosen, parts, strict=True)
    ]
    signs = [SIGNS.index(sign) for _, sign in parts]
    in_play = torch.from_numpy(np.stack([classes.in_play[pool.script] for pool in chosen]))
    has_sign = torch.tensor([pool.script == "devanagari" for pool in chosen])
    with torch.autocast("cpu", torch.bfloat16):
        images = torch.from_numpy(glyphs / np.float32(255)).to(memory_format=torch.channels_last)
        logits = network.head(network(images)).float()
    scores = logits[:, len(SIGNS) :].masked_fill(~in_play, -1e4).log_softmax(1)
    spread = -((scores * in_play).sum(1) / in_play.sum(1)).mean()
    by_sign = nn.functional.cross_entropy(
        logits[:, : len(SIGNS)], torch.tensor(signs), reduction="none", label_smoothing=SMOOTHING
    )
    by_letter = nn.functional.nll_loss(scores, torch.tensor(letters))
    return (1 - SMOOTHING) * by_letter + SMOOTHING * spread + (by_sign * has_sign).mean()


def trained(steps: int, seed: int) -> GlyphNetwork:
    torch.manual_seed(seed)
    network = GlyphNetwork(len(SIGNS) + len(_classes(seed).index))
    network = network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    rng = random.Random(f"{seed} {steps_done(CHECKPOINT)}")
    shares = [pool.share for pool in pools(seed)]

    def loss_at(step: int) -> Tensor:
        # Distortion eases towards the end, so that training ends near real characters.
        strength = float(np.interp(step / steps, (0.6, 1), (1, 0.55)))
        return _loss(network, rng.choices(pools(seed), shares, k=BATCH), strength, seed, rng)

    fit(network, loss_at, steps, 3e-3, CHECKPOINT)
    network.load_state_dict(torch.load(CHECKPOINT)["average"])
    return network
