"""A stored document as the result tree that exports are written from."""

from collections.abc import Iterator
from dataclasses import replace

from sqlalchemy import select

from core.document import Document, ItemKind, Page
from core.errors import ConflictError, NotFoundError
from core.files.packing import LazyPages
from core.furniture.page_details import without_unknown
from store.catalogue.progress import first_error
from store.database import Database
from store.readings import pages, stories, story_links
from store.tables import EntryKind, Placement, StoredArticle, StoredDocument


def load(database: Database, document: StoredDocument, only_page: int | None = None) -> Document:
    """Return the result with corrections applied. Pages are fetched as they are needed."""

    def fetch(number: int) -> Page:
        with database.read() as session:
            return without_unknown(pages.load_page(session, document, number), document.given)

    _require_result(database, document, only_page)
    which = [StoredArticle.page == only_page] if only_page else []
    with database.read() as session:
        rows = stories.rows_of(session, document.id, StoredArticle.kind != EntryKind.OTHER, *which)
        own = [row for row in rows if row.kind == EntryKind.STORY]
        articles = story_links.articles_in_file(session, own)
    return Document(
        [fetch(only_page)] if only_page else LazyPages(document.page_count, fetch),
        tuple(articles),
        document.title,
        document.date,
        tuple(stories.as_item(row) for row in rows if row.kind in tuple(ItemKind)),
    )


def load_as_cited(
    database: Database, document: StoredDocument, only_page: int | None = None
) -> Document:
    """Return what `load` does, with each page's paper, date, edition and number as it is cited."""
    read = load(database, document, only_page)
    which = [Placement.number == only_page] if only_page else []
    with database.read() as session:
        own = select(Placement).where(Placement.document_id == document.id, *which)
        places = {place.number: place for place in session.scalars(own)}

    def cited(page: Page) -> Page:
        at = places[page.number]
        return replace(page, title=at.title, date=at.date, edition=at.edition, label=at.label)

    if not places:
        raise NotFoundError("The document has been deleted.")
    first = places[only_page or 1]
    all_pages = LazyPages(document.page_count, lambda number: cited(read.pages[number - 1]))
    cited_pages = [cited(read.pages[0])] if only_page else all_pages
    return replace(read, pages=cited_pages, title=first.title, date=first.date)


def page_texts(
    database: Database, document: StoredDocument, only_page: int | None = None
) -> Iterator[str]:
    """Yield each page's plain text, which is far quicker than loading the pages."""
    _require_result(database, document, only_page)
    with database.read() as session:
        for number in [only_page] if only_page else range(1, document.page_count + 1):
            yield pages.plain_text(session, document, number)


def _require_result(database: Database, document: StoredDocument, page: int | None) -> None:
    if not document.has_result:
        with database.read() as session:
            error = first_error(session, document)
        if error:
            raise ConflictError("The document could not be read. %(reason)s", reason=error)
        raise ConflictError(
            "There is no result, as the document is %(status)s.", status=document.status
        )
    if page is not None and not 0 < page <= document.page_count:
        raise NotFoundError("There is no such page.")
