"""The line network to ONNX, and back, so that training can go on from a shipped model."""

import copy
import hashlib
import random
from pathlib import Path
from typing import cast

import numpy as np
import onnxruntime
import torch
from scipy.special import log_softmax
from torch import Tensor, nn

from core.recognize.frames import describe
from training.export import export, fold_first_layer, output_layer, quarters
from training.recognizer.network import LineNetwork
from training.restore import exported_convolutions, restore_layer
from training.synth.lines import Lines
from training.synth.wear import degrade


class _Exported(nn.Module):
    def __init__(self, network: LineNetwork) -> None:
        super().__init__()
        self.network = network
        fold_first_layer(cast(nn.Sequential, network.shapes[0]))

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        """Return a vector for each frame, and the probability that no character is there."""
        vectors = self.network(quarters(image).float() / 255)[0, :, 0].T
        head = self.network.head
        assert head.bias is not None
        return vectors, (vectors @ head.weight[:, :, 0, 0].T + head.bias).softmax(1)[:, 0]


class ExportedNetwork:
    """An ONNX line network with its own output layer, which reading leaves to the SVM."""

    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False
        self.session = onnxruntime.InferenceSession(path, options)
        self.weights, self.biases = output_layer(path)
        # As `core.models.network_hash` gives it, once the file is shipped.
        self.hash = hashlib.sha256(path.read_bytes()).hexdigest()[:12]

    def read(self, strip: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return each frame's vector, whether a shape may be there, and its log probabilities."""
        vectors, located = describe(self.session, strip)
        return vectors, located, log_softmax(vectors @ self.weights + self.biases, axis=1)


def calibration_strips(lines: Lines, seed: int) -> list[np.ndarray]:
    """Return typical strips, on which the ranges of a network's activations are measured."""
    rng = random.Random(seed)
    strips = (degrade(lines(rng), lines(rng), rng) for _ in range(300))
    return [strip for strip in strips if strip.shape[1] > 120]


def save(network: LineNetwork, strips: list[np.ndarray], path: Path) -> None:
    """Write the network as int8 ONNX, quantised for the ranges that these strips give."""
    samples = [strip[None, None] for strip in strips]
    export(_Exported(copy.deepcopy(network)), ["vectors", "blank"], samples, path)


@torch.no_grad()
def load(path: Path, strips: list[np.ndarray]) -> LineNetwork:
    """Return the network of an ONNX file, ready for more training.

    Each normalisation is set to leave these strips' activations as they are in the file.
    """
    network = LineNetwork()
    layers = [m for m in network.modules() if isinstance(m, nn.Conv2d | nn.BatchNorm2d)][:-1]
    for convolution, norm, (weight, bias) in zip(
        layers[::2], layers[1::2], exported_convolutions(path).values(), strict=True
    ):
        is_first = convolution is layers[0]
        weight = nn.functional.pixel_shuffle(weight, 2) if is_first else weight
        restore_layer(cast(nn.Conv2d, convolution), cast(nn.BatchNorm2d, norm), weight, bias)
    network.eval()(torch.from_numpy(np.hstack(strips) / np.float32(255))[None, None])
    weights, biases = output_layer(path)
    # Classes that the file lacks begin as an average class.
    added = network.head.out_channels - len(biases)
    weights = np.pad(weights, ((0, 0), (0, added)), "mean")
    biases = np.append(biases, np.full(added, np.median(biases), np.float32))
    network.head.load_state_dict(
        {"weight": torch.tensor(weights.T[:, :, None, None]), "bias": torch.tensor(biases)}
    )
    return network.train()
