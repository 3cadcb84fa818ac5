"""Fit a linear multi-class SVM by Crammer and Singer's method."""

import warnings

import numpy as np


def fit_crammer_singer(
    vectors: np.ndarray, labels: np.ndarray, cost: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the classes, the weights, shaped (features, classes), and the biases.

    There must be at least three classes.
    """
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    svm = LinearSVC(
        C=cost, multi_class="crammer_singer", tol=0.1, intercept_scaling=4, random_state=0
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        svm.fit(vectors, labels)
    return svm.classes_, svm.coef_.T.astype(np.float32), svm.intercept_.astype(np.float32)
