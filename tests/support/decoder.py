"""Processes whose decoder crashes or hangs on images of certain widths."""

import os
from pathlib import Path

HERE = Path(__file__).parent


def faulty_environment(notes):
    """Return the variables that make the decoder faulty. It notes each rendering in `notes`."""
    notes.touch()
    path = os.pathsep.join(map(str, (HERE / "faulty_decoder", HERE.parents[1])))
    return {"PYTHONPATH": path, "DECODER_NOTES": str(notes)}


def renderers(notes, width):
    """Return the id of the process that began each rendering of an image this wide."""
    rows = (map(int, line.split()) for line in notes.read_text().splitlines())
    return [process_id for rendered, process_id in rows if rendered == width]
