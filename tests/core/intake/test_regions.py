import io

import numpy as np
import pytest
from PIL import ExifTags, Image

from core.document import Box
from core.intake import regions

BOX, SIZE = Box(100, 100, 300, 300), (100, 100)


def saved(scan, kind, **options):
    scan.save(file := io.BytesIO(), kind, **options)
    return file


@pytest.mark.parametrize("kind", ["PDF", "WEBP", "JPEG", "PNG"])
def test_each_way_to_cut_a_region_gives_the_same_part_in_the_same_colours(kind):
    scan = Image.new("RGB", (400, 600), "white")
    scan.paste("red", (100, 100, 200, 200))
    file = saved(scan, kind)
    if kind == "PDF":
        with regions.PdfRegions(file).of_page(1, 400) as region:
            found = region(BOX, SIZE)
    elif kind == "WEBP":
        found = regions.of_plain_webp(file, scan.size, BOX.bottom)(BOX, SIZE)
    elif kind == "JPEG":
        found = regions.of_plain_jpeg(file, scan.size, 0.5)(BOX, SIZE)
    else:
        found = regions.of_picture(scan.reduce(2), scan.size)(BOX, SIZE)
    assert np.abs(np.asarray(found, int) - np.asarray(scan.crop(BOX).resize(SIZE))).mean() < 3


@pytest.mark.parametrize("bottom", [1, 16, 17, 95, 200])
def test_the_top_of_a_webp_has_the_pixels_that_the_whole_has_there(bottom):
    noise = np.random.default_rng(1).integers(0, 256, (200, 90, 3), np.uint8)
    file, box = saved(Image.fromarray(noise), "WEBP"), Box(0, 0, 90, bottom)
    found = regions.of_plain_webp(file, (90, 200), bottom)(box, (90, bottom))
    assert np.array_equal(found, Image.open(file).crop(box))


def test_a_file_that_is_turned_or_cut_short_is_left_to_the_usual_decoder():
    scan, exif = Image.effect_noise((400, 600), 50).convert("RGB"), Image.Exif()
    exif[ExifTags.Base.Orientation] = 3
    for kind, of_plain in (("JPEG", regions.of_plain_jpeg), ("WEBP", regions.of_plain_webp)):
        assert of_plain(saved(scan, kind, exif=exif), scan.size, 1) is None
        assert of_plain(io.BytesIO(saved(scan, kind).getvalue()[:900]), scan.size, 1) is None
