"""Cut stored stories from their scans."""

import io
from collections.abc import Callable, Sequence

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
        marked = marks(pages.current(session, row).page) if marks else ()
    own, others = stories.boxes_of(part.row), [b for one in on_page for b in stories.boxes_of(one)]
    scan = Image.open(io.BytesIO(scans.preview(database, part.document, row)))
    return cut_out(scan, (row.width, row.height), own, others, marked)
