"""A story's picture, cut from its page."""

from collections.abc import Sequence

from PIL import Image, ImageChops, ImageDraw

from core.document import Box

# The margin round a story, as a share of the page's longer side.
MARGIN = 0.004
# Other stories that reach into a clipping's rectangle are faded to this share of their darkness.
NEIGHBOUR_INK = 0.12
MARKER_COLOUR = (255, 226, 110)
GAP_COLOUR, GAP_PIXELS = "#d9d3c7", 24
# A JPEG can be no longer than 65,500 pixels.
MAX_HEIGHT = 20_000


def cut_out(
    scan: Image.Image,
    page_size: tuple[int, int],
    own: Sequence[Box],
    others: Sequence[Box] = (),
    marks: Sequence[Box] = (),
) -> Image.Image:
    """Return the rectangle round a story's boxes, with other stories' faded and `marks` in yellow.

    The scan is upright and may be shrunk. Boxes are in the pixels of a page of `page_size`.
    """
    width, height = page_size
    margin, across, down = round(MARGIN * max(page_size)), scan.width / width, scan.height / height
    around = Box.around(own) if own else Box(0, 0, width, height)
    left = max(0, min(scan.width - 1, round((around.left - margin) * across)))
    top = max(0, min(scan.height - 1, round((around.top - margin) * down)))
    right = max(left + 1, min(scan.width, round((around.right + margin) * across)))
    bottom = max(top + 1, min(scan.height, round((around.bottom + margin) * down)))
    picture = scan.crop((left, top, right, bottom)).convert("RGB")

    def paint(layer: Image.Image, boxes: Sequence[Box], colour: int | tuple[int, ...]) -> None:
        for box in boxes:
            x, y = box.left * across - left, box.top * down - top
            corners = x, y, x + max(0, box.width) * across, y + max(0, box.height) * down
            ImageDraw.Draw(layer).rectangle(corners, colour)

    fading = Image.new("L", picture.size)
    paint(fading, others, round(255 * (1 - NEIGHBOUR_INK)))
    paint(fading, own, 0)
    picture.paste("white", mask=fading)
    if not marks:
        return picture
    marker = Image.new("RGB", picture.size, "white")
    paint(marker, marks, MARKER_COLOUR)
    return ImageChops.multiply(picture, marker)


def stacked(parts: Sequence[Image.Image]) -> Image.Image:
    """Return the pictures of a story's parts as one, each under the one before."""
    height = sum(part.height + GAP_PIXELS for part in parts) - GAP_PIXELS
    whole, top = Image.new("RGB", (max(part.width for part in parts), height), GAP_COLOUR), 0
    for part in parts:
        whole.paste(part, (0, top))
        top += part.height + GAP_PIXELS
    whole.thumbnail((whole.width, MAX_HEIGHT))
    return whole
