"""Cut a report's clippings from their scans, as JPEGs that together are small enough to send.

All are measured first, so that their type gets as many pixels as the report has room for. Each page
is then decoded once, and no larger than its clippings need.
"""

import io
import logging
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from statistics import median
from typing import IO, cast

from msgspec import structs
from PIL import Image

from core.document import Block, Box, Page
from core.errors import AkhbarError
from core.export.clipping import MARGIN, cut_out
from core.export.pictures import PREVIEW_SIDE, upright
from core.intake import regions
from core.review.highlights import hit_boxes
from core.search.query import Query
from store.database import Database
from store.originals import scans
from store.originals.files import StoredFile
from store.readings import pages, stories
from store.readings.whole_stories import Part
from store.rendering.report import Clipping

log = logging.getLogger(__name__)

# What a report's stories may take, which leaves room under 10 MB for its front and its mentions.
# They take more only if their clippings would otherwise be too coarse to read.
ALL_BYTES = 9_200_000
# What one story's text takes in a PDF.
TEXT_BYTES = 3_700
# The height of the letters' core in a clipping's usual type: as a newspaper prints it, and in pixels.
CORE_POINTS, MIN_CORE_PIXELS, MAX_CORE_PIXELS = 5.2, 6, 11
# What newsprint takes at a middling quality with the most pixels. Coarser type takes more for each.
BYTES_A_PIXEL = 0.15
# A clipping gets the best quality that its share of the bytes allows.
QUALITIES = (60, 45, 35, 25)
MAX_SIDE, MIN_SIDE, MIN_AREA_SIDE = 2600, 300, 16
# Shrinking a whole scan takes longer than decoding it, so one up to this size is cut as it is.
MAX_SCAN_SIDE = 7000
# A page of more pixels is decoded once and shrunk, as each region would hold all of it in memory.
MAX_UNSHRUNK_PIXELS = 50_000_000


@dataclass(frozen=True, eq=False)
class _Cut:
    """Where a part of a story is on its page. Its boxes are measured from the corner of `area`."""

    part: Part
    page_size: tuple[int, int]
    rotation: int
    area: Box
    own: list[Box]
    others: list[Box]
    marks: list[Box]
    # The height of its usual type's core, in the page's pixels.
    core: float

    def scale(self, core_pixels: float) -> float:
        """Return the scale, of at most 1, at which its type's core is about this high."""
        longest = max(self.area.width, self.area.height)
        return min(1, MAX_SIDE / longest, max(MIN_SIDE / longest, core_pixels / self.core))

    def size(self, core_pixels: float) -> tuple[int, int]:
        """Return its picture's size at that scale."""
        scale = self.scale(core_pixels)
        return max(1, round(self.area.width * scale)), max(1, round(self.area.height * scale))


def cut_clippings(
    database: Database, wanted: Sequence[tuple[Sequence[Part], Query]]
) -> list[tuple[Clipping, ...]]:
    """Return a clipping for each part of each story, with the matches of the story's query marked.

    A part has none if its scan is missing or damaged, so that one bad file does not stop a report.
    """
    on_page = defaultdict(list)
    for parts, query in wanted:
        for part in parts:
            on_page[part.document.id, part.row.page].append((part, query))
    by_page = []
    for key, asked in on_page.items():
        with _unless_unreadable(*key):
            by_page.append(_measure(database, asked))
    found = _clippings(database, by_page, ALL_BYTES - TEXT_BYTES * len(wanted))
    return [
        tuple(
            structs.replace(found[part.row.id], is_continuation=index > 0)
            for index, part in enumerate(parts)
            if part.row.id in found
        )
        for parts, _ in wanted
    ]


def _clippings(
    database: Database, by_page: Sequence[Sequence[_Cut]], bytes_left: float
) -> dict[int, Clipping]:
    """Return the clipping of each cut, by the id of its part's row."""
    cuts = [cut for own in by_page for cut in own]
    core_pixels = _affordable_core(cuts, bytes_left)
    pixels_left, found = _pixels(cuts, core_pixels), {}
    # The largest pages come first, before the smaller ones' freed pixels and the JPEGs take up memory.
    for own in sorted(by_page, key=_pixels_to_decode, reverse=True):
        for cut, image in _pictures(database, core_pixels, own):
            data = _jpeg(image, bytes_left / pixels_left)
            width = image.width / cut.scale(core_pixels) * CORE_POINTS / cut.core
            found[cut.part.row.id] = Clipping(data, image.size, width, cut.part.placement.label)
            pixels_left -= math.prod(cut.size(core_pixels))
            bytes_left -= len(data)
    return found


def _pixels_to_decode(cuts: Sequence[_Cut]) -> int:
    """Return how many pixels one page has from its top to the end of its lowest cut."""
    return cuts[0].page_size[0] * max(cut.area.bottom for cut in cuts)


def _pictures(
    database: Database, core_pixels: float, cuts: Sequence[_Cut]
) -> list[tuple[_Cut, Image.Image]]:
    """Return each cut of one page with its picture."""
    part, scale, found = cuts[0].part, max(cut.scale(core_pixels) for cut in cuts), []
    with (
        _unless_unreadable(part.document.id, part.row.page),
        _regions(database, cuts, scale) as region,
    ):
        for cut in cuts:
            plain, size = region(cut.area, cut.size(core_pixels)), (cut.area.width, cut.area.height)
            found.append((cut, cut_out(plain, size, cut.own, cut.others, cut.marks)))
    return found


@contextmanager
def _unless_unreadable(document_id: str, page: int) -> Iterator[None]:
    try:
        yield
    except AkhbarError as error:
        log.warning("No clippings from page %s of document %s: %s", page, document_id, error)


def _measure(database: Database, wanted: Sequence[tuple[Part, Query]]) -> list[_Cut]:
    """Return the cuts of parts that are all on one page."""
    first = wanted[0][0]
    with database.read() as session:
        row = pages.page_row(session, first.document, first.row.page)
        page = pages.current(session, row).page
    return [_cut(part, query, page, row.rotation) for part, query in wanted]


def _cut(part: Part, query: Query, page: Page, rotation: int) -> _Cut:
    held = stories.unpacked(part.row).block_ids
    own = [block for block in page.blocks if block.id in held]
    area = _area(page, own)

    def moved(boxes: Sequence[Box]) -> list[Box]:
        x, y = area.left, area.top
        return [
            Box(b.left - x, b.top - y, b.right - x, b.bottom - y)
            for b in boxes
            if b.right >= x and b.bottom >= y and b.left <= area.right and b.top <= area.bottom
        ]

    # A photograph has no type of its own, and is sized by the page's.
    lines = [line for block in own for line in block.lines] or page.lines
    heights = [line.band.height for line in lines]
    return _Cut(
        part,
        (page.width, page.height),
        rotation,
        area,
        moved([block.box for block in own]),
        moved([block.box for block in page.blocks]),
        moved(hit_boxes(replace(page, blocks=tuple(own)), query)),
        max(1, median(heights)) if heights else MAX_CORE_PIXELS,
    )


def _area(page: Page, own: Sequence[Block]) -> Box:
    """Return the box round some blocks and their margin. It is inside the page, and never empty."""
    around = Box.around(block.box for block in own) if own else Box(0, 0, page.width, page.height)
    margin = round(MARGIN * max(page.width, page.height))
    left = max(0, min(page.width - MIN_AREA_SIDE, around.left - margin))
    top = max(0, min(page.height - MIN_AREA_SIDE, around.top - margin))
    right = min(page.width, max(left + MIN_AREA_SIDE, around.right + margin))
    return Box(left, top, right, min(page.height, max(top + MIN_AREA_SIDE, around.bottom + margin)))


def _pixels(cuts: Sequence[_Cut], core_pixels: float) -> int:
    return sum(math.prod(cut.size(core_pixels)) for cut in cuts)


def _affordable_core(cuts: Sequence[_Cut], most_bytes: float) -> float:
    """Return the most pixels for the type's core at which the clippings are likely to fit."""
    core = float(MAX_CORE_PIXELS)
    while core > MIN_CORE_PIXELS:
        if BYTES_A_PIXEL * math.sqrt(MAX_CORE_PIXELS / core) * _pixels(cuts, core) <= most_bytes:
            break
        core -= 0.25
    return core


@contextmanager
def _regions(database: Database, cuts: Sequence[_Cut], scale: float) -> Iterator[regions.Regions]:
    """Yield the quickest way to get the areas of one page's cuts, at this scale or a smaller one."""
    cut, quick = cuts[0], None
    document, number, size = cut.part.document, cut.part.row.page, cut.page_size
    is_pdf = document.media_type == "application/pdf"
    if not cut.rotation and math.prod(size) <= MAX_UNSHRUNK_PIXELS:
        with StoredFile(database, document.file_id) as stored:
            file = cast(IO[bytes], stored)
            if is_pdf:
                pdf = regions.PdfRegions(file)
                if pdf.pixel_count(number) <= MAX_UNSHRUNK_PIXELS:
                    with pdf.of_page(number, size[0]) as region:
                        yield region
                    return
            elif document.media_type == "image/jpeg":
                quick = regions.of_plain_jpeg(file, size, scale)
            elif document.media_type == "image/webp":
                quick = regions.of_plain_webp(file, size, max(one.area.bottom for one in cuts))
            if quick:
                yield quick
                return
    side = PREVIEW_SIDE if is_pdf else MAX_SCAN_SIDE
    scan = scans.scan(database, document, number, "RGB", side)
    yield regions.of_picture(upright(scan, cut.rotation, side) if cut.rotation else scan, size)


def _jpeg(image: Image.Image, bytes_a_pixel: float) -> bytes:
    for quality in QUALITIES:
        image.save(file := io.BytesIO(), "JPEG", quality=quality, optimize=True)
        if file.tell() <= bytes_a_pixel * image.width * image.height:
            break
    return file.getvalue()
