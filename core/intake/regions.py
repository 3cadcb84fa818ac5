"""Small parts of pages that have been read before, without the cost of a picture of the whole page."""

from collections.abc import Callable
from functools import partial
from typing import IO

import cv2
import numpy as np
from PIL import ExifTags, Image

from core.document import Box
from core.intake.pdfs import PdfPages

# Takes a box of the page and the picture's width and height.
Regions = Callable[[Box, tuple[int, int]], Image.Image]


class PdfRegions(PdfPages):
    """A PDF whose pages can be drawn in part."""

    def region(self, number: int, page_width: int, box: Box, size: tuple[int, int]) -> Image.Image:
        """Draw a box of a page, given in the pixels of a page this wide, at about this size."""
        with self._open() as pdf:
            page = pdf[number - 1]
            width, height = page.get_size()
            left, top, right, bottom = (edge * width / page_width for edge in box)
            crop = left, max(0, height - bottom), max(0, width - right), top
            return page.render(size[0] / (right - left), crop=crop).to_pil().convert("RGB")


def of_picture(picture: Image.Image, page_size: tuple[int, int]) -> Regions:
    """Return the regions of an upright picture of a page, which may be shrunk."""
    scales = [picture.width / page_size[0], picture.height / page_size[1]] * 2

    def region(box: Box, size: tuple[int, int]) -> Image.Image:
        left, top, right, bottom = (round(e * scale) for e, scale in zip(box, scales, strict=True))
        part = picture.crop((left, top, max(left + 1, right), max(top + 1, bottom)))
        return _resized(np.asarray(part.convert("RGB")), size)

    return region


def of_plain_webp(file: IO[bytes], page_size: tuple[int, int]) -> Regions | None:
    """Return the regions of a WebP that is just the page's pixels, in half the time Pillow takes."""
    header = Image.open(file)
    is_plain = header.mode == "RGB" and not getattr(header, "is_animated", False)
    if not is_plain or header.size != page_size or ExifTags.Base.Orientation in header.getexif():
        return None
    file.seek(0)
    pixels = cv2.imdecode(np.frombuffer(file.read(), np.uint8), cv2.IMREAD_COLOR_RGB)
    return None if pixels is None else partial(_of_pixels, pixels)


def _of_pixels(pixels: np.ndarray, box: Box, size: tuple[int, int]) -> Image.Image:
    return _resized(pixels[box.top : box.bottom, box.left : box.right], size)


def _resized(pixels: np.ndarray, size: tuple[int, int]) -> Image.Image:
    return Image.fromarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA))
