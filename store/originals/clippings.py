"""Cut stored stories from their scans."""

import io
from collections.abc import Callable, Sequence

import msgspec
from PIL import Image

from core.document import Box, Page
from core.export.clipping import cut_out, stacked
from store.database import Database
from store.originals import scans
from store.readings import pages, stories
from store.readings.whole_stories import Part
from store.tables import StoredArticle

# Returns the boxes to mark on a corrected page.
Marks = Callable[[Page], Sequence[Box]]


def clipping(database: Database, parts: Sequence[Part], marks: Marks | None = None) -> Image.Image:
    """Return one picture of all the parts of a story."""
    return stacked([cut_part(database, part, marks) for part in parts])


def cut_part(database: Database, part: Part, marks: Marks | None = None) -> Image.Image:
    """Return the picture of a story's part on one page, or of an item, at the preview's scale."""
    with database.read() as session:
        row = pages.page_row(session, part.document, part.row.page)
        on_page = stories.rows_of(session, row.document_id, StoredArticle.page == row.number)
        # Unpacking is slow, and only marks or a page that 0.1.0 stored need it.
        page = pages.current(session, row).page if marks or row.width is None else None
    own, others = boxes_of(part.row, page), [b for one in on_page for b in boxes_of(one, page)]
    size = (page.width, page.height) if page else (row.width or 1, row.height or 1)
    scan = Image.open(io.BytesIO(scans.preview(database, part.document, row)))
    return cut_out(scan, size, own, others, marks(page) if marks and page else ())


def boxes_of(row: StoredArticle, page: Page | None) -> list[Box]:
    """Return the boxes of a row's blocks: from its page if that is given, and else as stored."""
    if page is None:
        return msgspec.json.decode(row.boxes, type=list[Box])
    held = set(stories.unpacked(row).block_ids)
    return [block.box for block in page.blocks if block.id in held]
