import io

import numpy as np
import pytest
from PIL import Image

from core.document import Box
from core.intake import regions


@pytest.mark.parametrize("kind", ["PDF", "WEBP", "PNG"])
def test_each_way_to_cut_a_region_gives_the_same_part_in_the_same_colours(kind):
    scan = Image.new("RGB", (400, 600), "white")
    scan.paste("red", (100, 100, 200, 200))
    scan.save(file := io.BytesIO(), kind, lossless=True)
    box, size = Box(100, 100, 300, 300), (100, 100)
    if kind == "PDF":
        found = regions.PdfRegions(file).region(1, 400, box, size)
    elif kind == "WEBP":
        found = regions.of_plain_webp(file, scan.size)(box, size)
    else:
        found = regions.of_picture(scan.reduce(2), scan.size)(box, size)
    assert np.abs(np.asarray(found, int) - np.asarray(scan.crop(box).resize(size))).mean() < 3
