"""Fit the shipped ranking SVM: `python -m training.summaries`."""

import numpy as np

from training.paths import MODELS
from training.summaries.fit import SHIPPED_SETS, fit, records

if __name__ == "__main__":
    np.savez(
        MODELS / "summary.npz", weights=fit([r for name in SHIPPED_SETS for r in records(name)])
    )
