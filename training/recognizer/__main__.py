"""Train a line network, export it, and fit its SVM: `python -m training.recognizer [MODEL]`."""

import random

import click
import torch

from core.options import LINE_MODELS
from training.paths import CHECKPOINTS, MODELS
from training.recognizer import exchange
from training.recognizer.fit_svm import fit_svm, random_strips, save_replay
from training.recognizer.network import LineNetwork
from training.recognizer.train import train
from training.synth.handwriting import handwritten_line
from training.synth.lines import random_line


@click.command()
@click.argument("model", type=click.Choice(LINE_MODELS), default="print")
@click.option("--steps", type=int, help="[default: 32000 from nothing, else 12000]")
@click.option("--refine", is_flag=True, help="Go on from the shipped print network.")
@click.option("--svm-only", is_flag=True, help="Keep the shipped network.")
@click.option("--seed", default=1)
def main(model: str, steps: int | None, refine: bool, svm_only: bool, seed: int) -> None:
    """The handwriting network starts from the print one."""
    is_print = model == "print"
    lines = random_line if is_print else handwritten_line
    if not svm_only:
        torch.manual_seed(seed)
        strips = [s for _, s in random_strips(lines, 300, random.Random(seed)) if s.shape[1] > 120]
        is_new = is_print and not refine
        network = LineNetwork() if is_new else exchange.load(MODELS / "print.onnx", strips)
        usual, rate = (32_000, 3e-3) if is_new else (12_000, 8e-4 if is_print else 1.5e-3)
        checkpoint = CHECKPOINTS / f"{model}{'-refined' * refine}.pt"
        train(network, lines, steps or usual, rate, checkpoint, seed)
        exchange.save(network, strips, MODELS / f"{model}.onnx")
    frames = fit_svm(model, lines, 24_000 if is_print else 12_000, seed)
    if is_print:
        save_replay(frames)


if __name__ == "__main__":
    main()
