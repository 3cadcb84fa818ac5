"""A digest's clippings as JPEGs that are small enough to send, with each page decoded once."""

import io
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median

from PIL import Image

from core.document import Block, Page
from core.export.clipping import cut_out
from core.export.pictures import PREVIEW_SIDE, jpeg, upright
from core.review.highlights import hit_boxes
from core.search.query import Query
from store.database import Database
from store.originals import scans
from store.readings import pages, stories
from store.readings.whole_stories import Part
from store.reports.digest_entries import Digest
from store.tables import Preview

# The clippings share this many bytes, which leaves a PDF of 100 under 15 MB. Each may take the second.
ALL_BYTES, ENTRY_BYTES = 13_000_000, 130_000
# The height of the letters' core in a clipping's usual type: as it is shown, and at most in pixels.
CORE_POINTS, MAX_CORE_PIXELS = 5.2, 14
# A clipping that is too large is saved at each of these qualities in turn, and only then shrunk.
QUALITIES, SHRINK = (75, 50, 35, 25), 0.85
MAX_SIDE, MIN_SIDE = 3000, 300
# Shrinking a whole scan takes longer than decoding it, so one up to this size is cut as it is.
MAX_SCAN_SIDE = 7000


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
        page, scan = _page_and_scan(database, wanted[0][0])
        for part, most_bytes in wanted:
            held = set(stories.unpacked(part.row).block_ids)
            own = [block for block in page.blocks if block.id in held]
            found[part.row.id] = _picture(scan, page, own, digest.source.search.query, most_bytes)
    return found


def _page_and_scan(database: Database, part: Part) -> tuple[Page, Image.Image]:
    with database.read() as session:
        row = pages.page_row(session, part.document, part.row.page)
        page = pages.current(session, row).page
        if kept := session.get(Preview, (row.document_id, row.number, row.rotation)):
            return page, Image.open(io.BytesIO(kept.jpeg))
    side = PREVIEW_SIDE if part.document.media_type == "application/pdf" else MAX_SCAN_SIDE
    scan = scans.scan(database, part.document, row.number, "RGB", side)
    return page, upright(scan, row.rotation, side) if row.rotation else scan


def _picture(
    scan: Image.Image, page: Page, own: Sequence[Block], query: Query, most_bytes: int
) -> Picture:
    marks = hit_boxes(replace(page, blocks=tuple(own)), query)
    boxes, others = [block.box for block in own], [block.box for block in page.blocks]
    image = cut_out(scan, (page.width, page.height), boxes, others, marks)
    heights = [line.band.height for block in own for line in block.lines]
    core = max(1, median(heights) * scan.height / page.height) if heights else MAX_CORE_PIXELS
    width = image.width * CORE_POINTS / core
    side = min(MAX_SIDE, max(MIN_SIDE, max(image.size) * MAX_CORE_PIXELS / core))
    while True:
        image.thumbnail((round(side), round(side)), Image.Resampling.HAMMING)
        for quality in QUALITIES:
            if len(data := jpeg(image, quality)) <= most_bytes:
                break
        if len(data) <= most_bytes or max(image.size) <= MIN_SIDE:
            return Picture(data, image.size, width)
        side = max(image.size) * min(SHRINK, (most_bytes / len(data)) ** 0.5)
