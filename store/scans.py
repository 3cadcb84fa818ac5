"""Pictures of stored pages."""

import threading
from typing import IO, cast

from PIL.Image import Image
from sqlalchemy.exc import IntegrityError

from core.export import Source
from core.export.pictures import jpeg, upright
from core.intake import open_pages
from store.database import Database
from store.files import StoredFile
from store.tables import Preview, StoredDocument, StoredPage

# A large scan takes hundreds of megabytes to decode, so a web server decodes one at a time.
_DECODING = threading.Lock()


def scan(database: Database, document: StoredDocument, number: int, mode: str = "RGB") -> Image:
    with StoredFile(database, document.file_id) as file, _DECODING:
        return open_pages(cast(IO[bytes], file)).render(number, mode)


def source(database: Database, document: StoredDocument) -> Source:
    return Source(document.filename, lambda number: scan(database, document, number))


def preview(database: Database, document: StoredDocument, page: StoredPage) -> bytes:
    """Made when first asked for, as most pages of an archive are never looked at."""
    with database.read() as session:
        if kept := session.get(Preview, (document.id, page.number, page.rotation)):
            return kept.jpeg
    made = jpeg(upright(scan(database, document, page.number), page.rotation))
    try:
        with database.write() as session:
            session.add(
                Preview(
                    document_id=document.id, number=page.number, rotation=page.rotation, jpeg=made
                )
            )
    except IntegrityError:
        pass  # Another request kept it first, or the document has just been deleted.
    return made
