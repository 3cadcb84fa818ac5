"""Looking at a file costs little before its page is rendered."""

import io
import os

import pikepdf
import pytest
from PIL import Image, ImageFile

from core.intake import images, open_pages
from tests.support.pages import saved

BLOCK = 4096


class WatchedFile(io.BytesIO):
    """Notes the blocks in which reads start."""

    def __init__(self, data):
        super().__init__(data)
        self.blocks = set()

    def readinto(self, buffer):
        self.blocks.add(self.tell() // BLOCK)
        return super().readinto(buffer)


@pytest.fixture
def no_decoding(monkeypatch):
    return lambda: monkeypatch.setattr(
        ImageFile.ImageFile, "load", lambda _: pytest.fail("The pixels were decoded.")
    )


def test_an_early_page_of_a_pdf_is_rendered_without_reading_the_later_ones():
    page = Image.frombytes("L", (90, 90), os.urandom(8100))
    file = WatchedFile(data := saved(page, "PDF", save_all=True, append_images=[page] * 99))
    assert open_pages(file).render(2).size == page.size
    assert len(file.blocks) < len(data) / BLOCK / 5


def test_a_large_progressive_jpeg_is_not_decoded_on_trial(monkeypatch, no_decoding):
    data = saved(Image.new("L", (800, 800)), "JPEG", progressive=True)
    monkeypatch.setattr(images, "MAX_TRIAL_PIXELS", 400 * 400)
    no_decoding()
    open_pages(io.BytesIO(data)).verify()


@pytest.mark.parametrize("kind", ["GIF", "PNG"])
def test_a_later_frame_is_measured_without_decoding_those_before_it(kind, no_decoding):
    first, *others = (Image.new("L", (40, 30), level) for level in (0, 99, 255))
    pages = open_pages(io.BytesIO(saved(first, kind, save_all=True, append_images=others)))
    no_decoding()
    assert (pages.pixel_count(3), pages.stored_size(3)) == (1200, (40, 30))


def test_a_pdf_page_has_the_pixels_of_an_image_that_it_draws_small():
    with pikepdf.open(io.BytesIO(saved(Image.new("L", (9, 9)), "PDF"))) as pdf:
        [image] = pdf.pages[0].Resources.XObject.as_dict().values()
        image.Width = image.Height = 15_000
        pdf.save(file := io.BytesIO())
    assert open_pages(file).pixel_count(1) == 15_000**2
