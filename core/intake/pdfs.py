"""Pages from PDFs. Only the pixels count: text layers in Hindi PDFs are often wrong."""

import io
import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import IO

import pypdfium2 as pdfium
from PIL import Image
from pypdfium2 import raw

from core.errors import UnreadableFileError
from core.intake import limits

VECTOR_DPI = 250
# A page's stated size is often arbitrary, so its long side is held within these pixels.
VECTOR_SIDES = (3200, 6500)
MAX_SCAN_SIDE = 10_000
_DAMAGED = "The PDF is truncated or damaged. Download or export it again."
# PDFium must never run in two threads at once.
_LOCK = threading.Lock()


class PdfPages:
    media_type = "application/pdf"

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        # PDFium would show what is left of a cut-off file as if it were whole.
        file.seek(max(0, file.seek(0, io.SEEK_END) - 65536))
        if b"%%EOF" not in file.read():
            raise UnreadableFileError(_DAMAGED)
        with self._open() as pdf:
            self.count = len(pdf)
        limits.check_pages(self.count)

    @contextmanager
    def _open(self) -> Iterator[pdfium.PdfDocument]:
        """Opened anew for each page, as an open document keeps every page's fonts and images."""
        try:
            with _LOCK, closing(pdfium.PdfDocument(self._file)) as pdf:
                yield pdf
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                message = "The PDF is password-protected. Save a copy without the password."
                raise UnreadableFileError(message) from error
            raise UnreadableFileError(_DAMAGED) from error

    def verify(self) -> None:
        """Opening has checked all that can be checked quickly."""

    def render(self, number: int, mode: str = "L") -> Image.Image:
        with self._open() as pdf:
            page = pdf[number - 1]
            bitmap = page.render(scale=_scale(page), grayscale=mode == "L")
            return bitmap.to_pil().convert(mode)


def _scale(page: pdfium.PdfPage) -> float:
    """Pixels to the point: a scan's own, or enough for the smallest type."""
    width, height = page.get_size()
    side = max(width, height)
    vector = min(max(side * VECTOR_DPI / 72, VECTOR_SIDES[0]), VECTOR_SIDES[1]) / side
    scan, has_type = 0.0, False
    for item in page.get_objects(max_depth=4):
        if item.type == raw.FPDF_PAGEOBJ_IMAGE:
            pixels = item.get_px_size()
            limits.check_pixels(*pixels)
            left, bottom, right, top = item.get_bounds()
            area = (right - left) * (top - bottom)
            if item.level == 0 and area > 0.4 * width * height:
                scan = max(scan, math.sqrt(pixels[0] * pixels[1] / area))
                continue
        hidden = item.type == raw.FPDF_PAGEOBJ_TEXT and (
            raw.FPDFTextObj_GetTextRenderMode(item) == raw.FPDF_TEXTRENDERMODE_INVISIBLE
        )
        has_type |= not hidden and item.type != raw.FPDF_PAGEOBJ_FORM
    # The bitmap's size is rounded up, so a scale that is a hair too large would resample the scan.
    return min(max(scan * (1 - 1e-6), vector if has_type or not scan else 0), MAX_SCAN_SIDE / side)
