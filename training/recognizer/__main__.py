"""Train the line network, export it, and fit its SVM: `python -m training.recognizer`."""

import random
from typing import cast

import click
import torch
from torch import Tensor, nn

from training.export import export, fold_first_layer, quarters
from training.paths import MODELS
from training.recognizer.fit_svm import fit_svm, random_strips
from training.recognizer.network import LineNetwork
from training.recognizer.train import CHECKPOINT, train


class _Exported(nn.Module):
    def __init__(self, network: LineNetwork) -> None:
        super().__init__()
        self.network = network
        fold_first_layer(cast(nn.Sequential, network.shapes[0]))

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        """A vector for each frame, and the probability that no character is there."""
        vectors = self.network(quarters(image).float() / 255)[0, :, 0].T
        head = self.network.head
        assert head.bias is not None
        return vectors, (vectors @ head.weight[:, :, 0, 0].T + head.bias).softmax(1)[:, 0]


@click.command()
@click.option("--steps", default=36_000)
@click.option("--svm-lines", default=40_000)
@click.option("--seed", default=1)
def main(steps: int, svm_lines: int, seed: int) -> None:
    train(steps, seed)
    network = LineNetwork()
    network.load_state_dict(torch.load(CHECKPOINT)["average"])
    samples = [
        strip for _, strip in random_strips(300, random.Random(seed)) if strip.shape[1] > 200
    ]
    export(_Exported(network), ["vectors", "blank"], samples, MODELS / "recognizer.onnx")
    head = network.head.state_dict()
    fit_svm((head["weight"][:, :, 0, 0].T.numpy(), head["bias"].numpy()), svm_lines, seed)


if __name__ == "__main__":
    main()
