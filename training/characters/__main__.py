"""Train the glyph network, export it, and fit each script's SVM: `python -m training.characters`."""

import random
from typing import cast

import click
from torch import Tensor, nn

from core.characters.distortion import distorted
from training.characters.fit_svms import fit_svms
from training.characters.network import GlyphNetwork, train_network
from training.characters.pools import load_pools
from training.export import export, fold_first_layer, quarters
from training.paths import MODELS


class _ExportedNetwork(nn.Module):
    """The network as it ships: it takes a glyph's bytes and returns its vector."""

    def __init__(self, network: GlyphNetwork) -> None:
        super().__init__()
        self.network = network
        fold_first_layer(cast(nn.Sequential, network.shapes[0]))
        # The last product and its normalisation stay floats.
        self.head, network.shapes = network.shapes[-4:], cast(nn.Sequential, network.shapes[:-4])

    def forward(self, image: Tensor) -> Tensor:
        return self.head(self.network(quarters(image).float() / 255))


@click.command()
@click.option("--steps", default=27_000)
@click.option("--svm-only", is_flag=True, help="Keep the shipped network.")
@click.option("--seed", default=1)
def main(steps: int, svm_only: bool, seed: int) -> None:
    """Train the network unless --svm-only is given, and then fit the SVMs."""
    if not svm_only:
        rng = random.Random(seed)
        samples = [distorted(pool.pick(rng)[0], rng) for pool in load_pools(seed) * 30]
        export(
            _ExportedNetwork(train_network(steps, seed)),
            ["vector"],
            [glyph[None, None] for glyph in samples],
            MODELS / "glyphs.onnx",
        )
    fit_svms(seed)


if __name__ == "__main__":
    main()
