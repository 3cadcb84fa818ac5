"""The engine, which reads pages into articles. Start at `pipeline.py` and `document.py`."""
