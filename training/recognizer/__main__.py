"""Train the line networks, export them, and fit their SVM and confidence.

`python -m training.recognizer [print|handwriting]`. A run that is stopped resumes from the
checkpoints in `build/`, so empty that folder to begin anew.
"""

import shutil
from dataclasses import dataclass
from pathlib import Path

import click
import cv2
import torch

from core.models import quick_network_path
from core.options import LINE_MODELS
from core.recognize.align import LabelledFrames
from training.paths import CHECKPOINTS, MODELS
from training.recognizer import exchange
from training.recognizer.fit_confidence import fit_confidence, handwritten_pages, printed_pages
from training.recognizer.fit_svm import (
    clean_strips,
    fit_svm,
    labelled_frames,
    random_strips,
    save_replay,
)
from training.recognizer.mixture import print_lines, reusing
from training.recognizer.network import LineNetwork, careful_network, quick_network
from training.recognizer.real.store import RealLines, label_real_lines
from training.recognizer.train import train
from training.synth.handwriting import handwritten_line
from training.synth.lines import Lines, rendered_line, scanned_words_line
from training.synth.wear import Wear, degrade, wear_anyhow, wear_lightly


@dataclass(frozen=True)
class Round:
    """One run of the optimiser. Its name is that of its checkpoint, and its number is its seed."""

    name: str
    number: int
    steps: int
    rate: float
    wear: Wear


# A new network must read fairly well before it can label real lines.
FROM_NOTHING = Round("first", 0, 32_000, 3e-3, degrade)
CAREFUL_ROUND = Round("careful", 4, 21_000, 1.1e-3, wear_anyhow)
QUICK_ROUND = Round("quick", 5, 24_000, 1.6e-3, wear_lightly)
HANDWRITING_ROUND = Round("handwriting", 1, 12_000, 1.5e-3, degrade)
# The share of the quick network's lines that are real.
QUICK_REAL_SHARE = 0.5
# The SVM is fitted on this many worn lines, and on as many clean ones from each of these sources.
SVM_LINES = 4000
CLEAN_SOURCES = {"print": (rendered_line, scanned_words_line), "handwriting": (handwritten_line,)}


def _run_round(one: Round, network: LineNetwork, lines: Lines, start: Path | None) -> Path:
    """Train a network, from the layers of an ONNX file if one is given, and return its export."""
    strips = exchange.calibration_strips(lines, one.wear, one.number)
    if start:
        exchange.restore_layers(network, start, strips)
    checkpoint = CHECKPOINTS / f"{one.name}.pt"
    train(network, lines, one.wear, one.steps, one.rate, checkpoint, one.number)
    exchange.save(network, strips, checkpoint.with_suffix(".onnx"))
    return checkpoint.with_suffix(".onnx")


def _train_careful(one: Round, lines: Lines, start: Path | None) -> Path:
    torch.manual_seed(one.number)
    network = careful_network()
    if start:
        exchange.restore_head(network, start)
    return _run_round(one, network, lines, start)


def _train_quick(lines: Lines, careful: Path) -> Path:
    """Train a quick network whose vectors suit the careful network's output layer."""
    torch.manual_seed(QUICK_ROUND.number)
    network = quick_network()
    exchange.restore_head(network, careful)
    network.head.requires_grad_(False)
    return _run_round(QUICK_ROUND, network, lines, None)


def _real_lines(labeller: Path) -> RealLines:
    path = CHECKPOINTS / "print-lines.npz"
    if not path.exists():
        label_real_lines(exchange.ExportedNetwork(labeller), path)
    return RealLines(path)


def _train_print(start: Path | None) -> None:
    start = start or _train_careful(FROM_NOTHING, reusing(rendered_line), None)
    real = _real_lines(start)
    careful = _train_careful(CAREFUL_ROUND, print_lines(real), start)
    quick = _train_quick(print_lines(real, QUICK_REAL_SHARE), careful)
    shutil.copyfile(careful, MODELS / "print.onnx")
    shutil.copyfile(quick, quick_network_path(MODELS / "print.onnx"))


def _train_handwriting(start: Path | None) -> None:
    lines, start = reusing(handwritten_line), start or MODELS / "print.onnx"
    shutil.copyfile(_train_careful(HANDWRITING_ROUND, lines, start), MODELS / "handwriting.onnx")


def _fit_svm(name: str) -> None:
    path = MODELS / f"{name}.onnx"
    lines = print_lines(_real_lines(path)) if name == "print" else handwritten_line
    network, count = exchange.ExportedNetwork(path), SVM_LINES
    frames = labelled_frames(network, random_strips(lines, count, "fitting"))
    held = labelled_frames(network, random_strips(lines, count // 20, "held"))
    readers = [
        network,
        *([exchange.ExportedNetwork(path, is_quick=True)] if name == "print" else []),
    ]
    clean = LabelledFrames.joined(
        [
            labelled_frames(reader, clean_strips(source, count // len(readers), f"clean {n}"))
            for n, reader in enumerate(readers)
            for source in CLEAN_SOURCES[name]
        ]
    )
    svm = fit_svm(network, frames, clean, held)
    if name == "print":
        save_replay(frames, MODELS / "print-replay.npz")
    (MODELS / f"{name}-svm.npz").write_bytes(svm.to_bytes())


@click.command()
@click.argument("name", type=click.Choice(LINE_MODELS), default="print")
@click.option(
    "--start",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="An ONNX line network to go on from. [default: nothing, or for handwriting the print one]",
)
@click.option(
    "--begin-at",
    type=click.Choice(["network", "svm", "confidence"]),
    default="network",
    help="Keep the shipped parts that come before this one.",
)
def main(name: str, start: Path | None, begin_at: str) -> None:
    """Build a line recogniser's files in core/models."""
    cv2.setNumThreads(1)
    torch.set_flush_denormal(True)
    CHECKPOINTS.mkdir(exist_ok=True)
    if begin_at == "network":
        (_train_print if name == "print" else _train_handwriting)(start)
    if begin_at != "confidence":
        _fit_svm(name)
    model = fit_confidence(name, printed_pages() if name == "print" else handwritten_pages())
    model.save(MODELS / f"{name}-confidence.npz")


if __name__ == "__main__":
    main()
