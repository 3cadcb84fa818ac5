"""The engine, which reads pages into articles. Start at `pipeline.py` and `document.py`."""

import os

# ONNX Runtime would report its use to its makers. It looks at this when it is first imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
