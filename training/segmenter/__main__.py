"""Train and export the page network: `python -m training.segmenter`. Resumes if interrupted."""

import random
from pathlib import Path

import click
import torch

from training.paths import CHECKPOINTS, MODELS
from training.segmenter import exchange
from training.segmenter.network import PageNetwork
from training.segmenter.train import sample, train, training_page

# The learning rates for a new network, and for one that is already trained.
FRESH_RATE, REFINING_RATE = 4e-3, 1e-3


@click.command()
@click.option("--steps", default=10_000)
@click.option("--seed", default=1)
@click.option("--refine", is_flag=True, help="Go on from the shipped network.")
@click.option("--out", default=MODELS / "segmenter.onnx", type=Path)
def main(steps: int, seed: int, refine: bool, out: Path) -> None:
    torch.manual_seed(seed)
    rng = random.Random(seed)
    pages = [training_page(rng) for _ in range(10)]
    images = [sample(page, rng)[0] for page in pages for _ in range(4)]
    network = exchange.load(MODELS / "segmenter.onnx", images) if refine else PageNetwork()
    checkpoint = CHECKPOINTS / ("segmenter-refined.pt" if refine else "segmenter.pt")
    train(network, steps, REFINING_RATE if refine else FRESH_RATE, seed, checkpoint)
    trained = PageNetwork()
    trained.load_state_dict(torch.load(checkpoint)["average"])
    exchange.save(trained, images, out)


if __name__ == "__main__":
    main()
