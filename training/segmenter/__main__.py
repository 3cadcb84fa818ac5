"""Train and export the page network: `python -m training.segmenter`. Resumes if interrupted."""

import random
from typing import cast

import click
import torch
from torch import Tensor, nn

from training.export import export, fold_first_layer, quarters
from training.paths import MODELS
from training.segmenter.network import PageNetwork
from training.segmenter.train import CHECKPOINT, SIZE_OFFSET, SIZE_SLOPE, sample, train
from training.synth.pages import random_page


class _Exported(nn.Module):
    def __init__(self, network: PageNetwork) -> None:
        super().__init__()
        self.network = network
        fold_first_layer(cast(nn.Sequential, network.get_submodule("down.0.0")))

    def forward(self, image: Tensor) -> Tensor:
        logits = self.network((255 - quarters(image).float()) / 255)
        size = (logits[:, 4:5] * SIZE_SLOPE + SIZE_OFFSET).clamp(0, 1)
        planes = torch.cat([logits[:, :4].sigmoid(), size, logits[:, 5:].sigmoid()], 1)
        return (planes * 255 + 0.5).to(torch.uint8)


@click.command()
@click.option("--steps", default=10_000)
@click.option("--seed", default=1)
def main(steps: int, seed: int) -> None:
    train(steps, seed)
    network = PageNetwork()
    network.load_state_dict(torch.load(CHECKPOINT)["average"])
    rng = random.Random(seed)
    pages = [random_page(rng) for _ in range(8)]
    samples = [sample(page, rng)[0][None, None] for page in pages for _ in range(6)]
    export(_Exported(network), ["maps"], samples, MODELS / "segmenter.onnx")


if __name__ == "__main__":
    main()
