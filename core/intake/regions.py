"""Small parts of pages that have been read before, without the cost of a picture of the whole page."""

import io
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO

import cv2
import numpy as np
from PIL import ExifTags, Image

from core.document import Box
from core.intake.pdfs import PdfPages

PLAIN_TYPES = ("image/jpeg", "image/webp")
# Takes a box of the page and the picture's width and height.
Regions = Callable[[Box, tuple[int, int]], Image.Image]


class PdfRegions(PdfPages):
    """A PDF whose pages can be drawn in part."""

    def region(self, number: int, page_width: int, box: Box, size: tuple[int, int]) -> Image.Image:
        with self.of_page(number, page_width) as region:
            return region(box, size)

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

    def region(box: Box, size: tuple[int, int]) -> Image.Image:
        part = picture.crop(_scaled(box, picture.size, page_size))
        return _resized(np.asarray(part.convert("RGB")), size)

    return region


def of_plain_image(file: IO[bytes], page_size: tuple[int, int], scale: float = 1) -> Regions | None:
    """Return the regions of a JPEG or WebP that is just the page's pixels, or None for any other.

    It takes half the time of rendering the page. No region may be wanted at more than `scale`.
    """
    file.seek(0)
    header = Image.open(io.BytesIO(data := file.read()))
    is_plain = header.mode in ("RGB", "L") and not getattr(header, "is_animated", False)
    is_upright = header.getexif().get(ExifTags.Base.Orientation, 1) == 1
    if not (is_plain and is_upright and header.size == page_size):
        return None
    if header.format == "WEBP":
        pixels = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR_RGB)
    else:
        header.draft("RGB", (math.ceil(scale * page_size[0]), math.ceil(scale * page_size[1])))
        try:
            header.load()
        except OSError:
            return None
        return of_picture(header, page_size)
    return None if pixels is None else partial(_of_pixels, pixels)


def of_plain_webp(file: IO[bytes], page_size: tuple[int, int]) -> Regions | None:
    return of_plain_image(file, page_size)


def _scaled(box: Box, size: tuple[int, int], page_size: tuple[int, int]) -> Box:
    """Return a box of a page in a picture of this size. It is never empty."""
    scales = [size[0] / page_size[0], size[1] / page_size[1]] * 2
    left, top, right, bottom = (round(e * scale) for e, scale in zip(box, scales, strict=True))
    return Box(left, top, max(left + 1, right), max(top + 1, bottom))


def _of_pixels(pixels: np.ndarray, box: Box, size: tuple[int, int]) -> Image.Image:
    return _resized(pixels[box.top : box.bottom, box.left : box.right], size)


def _resized(pixels: np.ndarray, size: tuple[int, int]) -> Image.Image:
    return Image.fromarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA))
