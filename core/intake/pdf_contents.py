"""What a PDF page draws: its images, how finely they are sampled, and whether they are whole."""

import ctypes
import math
from collections.abc import Iterator
from dataclasses import dataclass, field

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
        filters = ["DCTDecode"] if self.is_jpeg() else self.image.get_filters()
        if is_damaged_stream(filters, self.coded_data(), math.prod(self.size)):
            return True
        if filters[-1:] in (["JPXDecode"], ["JBIG2Decode"]):
            return self._fails_to_decode()
        return self._has_no_pixels()

    def is_jpeg(self) -> bool:
        return self.image.get_filters()[-1:] in (["DCTDecode"], ["DCT"])

    def coded_data(self) -> bytes:
        """Return the image's stream. A JPEG is often wrapped in another coding, which is undone."""
        return bytes(self.image.get_data(decode_simple=self.is_jpeg()))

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


@dataclass
class Contents:
    """What a page draws."""

    images: list[PlacedImage] = field(default_factory=list)
    # Whether it has visible text or shapes, and whether an image is drawn after the last of them.
    has_drawing: bool = False
    ends_with_image: bool = False
    # In points, for each run of visible text.
    font_sizes: list[float] = field(default_factory=list)


def list_contents(page: pdfium.PdfPage) -> Contents:
    """Return what the page draws, also inside Form XObjects."""
    contents = Contents()
    _add_contents(page, None, 0, contents)
    return contents


def _add_contents(
    page: pdfium.PdfPage, form: pdfium.PdfObject | None, depth: int, contents: Contents
) -> None:
    """Note what a form draws, or else the page. `page.get_objects` is slow for thousands of words."""
    if form is None:
        holder, count, get = page.raw, raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject
    else:
        holder, count, get = form.raw, raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject
    font_size, matrix, form_scale = ctypes.c_float(), raw.FS_MATRIX(), math.prod(_area_scales(form))
    for index in range(count(holder)):
        kind = raw.FPDFPageObj_GetType(item := get(holder, index))
        if kind == raw.FPDF_PAGEOBJ_IMAGE:
            image = pdfium.PdfObject(item, page=page, container=form)
            limits.check_pixels(*(size := image.get_px_size()))
            if area := math.prod(_area_scales(image)):
                contents.images.append(PlacedImage(image, size, area))
                contents.ends_with_image = True
        elif kind == raw.FPDF_PAGEOBJ_FORM:
            if depth + 1 < MAX_FORM_DEPTH:
                inner = pdfium.PdfObject(item, page=page, container=form)
                _add_contents(page, inner, depth + 1, contents)
        elif raw.FPDFTextObj_GetTextRenderMode(item) != raw.FPDF_TEXTRENDERMODE_INVISIBLE:
            contents.has_drawing, contents.ends_with_image = True, False
            if raw.FPDFTextObj_GetFontSize(item, font_size):
                raw.FPDFPageObj_GetMatrix(item, matrix)
                scale = math.sqrt(_area_scale(matrix) * form_scale)
                contents.font_sizes.append(abs(font_size.value) * scale)


def _area_scale(matrix: pdfium.PdfMatrix | raw.FS_MATRIX) -> float:
    return float(abs(matrix.a * matrix.d - matrix.b * matrix.c))


def _area_scales(item: pdfium.PdfObject | None) -> Iterator[float]:
    """Yield the factor by which the object's matrix scales areas, then those of the forms round it."""
    while item is not None:
        yield _area_scale(item.get_matrix())
        item = item.container
