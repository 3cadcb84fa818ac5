"""Small parts of pages that have been read before, without the cost of a picture of the whole page."""

import io
import math
import struct
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

import cv2
import numpy as np
from PIL import ExifTags, Image

from core.document import Box
from core.intake.pdfs import PdfPages

# Takes a box of the page and the picture's width and height.
Regions = Callable[[Box, tuple[int, int]], Image.Image]
# Where a lossy WebP with no metadata names its coding, and states its width and height.
_WEBP_CODING, _WEBP_SIZE = slice(12, 16), slice(26, 30)
# Its pixels are smoothed across blocks of this many rows.
_WEBP_BLOCK = 16


class PdfRegions(PdfPages):
    """A PDF whose pages can be drawn in part."""

    @contextmanager
    def of_page(self, number: int, page_width: int) -> Iterator[Regions]:
        """Yield the regions of a page, whose boxes are in the pixels of a page this wide.

        The page stays open meanwhile, so its contents are parsed and its scan is decoded only once.
        """
        with self._open() as pdf:
            page = pdf[number - 1]
            width, height = page.get_size()

            def region(box: Box, size: tuple[int, int]) -> Image.Image:
                left, top, right, bottom = (edge * width / page_width for edge in box)
                crop = left, max(0, height - bottom), max(0, width - right), top
                return page.render(size[0] / (right - left), crop=crop).to_pil().convert("RGB")

            yield region


def of_picture(picture: Image.Image, page_size: tuple[int, int]) -> Regions:
    """Return the regions of an upright picture of a page, which may be shrunk."""
    scales = [picture.width / page_size[0], picture.height / page_size[1]] * 2

    def region(box: Box, size: tuple[int, int]) -> Image.Image:
        left, top, right, bottom = (round(e * scale) for e, scale in zip(box, scales, strict=True))
        part = picture.crop((left, top, max(left + 1, right), max(top + 1, bottom)))
        return _resized(np.asarray(part.convert("RGB")), size)

    return region


def of_plain_jpeg(file: IO[bytes], page_size: tuple[int, int], scale: float) -> Regions | None:
    """Return the regions, at up to this scale, of a JPEG that is just the page's pixels, or else None."""
    file.seek(0)
    try:
        image = Image.open(io.BytesIO(file.read()), formats=["JPEG"])
        is_upright = image.getexif().get(ExifTags.Base.Orientation, 1) == 1
        if not (is_upright and image.mode in ("RGB", "L") and image.size == page_size):
            return None
        image.draft("RGB", (math.ceil(scale * image.width), math.ceil(scale * image.height)))
        image.load()
    except (OSError, SyntaxError, ValueError):
        return None
    return of_picture(image, page_size)


def of_plain_webp(file: IO[bytes], page_size: tuple[int, int], bottom: int) -> Regions | None:
    """Return the regions above `bottom` of a lossy WebP that is just the page's pixels, or else None.

    Rows are coded from the top down, so a header that states fewer of them saves decoding the rest.
    """
    file.seek(0)
    data, (width, height) = bytearray(file.read()), page_size
    if data[_WEBP_CODING] != b"VP8 " or data[_WEBP_SIZE] != struct.pack("<HH", width, height):
        return None
    data[_WEBP_SIZE] = struct.pack("<HH", width, min(height, bottom + _WEBP_BLOCK))
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "top.webp")).write_bytes(data)
        # Only this form, with an output argument, decodes straight into the array. `imdecode` copies it.
        pixels = cv2.imread(str(path), None, cv2.IMREAD_COLOR_RGB)
    return None if pixels is None else partial(_of_pixels, pixels)


def _of_pixels(pixels: np.ndarray, box: Box, size: tuple[int, int]) -> Image.Image:
    return _resized(pixels[box.top : box.bottom, box.left : box.right], size)


def _resized(pixels: np.ndarray, size: tuple[int, int]) -> Image.Image:
    return Image.fromarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA))
