"""Train and export the page network: `python -m training.segmenter`. Resumes if interrupted."""

import random
from pathlib import Path

import click
import torch

from core.models import open_network
from training.paths import CHECKPOINTS, MODELS
from training.segmenter import exchange
from training.segmenter.crops import random_crop
from training.segmenter.real_sheets import training_sheets
from training.segmenter.train import random_sheet, train


@click.command()
@click.option(
    "--start",
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The network to go on from. It also marks the real pages' pictures, rules and adverts.",
)
@click.option("--steps", default=14_500)
@click.option("--seed", default=1)
def main(start: Path, steps: int, seed: int) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    rng = random.Random(seed)
    generated = [random_sheet(rng) for _ in range(8)]
    typical = [random_crop(sheet, rng).cells for sheet in generated * 3]
    network = exchange.load(start, typical)
    teacher = CHECKPOINTS / "segmenter-start.onnx"
    teacher.parent.mkdir(exist_ok=True)
    exchange.save(network, typical, teacher)
    real, weights = training_sheets(open_network(teacher))
    train(network, real, weights, steps, CHECKPOINTS / "segmenter.pt", seed)
    typical += [random_crop(sheet, rng).cells for sheet in rng.choices(real, weights, k=40)]
    rng.shuffle(typical)
    exchange.save(network, typical, MODELS / "segmenter.onnx")


if __name__ == "__main__":
    main()
