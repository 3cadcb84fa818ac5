"""Tesseract's readings of labelled images, kept on disk because they take minutes."""

import hashlib
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from benchmarks import engines
from training.paths import CHECKPOINTS

# Without a border of this many pixels round a line or word, Tesseract does far worse.
LINE_BORDER = 14


def is_installed() -> bool:
    return shutil.which("tesseract") is not None


def read(images: list[tuple[str, bytes]], model: str, is_line: bool) -> dict[str, str]:
    """Return the text of each named image file, as Tesseract reads it with this model."""
    key = hashlib.sha256(subprocess.check_output(["tesseract", "--version"]).split(b"\n")[0])
    for name, data in images:
        key.update(name.encode() + data)
    cache = CHECKPOINTS / "tesseract" / f"{model}-{key.hexdigest()[:16]}.json"
    if not cache.exists():
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder) / f"{name}.png" for name, _ in images]
            for path, (_, data) in zip(paths, images, strict=True):
                path.write_bytes(engines.as_png(data, LINE_BORDER if is_line else 0))
            texts, _ = engines.tesseract(paths, model, *(["--psm", "7"] if is_line else []))
        cache.parent.mkdir(parents=True, exist_ok=True)
        cache.write_text(json.dumps(texts))
    return dict(zip((name for name, _ in images), json.loads(cache.read_text()), strict=True))
