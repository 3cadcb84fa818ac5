"""Pictures of a page: upright, as a preview, and with its articles drawn on it."""

import io
from collections.abc import Sequence
from typing import IO

from PIL import Image, ImageDraw, ImageFont

from core.document import Article, Document, Page, Role
from core.export import Source

# Enough to read a broadsheet's smallest type.
PREVIEW_SIDE = 4200
OVERLAY_SIDE = 2400
FULL_SIZE_QUALITY = 90
# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
NO_ARTICLE = "#666666"


def upright(scan: Image.Image, rotation: int, side: int = PREVIEW_SIDE) -> Image.Image:
    """Return the scan turned clockwise by `rotation` degrees, and at most `side` pixels long.

    The image that is passed in is itself shrunk.
    """
    scan.thumbnail((side, side))
    return scan.rotate(-rotation, expand=True)


def jpeg(image: Image.Image, quality: int = 82) -> bytes:
    """Return the image encoded as JPEG."""
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=quality)
    return buffer.getvalue()


def full_size_jpeg(page: Page, scan: Image.Image) -> bytes:
    """Return the scan as an upright JPEG, at the size that the page's boxes refer to."""
    turned = scan.rotate(-page.rotation, expand=True) if page.rotation else scan
    size = page.width, page.height
    return jpeg(turned if turned.size == size else turned.resize(size), FULL_SIZE_QUALITY)


def overlay(scan: Image.Image, page: Page, articles: Sequence[Article]) -> Image.Image:
    """Draw each article in a colour, fill its running text, and number the blocks in order."""
    image = upright(scan, page.rotation, OVERLAY_SIDE)
    scale, draw = image.width / page.width, ImageDraw.Draw(image, "RGBA")
    font = ImageFont.load_default(max(11, max(image.size) // 130))
    own = [article for article in articles if article.page == page.number]
    colours = {
        n: COLOURS[place % len(COLOURS)]
        for place, article in enumerate(own)
        for n in article.block_ids
    }
    for number, block in enumerate(page.blocks, 1):
        colour, box = colours.get(block.id, NO_ARTICLE), [edge * scale for edge in block.box]
        fill = colour + "40" if block.role in (Role.BODY, Role.HEADLINE) else None
        draw.rectangle(box, fill, colour, width=2)
        label = str(number) if block.role is Role.BODY else f"{number} {block.role}"
        draw.rectangle(draw.textbbox((box[0], box[1]), f" {label} ", font, "lm"), colour)
        draw.text((box[0], box[1]), f" {label}", "white", font, "lm")
    return image


def write(document: Document, source: Source, out: IO[bytes]) -> None:
    """Write the overlay of a document of one page."""
    [page] = document.pages
    out.write(jpeg(overlay(source.picture_of(page), page, document.articles)))
