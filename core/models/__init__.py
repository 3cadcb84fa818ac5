"""The shipped models. Each has a card beside it."""

import hashlib
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime

from core.articles.perceptron import Perceptron
from core.articles.stories import Assembler
from core.recognize.language import LanguageModel, Table
from core.recognize.reader import Recognizer
from core.recognize.svm import CharacterSvm

FOLDER = Path(__file__).parent


@cache
def load_network(name: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Pages run in parallel processes, a thread each.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # Every line has its own width, so a memory plan for each would only pile up.
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(
        FOLDER / f"{name}.onnx", options, providers=["CPUExecutionProvider"]
    )


@cache
def network_hash() -> str:
    return hashlib.sha256((FOLDER / "recognizer.onnx").read_bytes()).hexdigest()[:12]


@cache
def load_language() -> LanguageModel:
    with np.load(FOLDER / "language.npz") as saved:
        names = ("words", "pairs", "grams", "leftovers")
        return LanguageModel(
            *(Table(saved[f"{name}_keys"], saved[f"{name}_costs"]) for name in names)
        )


@cache
def load_recognizer() -> Recognizer:
    svm = CharacterSvm.from_bytes((FOLDER / "characters.npz").read_bytes())
    if svm.network != network_hash():
        raise RuntimeError("characters.npz was fitted on another recognizer.onnx.")
    with np.load(FOLDER / "confidence.npz") as saved:
        return Recognizer(load_network("recognizer"), svm, load_language(), saved["weights"])


@cache
def load_assembler() -> Assembler:
    with np.load(FOLDER / "articles.npz") as saved:
        return Assembler(
            *(Perceptron.from_arrays(saved, name) for name in ("stack", "guess", "role", "link"))
        )
