"""Put an exported network's weights back into torch, so that training can go on from a shipped model."""

from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn


def exported_convolutions(path: Path) -> dict[str, list[Tensor]]:
    """Return each convolution's weights and biases, by the name of its node in the ONNX file.

    The normalisation that followed a convolution is folded into them.
    """
    graph = onnx.load(path).graph
    arrays = {array.name: onnx.numpy_helper.to_array(array) for array in graph.initializer}
    sources = {node.output[0]: node.input for node in graph.node}

    def restored(name: str) -> Tensor:
        if name in arrays:
            return torch.tensor(arrays[name])
        levels, scale = (arrays[part] for part in sources[name][:2])
        return torch.from_numpy((levels.T * scale).T.astype(np.float32))

    convolutions = (node for node in graph.node if node.op_type == "Conv")
    return {node.name: [restored(name) for name in node.input[1:]] for node in convolutions}


@torch.no_grad()
def restore_layer(
    convolution: nn.Conv2d, norm: nn.BatchNorm2d, weight: Tensor, bias: Tensor
) -> None:
    """Make a convolution and its normalisation compute what an exported convolution did.

    Input channels that the export lacks get weights of zero. The normalisation is set by the next
    batch that passes through it in eval mode, which should be typical of the training data.
    """
    convolution.weight.zero_()[:, : weight.shape[1]] = weight

    def measure(norm: nn.BatchNorm2d, inputs: tuple[Tensor]) -> None:
        variance, mean = torch.var_mean(inputs[0], (0, 2, 3))
        norm.running_mean, norm.running_var = mean, variance
        norm.weight.data = (variance + norm.eps).sqrt()
        norm.bias.data = mean + bias
        hook.remove()

    hook = norm.register_forward_pre_hook(measure)


@torch.no_grad()
def rescale_layer(convolution: nn.Conv2d, norm: nn.BatchNorm2d, size: float) -> None:
    """Give each channel's weights this root mean square, without changing what the layer computes.

    A step of training changes small weights more than large ones. Exported weights are small and
    uneven, so without this the first steps undo much of what was learnt.
    """
    assert norm.running_mean is not None and norm.running_var is not None
    scales = size / convolution.weight.square().mean((1, 2, 3)).sqrt().clamp(min=1e-4)
    convolution.weight *= scales[:, None, None, None]
    norm.running_mean *= scales
    norm.running_var = (norm.running_var + norm.eps) * scales**2 - norm.eps
