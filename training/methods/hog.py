"""Method 1: morphology, Canny, HOG, feature selection and an SVM (Dhankhar et al., 2022)."""

import cv2
import numpy as np
from skimage.feature import hog
from sklearn.base import ClassifierMixin
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import BaggingClassifier
from sklearn.feature_selection import SelectPercentile, VarianceThreshold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from training.methods.images import GlyphFeatures

# Straightening a letter fully would take the slant out of strokes that are meant to have it.
STRAIGHTENING = 0.1
DIRECTIONS = 12


def clean_glyph(glyph: np.ndarray) -> np.ndarray:
    """Straighten and smooth a glyph, and close small breaks by dilation and erosion."""
    moments, side = cv2.moments(glyph), len(glyph)
    slant = STRAIGHTENING * np.clip(moments["mu11"] / (moments["mu02"] + 1), -0.5, 0.5)
    upright = cv2.warpAffine(
        glyph, np.array([[1, -slant, slant * side / 2], [0, 1, 0]]), (side, side)
    )
    kernel = np.ones((2, 2), np.uint8)
    closed = cv2.erode(cv2.dilate(upright, kernel, anchor=(0, 0)), kernel, anchor=(1, 1))
    return cv2.GaussianBlur(closed, (0, 0), 0.8)


def _signed_histograms(grey: np.ndarray) -> np.ndarray:
    """Return histograms of gradients over a full turn.

    Unlike scikit-image's, these tell a stroke's two sides apart, which saves a third of the errors.
    """
    dx, dy = cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1)
    strength, angle = (plane[..., None] for plane in cv2.cartToPolar(dx, dy))
    offsets = (angle * DIRECTIONS / (2 * np.pi) - np.arange(DIRECTIONS) + 1) % DIRECTIONS - 1
    votes = (strength * np.maximum(0, 1 - np.abs(offsets))).astype(np.float32)
    return np.sqrt(cv2.GaussianBlur(votes, (0, 0), 1.7)[2::4, 2::4]).ravel() / 25


def gradient_features(glyph: np.ndarray) -> np.ndarray:
    """Return histograms of the Canny edges and, as edges alone lose too much, of the grey levels."""
    grey = clean_glyph(glyph)
    edges = cv2.GaussianBlur(cv2.Canny(grey, 100, 250), (0, 0), 0.8)
    return np.concatenate(
        [_signed_histograms(grey), hog(edges, 9, (8, 8), (2, 2), block_norm="L1-sqrt")]
    )


def features(components: int = 130) -> Pipeline:
    """Return a transformer that drops features that say little, and then those that repeat others."""
    return make_pipeline(
        GlyphFeatures(gradient_features),
        VarianceThreshold(),
        SelectPercentile(percentile=85),
        PCA(components, random_state=0),
    )


def classifiers() -> dict[str, ClassifierMixin]:
    """Return the paper's SVM and the five classifiers that it is compared with, by name."""
    return {
        "SVM": SVC(C=8, cache_size=1000),
        "quadratic SVM": SVC(C=8, kernel="poly", degree=2, coef0=1, cache_size=1000),
        "subspace discriminant": BaggingClassifier(
            LinearDiscriminantAnalysis("lsqr"), 30, max_features=0.5, random_state=0
        ),
        "k-NN": KNeighborsClassifier(1),
        "weighted k-NN": KNeighborsClassifier(10, weights="distance"),
        "bagged trees": BaggingClassifier(
            DecisionTreeClassifier(max_features="sqrt"), 30, random_state=0
        ),
    }
