"""Rewrite the quantised page network so that it works on bytes, channels last, up to its head.

ONNX Runtime would otherwise spend a third of its time converting, transposing and enlarging. The
maps stay the same but for rounding. The operators are ONNX Runtime's own, from `com.microsoft`.
"""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from training.segmenter.network import PLANES, SIZE_OFFSET, SIZE_SLOPE

FIRST, HEAD = "/network/down.0/down.0.0/down.0.0.0/Conv", "/network/head/Conv"
_BAND_PHASES = 4
_SIZE = _BAND_PHASES + PLANES.index("size")
# A logit is a byte, in these steps from this zero. That spans all levels of a map.
_LOGIT_STEP, _LOGIT_ZERO = 0.05, 128
# The size map needs no sigmoid, so the head is scaled to give its level in place of a logit.
_SIZE_GAIN = 255 * SIZE_SLOPE * _LOGIT_STEP
_SIZE_SHIFT = (255 * SIZE_OFFSET - _LOGIT_ZERO) * _LOGIT_STEP
# Seven-bit weights cannot overflow the 16-bit sums of processors without VNNI.
_MAX_WEIGHT = 64
# The quantiser gives this scale to a layer that answered nothing but zeros.
_DEAD_SCALE = 1.0


@dataclass(frozen=True)
class _Bytes:
    """A tensor of batch, rows, columns and channels. A value is `scale` times its byte less `zero`."""

    name: str
    channels: int
    scale: float
    zero: int = 0
    # It stands for a tensor of twice its width and height, which is never made.
    is_enlarged: bool = False

    @property
    def coding(self) -> list[np.generic]:
        return [np.float32(self.scale), np.uint8(self.zero)]


class _Graph:
    """The nodes and constants of the new graph."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def add(self, operator: str, inputs: list[Any], name: str = "", **attributes: Any) -> str:  # noqa: ANN401
        """Add a node and return its output's name. An input that is no name becomes a constant."""
        name = name or f"{operator}{len(self.nodes)}"
        names = [part if isinstance(part, str) else f"{name}.{n}" for n, part in enumerate(inputs)]
        for part, its_name in zip(inputs, names, strict=True):
            if not isinstance(part, str):
                self.constants.append(numpy_helper.from_array(np.asarray(part), its_name))
        domain = "com.microsoft" if operator.startswith("QLinear") else None
        self.nodes.append(
            helper.make_node(operator, names, [name], name, None, domain, **attributes)
        )
        return name

    def convolve(
        self, x: _Bytes, weight: np.ndarray, bias: np.ndarray, y: _Bytes, **geometry: list[int]
    ) -> None:
        """Add the convolution that makes `y` of `x`."""
        scales = np.maximum(np.abs(weight).max(axis=(1, 2, 3)), 1e-9) / _MAX_WEIGHT
        levels = np.rint(weight / scales[:, None, None, None]).astype(np.int8)
        kernel = [levels, scales.astype(np.float32), np.zeros(len(levels), np.int8)]
        offsets = np.rint(bias / (scales * x.scale)).astype(np.int32)
        inputs = [x.name, *x.coding, *kernel, *y.coding, offsets]
        self.add("QLinearConv", inputs, y.name, channels_last=1, **geometry)

    def convolve_in_pairs(
        self, x: _Bytes, weight: np.ndarray, bias: np.ndarray, y: _Bytes
    ) -> _Bytes:
        """Compute a 3 x 3 convolution for two columns at once, as 16 channels would idle the processor."""
        paired = np.concatenate([np.pad(weight, [(0, 0)] * 3 + [pad]) for pad in ((0, 1), (1, 0))])
        self.convolve(x, paired, np.tile(bias, 2), y, pads=[1] * 4, strides=[1, 2])
        return replace(y, name=self.add("Reshape", [y.name, [0, 0, -1, y.channels]]))

    def sum(self, a: _Bytes, b: _Bytes, scale: float) -> _Bytes:
        """Return `a + b` with this scale. Only `b` may be enlarged."""
        first, second, y = a.name, b.name, replace(a, scale=scale)
        if b.is_enlarged:
            # Each of b's pixels is written twice, and each of its rows is added to two rows.
            wide = self.add("Concat", [b.name, b.name], axis=3)
            rows = self.add("Reshape", [wide, [0, 0, 1, -1]])
            shape = self.add("Mul", [self.add("Shape", [rows]), [1, 1, 2, 1]])
            first, second = self.add("Reshape", [a.name, shape]), rows
        total = self.add("QLinearAdd", [first, *a.coding, second, *b.coding, *y.coding])
        if b.is_enlarged:
            total = self.add("Reshape", [total, self.add("Shape", [a.name])])
        return replace(y, name=total)

    def head(self, x: _Bytes, weight: np.ndarray, bias: np.ndarray) -> None:
        """Add the last layer, which gives the maps as planes. Rounded weights would bias them."""
        weight, bias = weight[:, :, 0, 0].copy(), bias.copy()
        weight[_SIZE] *= _SIZE_GAIN
        bias[_SIZE] = bias[_SIZE] * _SIZE_GAIN + _SIZE_SHIFT
        cells = self.add("Reshape", [x.name, [-1, x.channels]])
        # After a DequantizeLinear, ONNX Runtime would round the weights by itself.
        values = self.add("Cast", [cells], to=onnx.TensorProto.FLOAT)
        self.add("Gemm", [values, weight, bias], HEAD, transB=1, alpha=x.scale)
        logits = _Bytes(HEAD, len(bias), _LOGIT_STEP, _LOGIT_ZERO)
        shape = self.add("Concat", [[1, -1], self.add("Shape", [x.name], start=1, end=3)], axis=0)
        rows = self.add("Transpose", [self.add("QuantizeLinear", [HEAD, *logits.coding])])
        planes = self.add("Reshape", [rows, shape])
        band, size, rest = (
            self.add("Slice", [planes, [start], [end], [1]])
            for start, end in ((0, _SIZE), (_SIZE, _SIZE + 1), (_SIZE + 1, len(bias)))
        )
        band, rest = (
            self.add("QLinearSigmoid", [part, *logits.coding, np.float32(1 / 255), np.uint8(0)])
            for part in (band, rest)
        )
        self.add("Concat", [band, size, rest], "maps", axis=1)


def rewrite(path: Path) -> None:
    """Replace a file that `training.export` wrote. Layers that never answer are left out."""
    old, new = onnx.load(path), _Graph()
    arrays = {array.name: numpy_helper.to_array(array) for array in old.graph.initializer}
    scales = {
        node.input[0]: float(arrays[node.input[1]])
        for node in old.graph.node
        if node.op_type == "QuantizeLinear"
    }
    # What each tensor of the old graph has become.
    made = {"image": _Bytes("image", 8, 1 / 255)}
    for node in old.graph.node:
        inputs, output = [made[name] for name in node.input if name in made], node.output[0]
        if node.op_type == "DequantizeLinear" and node.input[0] in arrays:
            arrays[output] = (arrays[node.input[0]].T * arrays[node.input[1]]).T
        elif node.op_type == "Conv":
            weight, bias = (arrays[name] for name in node.input[1:])
            if node.name == HEAD:
                new.head(inputs[0], weight, bias)
                break
            y = _Bytes(node.name, len(bias), scales[output])
            if node.name == FIRST:
                made[output] = new.convolve_in_pairs(inputs[0], weight, bias, y)
            elif y.scale != _DEAD_SCALE:
                geometry = {each.name: list(each.ints) for each in node.attribute if each.ints}
                new.convolve(inputs[0], weight, bias, y, **geometry)
                made[output] = y
        elif node.op_type == "Add" and len(inputs) == 2:
            made[output] = new.sum(inputs[0], inputs[1], scales[output])
        elif node.op_type == "Resize":
            made[output] = replace(inputs[0], is_enlarged=True)
        elif inputs:
            made[output] = inputs[0]
    graph = helper.make_graph(new.nodes, "page", old.graph.input, old.graph.output, new.constants)
    operators = [*old.opset_import, helper.make_opsetid("com.microsoft", 1)]
    onnx.save(helper.make_model(graph, opset_imports=operators, ir_version=old.ir_version), path)


def convolutions(path: Path) -> dict[str, list[np.ndarray]]:
    """Return the weights and biases that each layer of a rewritten file had before, by its name."""
    graph = onnx.load(path).graph
    arrays = {array.name: numpy_helper.to_array(array) for array in graph.initializer}
    layers = {}
    for node in graph.node:
        if node.op_type == "QLinearConv":
            input_scale, levels, scales, offsets = (arrays[node.input[n]] for n in (1, 3, 4, 8))
            weight, bias = (levels.T * scales).T, offsets.astype(np.float32) * scales * input_scale
            if node.name == FIRST:
                weight, bias = weight[: len(bias) // 2, :, :, :3], bias[: len(bias) // 2]
            layers[node.name] = [weight, bias]
        elif node.op_type == "Gemm":
            weight, bias = (arrays[name].copy() for name in node.input[1:])
            weight[_SIZE] /= _SIZE_GAIN
            bias[_SIZE] = (bias[_SIZE] - _SIZE_SHIFT) / _SIZE_GAIN
            layers[node.name] = [weight[:, :, None, None], bias]
    return layers
