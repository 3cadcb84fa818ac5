"""Method 2: thinning, subgroups by the vertical bar, and a network for each (Indira et al., 2012)."""

from collections import Counter
from enum import IntEnum

import cv2
import numpy as np
from skimage.morphology import skeletonize
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline, make_pipeline

from core.characters.glyphs import SIDE, ink_box
from training.methods.images import Images, StatelessTransformer

# A bar runs down this share of the letter; one beyond this share of its width is at the right.
BAR_HEIGHT, RIGHT_BAR_POSITION = 0.85, 0.68


class Bar(IntEnum):
    """Where a letter has its vertical bar."""

    NONE = 0
    MIDDLE = 1
    RIGHT = 2


class Skeletonizer(StatelessTransformer):
    """Binarises dark print, removes noise, scales it to fill 32 by 32 pixels, and thins it."""

    def transform(self, images: Images) -> np.ndarray:
        return np.array([_skeleton(image) for image in images])


def _skeleton(image: np.ndarray) -> np.ndarray:
    ink = cv2.medianBlur(cv2.threshold(image, 127, 255, cv2.THRESH_BINARY_INV)[1], 5)
    _, pieces, stats, _ = cv2.connectedComponentsWithStats(ink)
    ink = ink * (stats[:, 4] > 0.04 * np.count_nonzero(ink))[pieces.astype(int)]
    left, top, right, bottom = ink_box(ink) or (0, 0, 1, 1)
    scaled = cv2.resize(ink[top:bottom, left:right], (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    return skeletonize(scaled > 90)


def find_bar(skeleton: np.ndarray) -> Bar:
    """Return where the bar is, judged in the lower part, below any marks over the shirorekha."""
    widened = cv2.dilate(skeleton.view(np.uint8), np.ones((1, 3), np.uint8))
    columns = np.flatnonzero(widened[SIDE // 4 : -3].mean(axis=0) > BAR_HEIGHT)
    if not len(columns):
        return Bar.NONE
    return Bar.RIGHT if columns[-1] > RIGHT_BAR_POSITION * SIDE else Bar.MIDDLE


def _network_inputs(skeletons: np.ndarray) -> np.ndarray:
    """Return the skeletons blurred and halved, with the shape (skeletons, 256)."""
    blurred = (cv2.GaussianBlur(s.astype(np.float32), (0, 0), 1.2)[::2, ::2] for s in skeletons)
    return 4 * np.array([plane.ravel() for plane in blurred])


class SubgroupNetworks(ClassifierMixin, BaseEstimator):
    """A back-propagation network for each kind of bar or, if not `grouped`, one for all."""

    def __init__(self, grouped: bool = True) -> None:
        self.grouped = grouped

    def _groups(self, skeletons: np.ndarray) -> np.ndarray:
        return np.array([find_bar(skeleton) * self.grouped for skeleton in skeletons])

    def fit(self, skeletons: np.ndarray, labels: np.ndarray) -> "SubgroupNetworks":
        """Fit each group's network. A letter belongs to every group that has examples of it."""
        groups, inputs = self._groups(skeletons), _network_inputs(skeletons)
        self.classes_ = np.unique(labels)
        self.networks_ = {
            group: MLPClassifier((96,), alpha=0.05, max_iter=400, tol=1e-3, random_state=0).fit(
                inputs[groups == group], labels[groups == group]
            )
            for group, _ in Counter(groups.tolist()).most_common()
        }
        return self

    def predict(self, skeletons: np.ndarray) -> np.ndarray:
        groups, inputs = self._groups(skeletons), _network_inputs(skeletons)
        predicted, largest = np.empty(len(inputs), self.classes_.dtype), next(iter(self.networks_))
        for group in set(groups.tolist()):
            network = self.networks_.get(group, self.networks_[largest])
            predicted[groups == group] = network.predict(inputs[groups == group])
        return predicted


def subgroup_networks(grouped: bool = True) -> Pipeline:
    """Return the whole method, from grey images to letters."""
    return make_pipeline(Skeletonizer(), SubgroupNetworks(grouped))
