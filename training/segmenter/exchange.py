"""The page network to ONNX, and back, so that training can go on from the shipped model."""

from pathlib import Path
from typing import cast

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from training.export import export, fold_first_layer, quarters
from training.segmenter.network import SIZE_OFFSET, SIZE_SLOPE, PageNetwork

# The root mean square of a trained layer's weights, which the optimiser's steps are sized for.
WEIGHT_SCALE = 0.05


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


def save(network: PageNetwork, images: list[np.ndarray], path: Path) -> None:
    """Write the network as int8 ONNX, calibrated on these grey images."""
    export(_Exported(network), ["maps"], images, path)


def _convolutions(path: Path) -> list[list[Tensor]]:
    """Return each convolution's weights and biases, which have its normalisation folded in."""
    graph = onnx.load(path).graph
    arrays = {array.name: onnx.numpy_helper.to_array(array) for array in graph.initializer}
    sources = {node.output[0]: node.input for node in graph.node}

    def restored(name: str) -> Tensor:
        if name in arrays:
            return torch.tensor(arrays[name])
        levels, scale = (arrays[part] for part in sources[name][:2])
        return torch.from_numpy((levels.T * scale).T.astype(np.float32))

    return [[restored(n) for n in node.input[1:]] for node in graph.node if node.op_type == "Conv"]


@torch.no_grad()
def load(path: Path, images: list[np.ndarray]) -> PageNetwork:
    """Return the file's network. Its normalisations leave these images' activations as they are."""
    network = PageNetwork()
    *layers, head = (m for m in network.modules() if isinstance(m, nn.Conv2d | nn.BatchNorm2d))
    *saved, (head_weight, head_bias) = _convolutions(path)
    head.load_state_dict({"weight": head_weight, "bias": head_bias})
    saved[0][0] = nn.functional.pixel_shuffle(saved[0][0], 2)[:, :, 1:-1, 1:-1]
    for convolution, norm, (weight, bias) in zip(layers[::2], layers[1::2], saved, strict=True):
        gain = weight.square().mean((1, 2, 3)).sqrt().clamp(min=1e-8) / WEIGHT_SCALE
        convolution.weight.copy_(weight / gain[:, None, None, None])

        def calibrate(
            norm: nn.BatchNorm2d, inputs: tuple[Tensor], bias: Tensor = bias, gain: Tensor = gain
        ) -> None:
            variance, mean = torch.var_mean(inputs[0], (0, 2, 3))
            norm.running_mean, norm.running_var = mean, variance
            norm.weight.copy_(gain * (variance + norm.eps).sqrt())
            norm.bias.copy_(gain * mean + bias)
            norm._forward_pre_hooks.clear()

        norm.register_forward_pre_hook(calibrate)
    network.eval()(1 - torch.from_numpy(np.stack(images))[:, None] / 255)
    return network.train()
