"""The page network to ONNX, and back, so that training can go on from a shipped model."""

import copy
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from training.export import export
from training.layers import Residual
from training.restore import exported_convolutions, restore_layer
from training.segmenter import byte_graph
from training.segmenter.network import SIZE_OFFSET, SIZE_SLOPE, PageNetwork

# A map that the starting network lacks begins at this logit, which is nearly nothing everywhere.
_ABSENT = -5.0


class _Exported(nn.Module):
    def __init__(self, network: PageNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, image: Tensor) -> Tensor:
        logits = self.network(image)
        size = (logits[:, 4:5] * SIZE_SLOPE + SIZE_OFFSET).clamp(0, 1)
        planes = torch.cat([logits[:, :4].sigmoid(), size, logits[:, 5:].sigmoid()], 1)
        return (planes * 255 + 0.5).to(torch.uint8)


def save(network: PageNetwork, inputs: list[np.ndarray], path: Path) -> None:
    """Write the network as int8 ONNX, quantised for the ranges that these inputs give."""
    batches = [cells[None] for cells in inputs]
    export(_Exported(copy.deepcopy(network)), ["maps"], batches, path, (1, 2))
    byte_graph.rewrite(path)


@torch.no_grad()
def load(path: Path, inputs: list[np.ndarray]) -> PageNetwork:
    """Return the network of an ONNX file, ready for more training on inputs like these.

    Layers, input channels and maps that the file lacks begin with next to no effect.
    """
    network, saved = PageNetwork(), exported_convolutions(path)
    # Release 0.2.0's file has plain convolutions, and later ones have been rewritten.
    for node, arrays in byte_graph.convolutions(path).items():
        saved[node] = [torch.tensor(array) for array in arrays]
    modules = dict(network.named_modules())
    for module in modules.values():
        if isinstance(module, Residual):
            nn.init.constant_(module.get_parameter("branch.1.weight"), 0.02)
    weight, bias = saved.pop(byte_graph.HEAD)
    network.head.weight.zero_()[: len(weight)] = weight
    network.get_parameter("head.bias").fill_(_ABSENT)[: len(bias)] = bias
    for node, (weight, bias) in saved.items():
        block = network.get_submodule(_module_name(node))
        convolution, norm, _ = block.children()
        assert isinstance(convolution, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d)
        restore_layer(convolution, norm, weight, bias)
    network.eval()(torch.from_numpy(np.stack(inputs)))
    return network.train()


def _module_name(node: str) -> str:
    """Return the block of a node: "/network/down.0/down.0.2/branch/branch.0/Conv" is in "down.0.2.branch"."""
    *blocks, _, _ = node.split("/")[2:]
    return ".".join(blocks[-2:]) if blocks[-1] == "branch" else blocks[-1]
