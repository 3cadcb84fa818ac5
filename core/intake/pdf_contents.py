"""What a PDF page draws: its images, how finely they are sampled, and whether they are whole."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import pypdfium2 as pdfium
from pypdfium2 import raw

from core.intake import limits
from core.intake.damage import is_damaged_stream

MAX_FORM_DEPTH = 8
_GREY_SPACES = (raw.FPDF_COLORSPACE_DEVICEGRAY, raw.FPDF_COLORSPACE_CALGRAY)

Size = tuple[int, int]


@dataclass(frozen=True)
class PlacedImage:
    """An image as a page draws it. `area` is in square points."""

    image: pdfium.PdfImage
    size: Size
    area: float

    def pixels_a_point(self, mask_sizes: dict[Size, Size]) -> float:
        """Return the resolution of the image, or of its mask if that is finer."""
        count = max(math.prod(self.size), math.prod(mask_sizes.get(self.size, (0, 0))))
        return math.sqrt(count / self.area)

    def is_damaged(self) -> bool:
        """Say whether the image cannot be decoded whole. PDFium would draw what it could."""
        filters = self.image.get_filters()
        # A JPEG is often wrapped in another coding, which is then undone first.
        is_jpeg = filters[-1:] in (["DCTDecode"], ["DCT"])
        data = bytes(self.image.get_data(decode_simple=is_jpeg))
        if is_damaged_stream(["DCTDecode"] if is_jpeg else filters, data, math.prod(self.size)):
            return True
        if filters[-1:] in (["JPXDecode"], ["JBIG2Decode"]):
            return self._fails_to_decode()
        return self._has_no_pixels()

    def is_grey(self) -> bool:
        return self.image.get_metadata().colorspace in _GREY_SPACES

    def _has_no_pixels(self) -> bool:
        # PDFium fills in the depth only once it has set up a decoder for the stream.
        return not self.image.get_metadata().bits_per_pixel

    def _fails_to_decode(self) -> bool:
        try:
            self.image.get_bitmap()
        except pdfium.PdfiumError:
            return True
        return False


@dataclass(frozen=True)
class Contents:
    """A page's images, and whether it also draws visible text or shapes."""

    images: tuple[PlacedImage, ...]
    has_drawing: bool


def list_contents(page: pdfium.PdfPage) -> Contents:
    """Return what the page draws, also inside Form XObjects."""
    images, has_drawing = [], False
    for item in page.get_objects(max_depth=MAX_FORM_DEPTH):
        if isinstance(item, pdfium.PdfImage):
            size = item.get_px_size()
            limits.check_pixels(*size)
            if area := math.prod(_area_scales(item)):
                images.append(PlacedImage(item, size, area))
        elif item.type == raw.FPDF_PAGEOBJ_TEXT:
            mode = raw.FPDFTextObj_GetTextRenderMode(item)
            has_drawing |= mode != raw.FPDF_TEXTRENDERMODE_INVISIBLE
        else:
            has_drawing |= item.type != raw.FPDF_PAGEOBJ_FORM
    return Contents(tuple(images), has_drawing)


def _area_scales(item: pdfium.PdfObject | None) -> Iterator[float]:
    """Yield the factor by which the object's matrix scales areas, then those of the forms round it."""
    while item is not None:
        matrix = item.get_matrix()
        yield abs(matrix.a * matrix.d - matrix.b * matrix.c)
        item = item.container
