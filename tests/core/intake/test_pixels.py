import io

import cv2
import numpy as np
import pikepdf
import pypdfium2 as pdfium
import pytest
from PIL import ExifTags, Image

from core.errors import UnreadableFileError
from core.intake import open_pages
from tests.core.intake.test_damage import DAMAGE, pdf_with
from tests.support.pages import clipping, saved

WHOLE = b"q 590 0 0 162.5 0 0 cm /Scan Do Q "
BOX = b"0 g 20 20 200 100 re f "
INVERSION = {"/FunctionType": 2, "/Domain": [0, 1], "/C0": [1], "/C1": [0], "/N": 1}
WORDS = b"BT /Sans %d Tf %s ET"


def scanned_pdf(commands, rotation=0, transfer=pikepdf.Name.Identity, **image_keys):
    with pikepdf.open(io.BytesIO(pdf_with(saved(clipping(), "JPEG"), "DCTDecode"))) as pdf:
        [page] = pdf.pages
        page.MediaBox, page.Rotate = [0, 0, 590, 162.5], rotation
        page.TrimBox = page.MediaBox
        page.Contents = pdf.make_stream(commands)
        page.Resources.ExtGState = {"/Faint": {"/ca": 0.3}, "/Mapped": {"/TR": transfer}}
        page.Resources.Font = {"/Sans": {"/Subtype": pikepdf.Name.Type1, "/BaseFont": "Helvetica"}}
        for key, value in image_keys.items():
            page.Resources.XObject.Scan[f"/{key}"] = value
        pdf.save(buffer := io.BytesIO())
    return open_pages(buffer)


def assert_reads_as_it_is_shown(pages):
    array, size = pages.pixels(1)
    shown = np.asarray(pages.render(1))
    assert size == shown.shape[::-1]
    grey = array if array.ndim == 2 else array[..., 1]
    small = [cv2.resize(each, (118, 32), interpolation=cv2.INTER_AREA) for each in (grey, shown)]
    assert cv2.absdiff(*small).mean() < 4


@pytest.mark.parametrize(
    "commands",
    [WHOLE, BOX + WHOLE, b"400 0 0 120 150 10 cm /Scan Do"],
    ids=["whole", "over", "inset"],
)
def test_a_page_that_shows_only_a_scan_is_read_without_being_drawn(commands, monkeypatch):
    assert_reads_as_it_is_shown(pages := scanned_pdf(commands))
    monkeypatch.delattr(pdfium.PdfPage, "render")
    assert pages.pixels(1).array.shape[1] >= clipping().width


@pytest.mark.parametrize(
    ("commands", "options"),
    [
        (WHOLE + BOX, {}),
        (BOX + b"300 0 0 80 280 10 cm /Scan Do", {}),
        (b"590 0 0 -162.5 0 162.5 cm /Scan Do", {}),
        (b"900 0 0 250 -100 -50 cm /Scan Do", {}),
        (b"0 0 300 100 re W n " + WHOLE, {}),
        (b"/Faint gs " + WHOLE, {}),
        (b"/Mapped gs " + WHOLE, {"transfer": INVERSION}),
        (WHOLE, {"rotation": 180}),
        (WHOLE, {"Decode": [1, 0]}),
        (WHOLE, {"Mask": [0, 100]}),
    ],
)
def test_a_scan_is_read_as_its_page_shows_it(commands, options):
    assert_reads_as_it_is_shown(scanned_pdf(commands, **options))


@pytest.mark.parametrize(("font_size", "share"), [(4, 1), (6, 0.83), (20, 0.7)])
def test_a_typeset_page_is_drawn_no_finer_than_its_type_needs(font_size, share):
    array, (width, _) = scanned_pdf(WORDS % (font_size, b"1 1 Td (a) Tj " * 150)).pixels(1)
    assert array.shape[1] / width == pytest.approx(share, abs=0.01)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_jpeg_is_read_as_a_viewer_shows_it(orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    photo = Image.merge("RGB", [clipping(), clipping(), clipping().rotate(180)])
    pages = open_pages(io.BytesIO(saved(photo, "JPEG", exif=exif)))
    assert cv2.absdiff(pages.pixels(1).array, np.asarray(pages.render(1, "RGB"))).max() <= 2


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_jpeg_is_not_read_alone_or_in_a_pdf(kind):
    data = DAMAGE[kind](saved(clipping(), "JPEG"))
    for file in (data, pdf_with(data, "DCTDecode")):
        with pytest.raises(UnreadableFileError, match="damaged"):
            open_pages(io.BytesIO(file)).pixels(1)
