"""Train a line network, export it, and fit its SVM and confidence.

`python -m training.recognizer [print|handwriting]`. A run that is stopped resumes from the
checkpoints in `build/`, so empty that folder to begin anew.
"""

import shutil
from dataclasses import dataclass
from pathlib import Path

import click
import cv2
import torch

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
from training.recognizer.network import LineNetwork
from training.recognizer.real.store import RealLines, label_real_lines
from training.recognizer.train import train
from training.synth.handwriting import handwritten_line
from training.synth.lines import Lines, rendered_line, scanned_words_line


@dataclass(frozen=True)
class Round:
    """One run of the optimiser. Its number is also its seed."""

    number: int
    steps: int
    rate: float


# A new network must read fairly well before it can label real lines.
FROM_NOTHING = Round(0, 32_000, 3e-3)
PRINT_ROUND = Round(1, 25_000, 1.4e-3)
HANDWRITING_ROUND = Round(1, 12_000, 1.5e-3)
# The SVM is fitted on this many worn lines, and on as many clean ones from each of these sources.
SVM_LINES = 4000
CLEAN_SOURCES = {"print": (rendered_line, scanned_words_line), "handwriting": (handwritten_line,)}


def _run_round(name: str, one: Round, lines: Lines, start: LineNetwork | Path) -> Path:
    """Train a network, or the one in an ONNX file, and return the path of its export."""
    torch.manual_seed(one.number)
    strips = exchange.calibration_strips(lines, one.number)
    network = exchange.load(start, strips) if isinstance(start, Path) else start
    checkpoint = CHECKPOINTS / f"{name}-{one.number}.pt"
    train(network, lines, one.steps, one.rate, checkpoint, one.number)
    exchange.save(network, strips, checkpoint.with_suffix(".onnx"))
    return checkpoint.with_suffix(".onnx")


def _real_lines(labeller: Path) -> RealLines:
    path = CHECKPOINTS / "print-lines.npz"
    if not path.exists():
        label_real_lines(exchange.ExportedNetwork(labeller), path)
    return RealLines(path)


def _train_print(start: Path | None) -> None:
    if start is None:
        torch.manual_seed(FROM_NOTHING.number)
        start = _run_round("print", FROM_NOTHING, reusing(rendered_line), LineNetwork())
    exported = _run_round("print", PRINT_ROUND, print_lines(_real_lines(start)), start)
    shutil.copyfile(exported, MODELS / "print.onnx")


def _train_handwriting(start: Path | None) -> None:
    start = start or MODELS / "print.onnx"
    exported = _run_round("handwriting", HANDWRITING_ROUND, reusing(handwritten_line), start)
    shutil.copyfile(exported, MODELS / "handwriting.onnx")


def _fit_svm(name: str) -> None:
    path = MODELS / f"{name}.onnx"
    lines = print_lines(_real_lines(path)) if name == "print" else handwritten_line
    network, count = exchange.ExportedNetwork(path), SVM_LINES
    frames = labelled_frames(network, random_strips(lines, count, "fitting"))
    held = labelled_frames(network, random_strips(lines, count // 20, "held"))
    clean = LabelledFrames.joined(
        [labelled_frames(network, clean_strips(one, count, "clean")) for one in CLEAN_SOURCES[name]]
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
