import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tests.support import pages


def with_head(height, *texts):
    """Return the sample's clipping under a strip that holds these texts."""
    story = pages.clipping()
    image = Image.new("L", (story.width, height + story.height), 255)
    image.paste(story, (0, height))
    draw, path = ImageDraw.Draw(image), pages.face().devanagari.path
    for text, x, y, size in texts:
        draw.text((x * story.width, y), text, 0, ImageFont.truetype(path, size), anchor="ms")
    return image


def test_a_nameplate_is_read_round_its_emblem():
    image = with_head(
        260,
        ("नगर", 0.25, 160, 150),
        ("वाणी", 0.75, 160, 150),
        ("वर्ष 12 अंक 40", 0.12, 235, 20),
        ("पटना, शनिवार 13 जुलाई 2024", 0.55, 235, 20),
    )
    middle = image.width // 2
    ImageDraw.Draw(image).ellipse((middle - 45, 70, middle + 45, 160), 60)
    page = pages.read(np.asarray(image)).page
    assert (page.title, page.date, page.edition, page.label) == (
        "नगर वाणी",
        "2024-07-13",
        "पटना",
        None,
    )


def test_a_page_number_is_read_in_a_dark_disc():
    image = with_head(90, ("पटना, शनिवार 13 जुलाई 2024", 0.25, 50, 20))
    draw, x = ImageDraw.Draw(image), image.width - 40
    draw.ellipse((x - 24, 20, x + 24, 68), 40)
    draw.text((x, 44), "6", 255, ImageFont.truetype(pages.face().latin.path, 34), anchor="mm")
    assert pages.read(np.asarray(image)).page.label == "6"
