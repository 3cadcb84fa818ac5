"""Take a scan out of a PDF page that shows nothing else, which is several times as fast as drawing it."""

import cv2
import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from core.intake import MAX_COLOUR_PIXELS
from core.intake.damage import decode_sound_jpeg
from core.intake.pdf_contents import Contents, PlacedImage

# The colour spaces in which a JPEG's values are what a viewer shows, or nearly.
_PLAIN_SPACES = (
    raw.FPDF_COLORSPACE_DEVICEGRAY,
    raw.FPDF_COLORSPACE_DEVICERGB,
    raw.FPDF_COLORSPACE_ICCBASED,
)


def scanned_page(page: pdfium.PdfPage, contents: Contents, max_scale: float) -> np.ndarray | None:
    """Return the page at the resolution of its only image, in grey or RGB, or None if it must be drawn.

    The caller checks that the image is among `PageObjects.plain_images`, as PDFium does not tell
    of masks and the like. A scan finer than `max_scale` pixels to a point is left to be drawn.
    """
    [scan] = contents.images
    scale = scan.pixels_a_point({})
    if scale > 1.01 * max_scale or not _is_shown_as_it_is(page, scan):
        return None
    outer, inner = page.get_bbox(), scan.image.get_bounds()
    # The paper to the left of, below, to the right of and above the scan, in its pixels.
    margins = np.rint(np.subtract(inner, outer) * (1, 1, -1, -1) * scale).astype(int)
    # Some programs draw the text that they read in plain sight, and then cover it with the scan.
    hides_drawing = contents.ends_with_image and margins.max() <= 1
    if margins.min() < -1 or (contents.has_drawing and not hides_drawing):
        return None
    is_huge = np.prod(page.get_size()) * scale**2 > MAX_COLOUR_PIXELS
    pixels = decode_sound_jpeg(scan.coded_data(), scan.size, is_huge or scan.is_grey())
    if pixels is None:
        return None
    size = np.maximum(np.rint(np.subtract(inner[2:], inner[:2]) * scale), 1).astype(int)
    if np.abs(size - scan.size).max() > 1:
        pixels = cv2.resize(pixels, size.tolist())
    if margins.max() > 1:
        left, bottom, right, top = margins.clip(0).tolist()
        pixels = cv2.copyMakeBorder(
            pixels, top, bottom, left, right, cv2.BORDER_CONSTANT, value=(255,) * 3
        )
    return pixels


def _is_shown_as_it_is(page: pdfium.PdfPage, scan: PlacedImage) -> bool:
    """Say whether a JPEG is drawn upright, whole and opaque, with no annotation over it."""
    image, matrix = scan.image, scan.image.get_matrix()
    return (
        scan.is_jpeg()
        and image.container is None
        and page.get_rotation() == matrix.b == matrix.c == 0 < min(matrix.a, matrix.d)
        and page.get_trimbox(fallback_ok=False) in (None, page.get_bbox())
        and not raw.FPDFPage_GetAnnotCount(page)
        and not raw.FPDFPageObj_HasTransparency(image)
        and not raw.FPDFPageObj_CountMarks(image)
        and raw.FPDFClipPath_CountPaths(raw.FPDFPageObj_GetClipPath(image)) <= 0
        and image.get_metadata().colorspace in _PLAIN_SPACES
    )
