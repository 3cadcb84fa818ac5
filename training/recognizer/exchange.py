"""The line network to ONNX, and back, so that training can go on from a shipped model."""

from pathlib import Path
from typing import cast

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from training.export import export, fold_first_layer, output_layer, quarters
from training.recognizer.network import LineNetwork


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


def save(network: LineNetwork, strips: list[np.ndarray], path: Path) -> None:
    export(_Exported(network), ["vectors", "blank"], strips, path)


def _convolutions(path: Path) -> list[list[Tensor]]:
    """The weights and biases, which have the normalisation folded into them."""
    graph = onnx.load(path).graph
    arrays = {array.name: onnx.numpy_helper.to_array(array) for array in graph.initializer}
    sources = {node.output[0]: node.input for node in graph.node}

    def restored(name: str) -> Tensor:
        levels, scale = (arrays[part] for part in sources[name][:2])
        return torch.from_numpy((levels.T * scale).T.astype(np.float32))

    return [[restored(n) for n in node.input[1:]] for node in graph.node if node.op_type == "Conv"]


@torch.no_grad()
def load(path: Path, strips: list[np.ndarray]) -> LineNetwork:
    """Each normalisation is set to leave these strips' activations as they are in the file."""
    network = LineNetwork()
    layers = [m for m in network.modules() if isinstance(m, nn.Conv2d | nn.BatchNorm2d)][:-1]
    for convolution, norm, (weight, bias) in zip(
        layers[::2], layers[1::2], _convolutions(path), strict=True
    ):
        is_first = convolution is layers[0]
        convolution.weight.copy_(nn.functional.pixel_shuffle(weight, 2) if is_first else weight)

        def undo(norm: nn.BatchNorm2d, inputs: tuple[Tensor], bias: Tensor = bias) -> None:
            variance, mean = torch.var_mean(inputs[0], (0, 2, 3))
            norm.running_mean, norm.running_var = mean, variance
            norm.weight.copy_((variance + norm.eps).sqrt())
            norm.bias.copy_(mean + bias)
            norm._forward_pre_hooks.clear()

        norm.register_forward_pre_hook(undo)
    network.eval()(torch.from_numpy(np.hstack(strips) / np.float32(255))[None, None])
    weights, biases = output_layer(path)
    network.head.load_state_dict(
        {"weight": torch.tensor(weights.T[:, :, None, None]), "bias": torch.tensor(biases)}
    )
    return network.train()
