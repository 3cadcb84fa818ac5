"""A digest's clippings as JPEGs that are small enough to send, with each page decoded once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from statistics import median
from typing import IO, cast

from PIL import Image

from core.document import Block, Box, Page
from core.export.clipping import MARGIN, cut_out
from core.export.pictures import PREVIEW_SIDE, jpeg, upright
from core.intake import regions
from core.review.highlights import hit_boxes
from core.search.query import Query
from store.database import Database
from store.originals import scans
from store.originals.files import StoredFile
from store.readings import pages, stories
from store.reports.digest_entries import Digest
from store.tables import StoredDocument, StoredPage

# The clippings share this many bytes, which leaves a PDF of 100 under 15 MB. Each may take the second.
ALL_BYTES, ENTRY_BYTES = 13_000_000, 130_000
# The height of the letters' core in a clipping's usual type: as it is shown, and at most in pixels.
CORE_POINTS, MAX_CORE_PIXELS = 5.2, 14
# A clipping that is too large is saved at each of these qualities in turn, and only then shrunk.
QUALITIES, SHRINK = (75, 50, 35, 25), 0.85
MAX_SIDE, MIN_SIDE, MIN_AREA_SIDE = 3000, 300, 16
# Shrinking a whole scan takes longer than decoding it, so one up to this size is cut as it is.
MAX_SCAN_SIDE = 7000
# A page of more pixels is decoded once and shrunk, as each region would hold all of it in memory.
MAX_UNSHRUNK_PIXELS = 50_000_000


@dataclass(frozen=True)
class Picture:
    """The clipping of one part of a story."""

    jpeg: bytes
    size: tuple[int, int]
    # The width at which its type is as large as a newspaper's, in points.
    width: float


def pictures_of(database: Database, digest: Digest) -> dict[int, Picture]:
    """Return the clipping of each part of each entry, by the id of its row."""
    budget = max(ENTRY_BYTES, ALL_BYTES // max(1, len(digest.entries)))
    on_page = defaultdict(list)
    for entry in digest.entries:
        for part in entry.parts:
            on_page[part.document.id, part.row.page].append((part, budget // len(entry.parts)))
    found = {}
    for wanted in on_page.values():
        held = {part.row.id: stories.unpacked(part.row).block_ids for part, _ in wanted}
        first = wanted[0][0]
        with database.read() as session:
            row = pages.page_row(session, first.document, first.row.page)
            page = pages.current(session, row).page
        with _regions(database, first.document, row, (page.width, page.height)) as region:
            for part, most_bytes in wanted:
                own = [block for block in page.blocks if block.id in held[part.row.id]]
                image, width = _clipping(region, page, own, digest.source.search.query)
                found[part.row.id] = _picture(image, width, most_bytes)
    return found


@contextmanager
def _regions(
    database: Database, document: StoredDocument, row: StoredPage, size: tuple[int, int]
) -> Iterator[regions.Regions]:
    """Yield the quickest way to get parts of a page."""
    is_pdf = document.media_type == "application/pdf"
    if not row.rotation and size[0] * size[1] <= MAX_UNSHRUNK_PIXELS:
        with StoredFile(database, document.file_id) as stored:
            file, quick = cast(IO[bytes], stored), None
            if document.media_type == "image/webp":
                quick = regions.of_plain_webp(file, size)
            elif is_pdf:
                pdf = regions.PdfRegions(file)
                if pdf.pixel_count(row.number) <= MAX_UNSHRUNK_PIXELS:
                    quick = partial(pdf.region, row.number, size[0])
            if quick:
                yield quick
                return
    side = PREVIEW_SIDE if is_pdf else MAX_SCAN_SIDE
    scan = scans.scan(database, document, row.number, "RGB", side)
    yield regions.of_picture(upright(scan, row.rotation, side) if row.rotation else scan, size)


def _clipping(
    region: regions.Regions, page: Page, own: Sequence[Block], query: Query
) -> tuple[Image.Image, float]:
    """Return the picture of some blocks with the matches marked, and its width in points."""
    area = _area(page, own)
    heights = [line.band.height for block in own for line in block.lines]
    core = max(1, median(heights)) if heights else MAX_CORE_PIXELS
    longest = max(area.width, area.height)
    scale = min(1, MAX_SIDE / longest, max(MIN_SIDE / longest, MAX_CORE_PIXELS / core))
    size = max(1, round(area.width * scale)), max(1, round(area.height * scale))

    def moved(boxes: Sequence[Box]) -> list[Box]:
        x, y = area.left, area.top
        return [Box(b.left - x, b.top - y, b.right - x, b.bottom - y) for b in boxes]

    image = cut_out(
        region(area, size),
        (area.width, area.height),
        moved([block.box for block in own]),
        moved([block.box for block in page.blocks]),
        moved(hit_boxes(replace(page, blocks=tuple(own)), query)),
    )
    return image, image.width / scale * CORE_POINTS / core


def _area(page: Page, own: Sequence[Block]) -> Box:
    """Return the box round some blocks and their margin. It is inside the page, and never empty."""
    around = Box.around(block.box for block in own) if own else Box(0, 0, page.width, page.height)
    margin = round(MARGIN * max(page.width, page.height))
    left = max(0, min(page.width - MIN_AREA_SIDE, around.left - margin))
    top = max(0, min(page.height - MIN_AREA_SIDE, around.top - margin))
    right = min(page.width, max(left + MIN_AREA_SIDE, around.right + margin))
    return Box(left, top, right, min(page.height, max(top + MIN_AREA_SIDE, around.bottom + margin)))


def _picture(image: Image.Image, width: float, most_bytes: int) -> Picture:
    while True:
        for quality in QUALITIES:
            if len(data := jpeg(image, quality)) <= most_bytes:
                break
        if len(data) <= most_bytes or max(image.size) <= MIN_SIDE:
            return Picture(data, image.size, width)
        side = max(image.size) * min(SHRINK, (most_bytes / len(data)) ** 0.5)
        image.thumbnail((round(side), round(side)), Image.Resampling.HAMMING)
