"""Set the paper, date, edition, first page and collection of many files at once."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from core.errors import AkhbarError
from core.furniture.page_numbers import printed_number
from store import access
from store.archive.issues import DOCUMENT_OF_PLACEMENT, natural_order
from store.database import Database
from store.submissions import changing, documents
from store.submissions.details import Details, page_number
from store.submissions.documents import Filters
from store.tables import Placement, StoredDocument, User

# The newest files that a filter finds are listed, in the order of their names.
MAX_FILES = 5000
# So many files are changed in one transaction, which then holds its locks only briefly.
FILES_A_STEP = 10

# The new value of each detail that is to change, as it was typed.
Changes = Mapping[str, str]


@dataclass(frozen=True)
class Row:
    """A file with its details as they stand, and the names of those that the machine guessed."""

    document: StoredDocument
    details: Details
    guessed: frozenset[str]


def matching_ids(
    session: Session, viewer: User, filters: Filters, only_incomplete: bool
) -> list[str]:
    """Return the ids of the files that pass the filters and that the viewer may change."""
    query = documents.matching(viewer, filters, only_own=not viewer.is_admin)
    if only_incomplete:
        has_gap = Placement.title.is_(None) | Placement.date.is_(None) | Placement.label.is_(None)
        incomplete = select(Placement.document_id).where(Placement.is_in_issue, has_gap)
        query = query.where(StoredDocument.id.in_(incomplete))
    names = query.with_only_columns(StoredDocument.filename, StoredDocument.id).limit(MAX_FILES)
    found = session.execute(names).all()
    return [row.id for row in sorted(found, key=lambda row: (natural_order(row.filename), row.id))]


def key_of(document_ids: Sequence[str]) -> str:
    """Return what stands for exactly these files, so that "all" means those that a user saw."""
    return hashlib.sha256(" ".join(document_ids).encode()).hexdigest()


def rows_of(session: Session, document_ids: Sequence[str]) -> list[Row]:
    """Return the table's rows for files that `matching_ids` gave, in the same order."""
    first_page = DOCUMENT_OF_PLACEMENT & (Placement.number == 1)
    query = select(StoredDocument, Placement).outerjoin(Placement, first_page)
    found = session.execute(query.where(StoredDocument.id.in_(document_ids)))
    rows = {document.id: _row(document, placement) for document, placement in found}
    return [rows[document_id] for document_id in document_ids if document_id in rows]


def _row(document: StoredDocument, placement: Placement | None) -> Row:
    guess = placement or Placement()
    details = Details(
        guess.title or document.title,
        document.date or guess.date,
        document.collection,
        document.edition or guess.edition,
        document.first_page or printed_number(guess.label),
    )
    given = {
        "title": document.title_is_given,
        "date": document.date_is_given,
        "edition": document.edition,
        "first_page": document.first_page,
    }
    guessed = (name for name, is_given in given.items() if getattr(details, name) and not is_given)
    return Row(document, details, frozenset(guessed))


def has_guess_for_emptied(session: Session, changes: Mapping[str, Changes]) -> bool:
    """Return whether a detail that these changes emptied now holds the machine's guess."""
    emptied = {
        document_id: names
        for document_id, own in changes.items()
        if (names := {name for name, value in own.items() if not value.strip()})
    }
    return any(row.guessed & emptied[row.document.id] for row in rows_of(session, list(emptied)))


def with_common(
    session: Session, viewer: User, document_ids: Sequence[str], common: Changes
) -> dict[str, dict[str, str]]:
    """Return the same changes for each file, except that page numbers run on from file to file."""
    Details.clean(**common)
    changes, number = (
        {one: dict(common) for one in document_ids},
        page_number(common.get("first_page")),
    )
    for document_id in document_ids if number else ():
        changes[document_id]["first_page"] = str(number)
        number = (number or 0) + documents.get(session, document_id, viewer).page_count
    return changes


def apply(database: Database, viewer: User, changes: Mapping[str, Changes]) -> None:
    """Change the files with these ids. If any value or id is wrong, none is changed."""
    for document_id, own in changes.items():
        try:
            Details.clean(**own)
        except AkhbarError as error:
            with database.read() as session:
                name = documents.get(session, document_id, viewer).filename
            raise AkhbarError("%(name)s: %(reason)s", name=name, reason=error) from error
    ids = sorted(changes)
    with database.read() as session:
        for document_id in ids:
            access.require_right_to_change(viewer, documents.get(session, document_id, viewer))
    for start in range(0, len(ids), FILES_A_STEP):
        with database.write() as session:
            step = ids[start : start + FILES_A_STEP]
            for document in [documents.get(session, one, viewer, lock=True) for one in step]:
                changing.set_details(document, viewer, **changes[document.id])
