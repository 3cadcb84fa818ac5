"""The whole of the assembler's training, for all real pages or for all but one fold of them."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import torch

from core.models import network_hash
from training.articles.examples import generated_examples, real_examples
from training.articles.export import export_stacking, export_stories
from training.articles.fit import fit_on_generated, fit_on_real, fit_stacking
from training.articles.folds import drawing_weights, fold_of
from training.articles.networks import StoryNetwork
from training.articles.samples import Sample, make_sample
from training.paths import CHECKPOINTS

# Each whole real page is trained on with its blocks cut in this many ways.
GRAPHS_A_REAL_PAGE = 2


@dataclass(frozen=True)
class Schedule:
    """How much training there is. The defaults are those of the shipped model."""

    generated_pages: int = 450
    members: int = 3
    stacking_steps: int = 1500
    generated_steps: int = 1100
    real_steps: int = 700
    seed: int = 1


def examples_folder() -> Path:
    """Return where pages are kept once read. Other networks read them otherwise, so each has its own."""
    return CHECKPOINTS / "articles" / f"{network_hash('segmenter')}-{network_hash('print')}"


class Recipe:
    """Trains on generated pages and these label files. Every step resumes from what is on disk."""

    def __init__(self, labels: Sequence[Path], schedule: Schedule, folder: Path) -> None:
        torch.set_num_threads(1)
        self._labels, self._schedule, self._folder = labels, schedule, folder

    def train(self, held_out: int | None = None) -> dict[str, bytes]:
        """Return the ONNX files by their names. Nothing in them has seen the fold `held_out`."""
        schedule, generated = self._schedule, self._generated
        real = [s for s in self._real if held_out is None or fold_of(s.name) != held_out]
        folder = self._checkpoints(generated + real)
        path = folder / "stacking.pt"
        stacking = fit_stacking(generated + real, schedule.stacking_steps, path, schedule.seed)
        members = list(self._starts)
        for n, start in enumerate(members if real else ()):
            path = folder / f"stories-{n}.pt"
            weights, steps = drawing_weights(real), schedule.real_steps
            members[n] = fit_on_real(
                start, generated, real, weights, steps, path, schedule.seed + n
            )
        largest = max(generated, key=lambda sample: len(sample.line_pairs))
        return {
            "stacking": export_stacking(stacking, largest),
            "stories": export_stories(members, largest),
        }

    @cached_property
    def _generated(self) -> list[Sample]:
        examples = generated_examples(
            self._folder, self._schedule.generated_pages, self._schedule.seed
        )
        return [sample for example in examples if (sample := make_sample(example, 1))]

    @cached_property
    def _real(self) -> list[Sample]:
        examples = (
            example for path in self._labels for example in real_examples(self._folder, path)
        )
        samples = (make_sample(e, 1 if ".cut" in e.name else GRAPHS_A_REAL_PAGE) for e in examples)
        return [sample for sample in samples if sample]

    @cached_property
    def _starts(self) -> list[StoryNetwork]:
        """The committee's members after the generated pages, which all folds share."""
        steps, seed = self._schedule.generated_steps, self._schedule.seed
        folder = self._checkpoints(self._generated)
        return [
            fit_on_generated(self._generated, steps, folder / f"stories-{n}.pt", seed + n)
            for n in range(self._schedule.members)
        ]

    def _checkpoints(self, samples: Sequence[Sample]) -> Path:
        """Return a folder that only a run on the same samples and schedule resumes from."""
        digest = hashlib.sha256(repr(self._schedule).encode())
        for graph in (sample.graphs[0] for sample in samples):
            for array in (graph.blocks, graph.pairs, graph.truth.part, graph.truth.together):
                digest.update(array.tobytes())
        return self._folder / f"run-{digest.hexdigest()[:12]}"
