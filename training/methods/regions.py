"""Method 3: multi-objective region sampling (Sarkhel et al., 2016)."""

from functools import cache
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import train_test_split
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import SVC

from training.methods import region_search
from training.methods.images import Images
from training.methods.region_features import FEATURES_PER_REGION, REGION_COUNT, RegionFeatures

# Each subset is judged by an SVM on no more than this many training images, half of them held out.
SEARCH_IMAGES = 3600


def region_svm(regions: tuple[int, ...] = tuple(range(REGION_COUNT))) -> Pipeline:
    """Return an SVM on the hull's features and those of the given regions."""
    return make_pipeline(RegionFeatures(regions), SVC(C=10))


class RegionSampling(ClassifierMixin, BaseEstimator):
    """Searches for few regions that read well, and fits an SVM on those."""

    def __init__(self, generations: int = 10, seed: int = 1) -> None:
        self.generations, self.seed = generations, seed

    def fit(self, images: Images, labels: np.ndarray) -> "RegionSampling":
        sample = np.random.default_rng(self.seed).permutation(len(labels))[:SEARCH_IMAGES]
        features = RegionFeatures().transform([images[n] for n in sample])
        fitted, held_out, fitted_labels, held_out_labels = train_test_split(
            features, labels[sample], test_size=0.5, random_state=self.seed
        )
        hull = np.ones(features.shape[1] - REGION_COUNT * FEATURES_PER_REGION, bool)

        @cache
        def objectives(subset: tuple[bool, ...]) -> tuple[float, float]:
            """Return a subset's error, and its number of regions, which stands for its time too."""
            used = np.concatenate([hull, np.repeat(subset, FEATURES_PER_REGION)])
            svm = SVC(C=10).fit(fitted[:, used], fitted_labels)
            return 1 - svm.score(held_out[:, used], held_out_labels), sum(subset)

        searches = {"NSGA-II": region_search.nsga2, "harmony search": region_search.harmony_search}
        found = {
            n: search(objectives, REGION_COUNT, self.generations, self.seed)
            for n, search in searches.items()
        }
        self.fronts_ = {
            name: region_search.score_subsets(f, objectives) for name, f in found.items()
        }
        # Only subsets that lose nothing against all the regions are candidates, if there are any.
        subsets, scores = np.vstack(list(found.values())), np.vstack(list(self.fronts_.values()))
        self.full_score_ = objectives((True,) * REGION_COUNT)
        is_good = scores[:, 0] <= max(self.full_score_[0], scores[:, 0].min())
        chosen = np.flatnonzero(is_good)[region_search.fuzzy_choice(scores[is_good])]
        self.score_, self.regions_ = scores[chosen], tuple(np.flatnonzero(subsets[chosen]).tolist())
        self.svm_ = region_svm(self.regions_).fit(images, labels)
        self.classes_ = self.svm_.classes_
        return self

    def predict(self, images: Images) -> np.ndarray:
        return self.svm_.predict(images)

    def plot(self, title: str, path: Path) -> None:
        """Draw the Pareto fronts and the chosen subset."""
        figure = Figure((6, 3.6), layout="constrained")
        axes = figure.subplots()
        for name, front in self.fronts_.items():
            errors, costs = front[np.argsort(front[:, 1])].T
            axes.plot(costs, 100 * errors, "o-", label=name)
        axes.plot(self.full_score_[1], 100 * self.full_score_[0], "ks", label="all regions")
        axes.plot(self.score_[1], 100 * self.score_[0], "r*", markersize=16, label="chosen")
        axes.set(title=title, xlabel="regions used", ylabel="error in the search, %")
        axes.set_xticks(range(0, REGION_COUNT + 1, 3))
        axes.legend()
        figure.savefig(path, dpi=100)
