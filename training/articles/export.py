"""The assembler's networks as ONNX files that carry the names of their features."""

import io
import warnings
from collections.abc import Mapping, Sequence

import onnx
import torch
from torch import Tensor, nn

from core.articles.networks import OUTPUTS
from training.articles.fit import network_inputs
from training.articles.networks import Committee
from training.articles.samples import Sample


def export_stacking(network: nn.Module, sample: Sample) -> bytes:
    inputs = {"line_pairs": torch.from_numpy(sample.line_pairs)}
    return _export(network, inputs, ["log_odds"], sample.names)


def export_stories(members: Sequence[nn.Module], sample: Sample) -> bytes:
    names = ("blocks", "pairs", "source", "target", "reverse")
    inputs = dict(zip(names, network_inputs(sample.graphs[:1]), strict=True))
    return _export(Committee(list(members)), inputs, OUTPUTS, sample.names)


def _export(
    network: nn.Module,
    inputs: Mapping[str, Tensor],
    outputs: Sequence[str],
    feature_names: Mapping[str, list[str]],
) -> bytes:
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(),
            tuple(inputs.values()),
            buffer,  # type: ignore[arg-type]
            dynamo=False,
            input_names=list(inputs),
            output_names=list(outputs),
            opset_version=17,
            dynamic_axes={name: {0: f"{name}_rows"} for name in (*inputs, *outputs)},
        )
    model = onnx.load_from_string(buffer.getvalue())
    for node in model.graph.node:
        # The exporter records the source files that it traced.
        node.doc_string = ""
    names = {name: " ".join(feature_names[name]) for name in inputs if name in feature_names}
    onnx.helper.set_model_props(model, names)
    return model.SerializeToString()
