"""Method 4: a multi-column multi-scale CNN with an SVM, and staged voting (Sarkhel et al., 2017)."""

import random
import tempfile
from itertools import product
from pathlib import Path

import numpy as np
import torch
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.svm import LinearSVC
from torch import Tensor, nn

from core.characters.distortion import distorted
from core.characters.glyphs import SIDE, cropped, glyph_of, ink_of, undistorted
from training.layers import convolution
from training.methods.images import Images
from training.optimiser import fit

BATCH_SIZE = 128
# The next level of the quad-tree is asked only while the best class has less than this.
MIN_VOTE_SHARE = 0.9
VOTE_WEIGHTS = (0, 0.25, 0.5, 1)
HOLD_OUT_EVERY, MAX_SVM_IMAGES = 20, 30_000


class _ColumnNetwork(nn.Module):
    """Three convolutional columns that each see the whole glyph, with their own kernel sizes."""

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.columns = nn.ModuleList(
            nn.Sequential(
                convolution(1, 32, first, 2),
                convolution(32, 32, second),
                nn.MaxPool2d(2),
                convolution(32, 64, third),
                nn.MaxPool2d(2),
                convolution(64, 64),
                nn.Flatten(),
                nn.Linear(64 * 16, 64),
                nn.BatchNorm1d(64),
            )
            for first, second, third in ((3, 3, 5), (5, 3, 3), (7, 1, 3))
        )
        self.head = nn.Linear(3 * 64, classes)

    def describe(self, glyphs: Tensor) -> Tensor:
        return torch.cat([column(glyphs) for column in self.columns], 1)

    def forward(self, glyphs: Tensor) -> Tensor:
        return self.head(self.describe(glyphs))[:, None]


class _TileNetworks(nn.Module):
    """A small network for each region of one level of the quad-tree."""

    def __init__(self, classes: int, across: int) -> None:
        super().__init__()
        self.side = SIDE // across
        self.networks = nn.ModuleList(
            nn.Sequential(
                convolution(1, 16, 5, self.side // 8),
                convolution(16, 32, 3, 2),
                nn.Flatten(),
                nn.Linear(32 * 16, classes),
            )
            for _ in range(across**2)
        )

    def forward(self, glyphs: Tensor) -> Tensor:
        tiles = [tile for row in glyphs.split(self.side, 2) for tile in row.split(self.side, 3)]
        return torch.stack([net(tile) for net, tile in zip(self.networks, tiles, strict=True)], 1)


def _as_batch(glyphs: list[np.ndarray]) -> Tensor:
    """Return the glyphs with the shape (glyphs, 1, 32, 32), and levels from 0 to 1."""
    planes = torch.from_numpy(np.stack(glyphs)[:, None] / np.float32(255))
    return planes.to(memory_format=torch.channels_last)


class MultiColumn(ClassifierMixin, BaseEstimator):
    """An SVM on the columns' vectors, which the tile networks outvote where it is unsure."""

    def __init__(self, steps: int = 1000, seed: int = 1) -> None:
        self.steps, self.seed = steps, seed

    def fit(self, images: Images, labels: np.ndarray) -> "MultiColumn":
        """Train the networks and the SVM, and choose the votes' weights on held-out images."""
        torch.manual_seed(self.seed)
        self.classes_, targets = np.unique(labels, return_inverse=True)
        crops = [cropped(ink_of(image)) for image in images]
        order = np.random.default_rng(self.seed).permutation(len(crops))
        held_out, fitted = np.split(order, [1 + len(order) // HOLD_OUT_EVERY])
        count = len(self.classes_)
        self.columns_, self.levels_ = (
            _ColumnNetwork(count),
            [_TileNetworks(count, 2), _TileNetworks(count, 4)],
        )
        for network in (self.columns_, *self.levels_):
            steps = self.steps if network is self.columns_ else 1 + self.steps // 8
            self._train(network, [crops[n] for n in fitted], targets[fitted], steps)
        glyphs = _as_batch([undistorted(crop) for crop in crops])
        svm_sample = fitted[:MAX_SVM_IMAGES]
        self.svm_ = LinearSVC(C=0.003, multi_class="crammer_singer", tol=0.1, random_state=0)
        self.svm_.fit(self._vectors(glyphs[svm_sample]), targets[svm_sample])
        probabilities = self._svm_probabilities(glyphs[held_out])
        self.weights_ = max(
            product(VOTE_WEIGHTS, repeat=2),
            key=lambda w: np.mean(
                self._vote(glyphs[held_out], probabilities, w) == targets[held_out]
            ),
        )
        return self

    def _train(
        self, network: nn.Module, crops: list[np.ndarray], targets: np.ndarray, steps: int
    ) -> None:
        rng = random.Random(self.seed)
        network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

        def loss_at(step: int) -> Tensor:
            picks = rng.choices(range(len(crops)), k=BATCH_SIZE)
            strength = float(np.interp(step / steps, (0.6, 1), (1, 0.5)))
            with torch.autocast("cpu", torch.bfloat16):
                scores = network(_as_batch([distorted(crops[n], rng, strength) for n in picks]))
            truth = torch.from_numpy(targets[picks])[:, None].expand(-1, scores.shape[1])
            return nn.functional.cross_entropy(scores.float().mT, truth, label_smoothing=0.05)

        with tempfile.TemporaryDirectory() as folder:
            fit(network, loss_at, steps, 3e-3, Path(folder) / "network.pt")
        network.eval()

    @torch.no_grad()
    def _vectors(self, glyphs: Tensor) -> np.ndarray:
        return torch.cat([self.columns_.describe(part) for part in glyphs.split(256)]).numpy()

    def _svm_probabilities(self, glyphs: Tensor) -> np.ndarray:
        return softmax(4 * self.svm_.decision_function(self._vectors(glyphs)), axis=1)

    @torch.no_grad()
    def _vote(
        self, glyphs: Tensor, probabilities: np.ndarray, weights: tuple[float, ...]
    ) -> np.ndarray:
        """Return each glyph's class index, asking each level only about glyphs still in doubt."""
        votes = probabilities.copy()
        for level, weight in zip(self.levels_, weights, strict=True):
            doubtful = np.flatnonzero(votes.max(axis=1) < MIN_VOTE_SHARE * votes.sum(axis=1))
            if weight and len(doubtful):
                votes[doubtful] += weight * level(glyphs[doubtful]).softmax(2).mean(1).numpy()
        return votes.argmax(axis=1)

    def predict(self, images: Images) -> np.ndarray:
        glyphs = _as_batch([glyph_of(ink_of(image)) for image in images])
        return self.classes_[self._vote(glyphs, self._svm_probabilities(glyphs), self.weights_)]
