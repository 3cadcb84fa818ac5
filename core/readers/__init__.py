"""One reader for each kind of image: print pages, handwritten pages, lines and characters."""

import cv2

from core.options import Mode
from core.readers.characters import CharacterReader
from core.readers.handwriting import HandwritingReader
from core.readers.lines import LineReader
from core.readers.print_pages import PrintPageReader
from core.readers.steps import Reader
from core.recognize.svm import CharacterSvm

__all__ = ["Reader", "reader_for"]

# Pages run in parallel processes, a thread each.
cv2.setNumThreads(1)


def reader_for(mode: Mode, svm: CharacterSvm | None = None) -> Reader:
    """Return the reader for a mode. `svm` is one that a collection has learnt, for the model's own."""
    if mode.layout == "character":
        return CharacterReader(mode.model)
    if mode.layout == "line":
        return LineReader(mode.model, mode.forced_language, svm)
    if mode.model == "handwriting":
        return HandwritingReader(mode.model, mode.forced_language, svm)
    return PrintPageReader(mode.model, mode.forced_language, svm)
