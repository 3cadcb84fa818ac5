"""Networks as int8 ONNX files that take and give bytes where they can."""

import tempfile
import warnings
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime import quantization
from torch import nn


class _Samples(quantization.CalibrationDataReader):
    def __init__(self, images: Iterable[np.ndarray]) -> None:
        self.images = iter(images)

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(({"image": image} for image in self.images), None)


def fold_first_layer(block: nn.Sequential) -> None:
    """Make a convolution of stride 2 take `quarters`. The result is the same, and
    ONNX Runtime has a fast int8 kernel only for four channels or more."""
    old = block[0]
    assert isinstance(old, nn.Conv2d)
    spare = (6 - old.kernel_size[0]) // 2
    new = nn.Conv2d(4 * old.in_channels, old.out_channels, 3, padding=1, bias=False)
    new.weight.data = quarters(nn.functional.pad(old.weight.data, [spare] * 4))
    block[0] = new


def quarters(image: torch.Tensor) -> torch.Tensor:
    """Return each square of four pixels as four channels. Both sides must be even."""
    return nn.functional.pixel_unshuffle(image, 2)


def export(
    module: nn.Module,
    outputs: list[str],
    samples: list[np.ndarray],
    path: Path,
    image_axes: tuple[int, int] = (2, 3),
) -> None:
    """Quantise everything between the input and the nodes under a submodule named `head`.

    Each sample is a whole input. `image_axes` are those of its height and width, which may vary.
    """
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        plain = Path(folder) / "plain.onnx"
        torch.onnx.export(
            module.eval(),
            (torch.from_numpy(samples[0]),),
            plain,
            dynamo=False,
            input_names=["image"],
            output_names=outputs,
            opset_version=17,
            dynamic_axes={"image": dict(zip(image_axes, ("height", "width"), strict=True))},
        )
        graph = onnx.load(plain).graph
        exact = [
            node.name for node in graph.node if node.name.count("/") < 2 or "/head/" in node.name
        ]
        quantization.quantize_static(
            plain,
            path,
            _Samples(samples),
            per_channel=True,
            nodes_to_exclude=exact,
            activation_type=quantization.QuantType.QUInt8,
            weight_type=quantization.QuantType.QInt8,
            # Seven-bit weights cannot overflow the 16-bit sums of processors without VNNI.
            reduce_range=True,
            extra_options={"CalibMovingAverage": True, "CalibMovingAverageConstant": 0.05},
        )


def output_layer(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """Return the weights and biases of an exported line network's own classifier."""
    graph = onnx.load(path).graph
    arrays = {array.name: onnx.numpy_helper.to_array(array) for array in graph.initializer}
    [product] = [node for node in graph.node if node.op_type == "MatMul"]
    return arrays[product.input[1]], arrays["network.head.bias"]
