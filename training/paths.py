"""Where training finds its inputs and leaves its outputs."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DATA = Path(os.environ.get("AKHBAR_TRAINING_DATA", ROOT.parent / "shared" / "data"))
FONTS = Path(os.environ.get("AKHBAR_FONTS", Path.home() / ".cache" / "akhbar" / "fonts"))
CHECKPOINTS = ROOT / "build"
MODELS = ROOT / "core" / "models"
