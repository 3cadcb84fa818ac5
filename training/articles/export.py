"""The assembler's networks as ONNX files that carry the names of their features."""

import io
import warnings
from collections.abc import Mapping, Sequence
from tempfile import TemporaryDirectory

import onnx
import onnxruntime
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
    model = _simplified(buffer.getvalue())
    for node in model.graph.node:
        # The exporter records the source files that it traced.
        node.doc_string = ""
    names = {name: " ".join(feature_names[name]) for name in inputs if name in feature_names}
    onnx.helper.set_model_props(model, names)
    return model.SerializeToString()


def _simplified(model: bytes) -> onnx.ModelProto:
    """Return a model with its constants folded and its repeated nodes merged, so that it loads fast."""
    options = onnxruntime.SessionOptions()
    # This level leaves only standard operators, which run on any processor.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    with TemporaryDirectory() as folder:
        options.optimized_model_filepath = f"{folder}/model.onnx"
        onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        simple = onnx.load(options.optimized_model_filepath)
    # The runtime lists every set of operators that it knows, which an older one would refuse.
    [standard] = [opset for opset in simple.opset_import if not opset.domain]
    del simple.graph.value_info[:]
    return onnx.helper.make_model(
        simple.graph, opset_imports=[standard], ir_version=simple.ir_version
    )
