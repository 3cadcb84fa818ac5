"""Method 5: zoning, moment and chain-code features, under the classifiers that surveys compare."""

import cv2
import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from core.characters.glyphs import INKED, SIDE
from training.methods.images import GlyphFeatures

# Freeman's code for a step of (dy + 1, dx + 1).
_FREEMAN_CODES = np.array([[3, 2, 1], [4, 0, 0], [5, 6, 7]])
_MOMENTS = ("nu20", "nu11", "nu02", "nu30", "nu21", "nu12", "nu03")


def chain_codes(glyph: np.ndarray) -> np.ndarray:
    """Return how often the outline takes each of the eight directions, in each of 4 by 4 zones."""
    steps = np.zeros((SIDE, SIDE, 8), np.float32)
    ink = (glyph >= INKED).view(np.uint8)
    for contour in cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
        points = contour[:, 0].astype(int)
        dx, dy = (np.roll(points, -1, axis=0) - points).T
        steps[points[:, 1], points[:, 0], _FREEMAN_CODES[dy + 1, dx + 1]] = 1
    return np.sqrt(cv2.GaussianBlur(steps, (0, 0), 2.8)[4::8, 4::8]).ravel()


def _features(glyph: np.ndarray) -> np.ndarray:
    zones = cv2.resize(glyph, (8, 8), interpolation=cv2.INTER_AREA).ravel() / 255
    moments = cv2.moments((glyph >= INKED).view(np.uint8))
    return np.concatenate([zones / 4, [moments[name] for name in _MOMENTS], chain_codes(glyph)])


def features() -> GlyphFeatures:
    """Return a transformer that gives zoning, moment and chain-code features."""
    return GlyphFeatures(_features)


def classifiers() -> dict[str, ClassifierMixin]:
    """Return the classifiers that the surveys compare, by name."""
    svms = {}
    for kernel in ("linear", "poly", "rbf"):
        # SVC itself sets every class against every other.
        svm = SVC(C=2 if kernel == "linear" else 10, kernel=kernel, coef0=1)
        svms[f"{kernel} SVM, one against one"] = svm
        svms[f"{kernel} SVM, one against all"] = OneVsRestClassifier(svm)
    return svms | {
        "network": MLPClassifier((128,), alpha=0.01, max_iter=400, tol=1e-3, random_state=0),
        "decision tree": DecisionTreeClassifier(random_state=0),
    }
