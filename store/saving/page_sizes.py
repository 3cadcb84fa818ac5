"""Record the size that a file states for a page: when it is read, or later if it was stored without."""

import logging
import math

from sqlalchemy import select
from sqlalchemy.orm import Session

from core.articles.space import is_whole_page
from core.errors import UnreadableFileError
from core.intake import Pages
from store.access import NOT_DELETED
from store.database import Database, is_full
from store.job_queue import jobs
from store.originals import scans
from store.outages import is_outage
from store.readings import pages, story_sizes
from store.tables import PageSize, StoredDocument, StoredPage

log = logging.getLogger(__name__)
CM_AN_INCH = 2.54
# Two broadsheet pages side by side are about 80 cm wide. A longer sheet has a made-up size.
MAX_SIDE_CM = 100


def stated_area(scan: Pages, number: int) -> float | None:
    """Return a page's area in cm², if its file states a size that a newspaper can have."""
    try:
        sides = [side * CM_AN_INCH for side in scan.stated_inches(number) or ()]
    except UnreadableFileError:
        # Damaged metadata must not cost a page whose pixels are sound.
        return None
    return math.prod(sides) if sides and max(sides) <= MAX_SIDE_CM else None


def record(session: Session, document_id: str, number: int, area_cm2: float | None) -> None:
    """Store what `stated_area` returned. The caller holds the document's lock."""
    session.merge(
        PageSize(document_id=document_id, number=number, area_cm2=area_cm2, is_measured=True)
    )


def measure_one(database: Database) -> bool:
    """Measure one page that was stored without its size, and its stories. Return False if none is."""
    waiting = select(StoredDocument, PageSize.number).join(PageSize)
    with database.read() as session:
        found = session.execute(waiting.where(~PageSize.is_measured, NOT_DELETED).limit(1)).first()
        if found is None or is_full(session):
            return False
    document, number = found
    try:
        with scans.opened(database, document, number) as scan:
            area = stated_area(scan, number)
    except Exception as error:
        if is_outage(error):
            raise
        # A lost or damaged scan must not hold up the others.
        log.warning("page %s of %s cannot be measured: %s", number, document.id, error)
        area = None
    with database.write() as session:
        jobs.lock_document(session, document.id)
        if session.get(StoredDocument, document.id):
            record(session, document.id, number, area)
        if row := session.get(StoredPage, (document.id, number)):
            row.is_whole_page = is_whole_page(pages.current(session, row))
            story_sizes.update(session, row)
    return True
