"""Decide each page's paper, date, edition and number, and put the page into its issue.

`place` is the one function that decides these. It stores them in `placements`, with where each came
from, and everything else reads them there. The rules are in `core.furniture.page_details`, for what
a file says about itself, and in `core.furniture.other_files`.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, func, or_, select, tuple_, update
from sqlalchemy.orm import Session

from core.document import PageHeader
from core.furniture.origins import INFERRED_NUMBERS, Origin
from core.furniture.other_files import PageInFile, complete_from_other_files
from core.furniture.page_details import Detail, FileFacts, PageDetails, details_in_file
from store.archive import issue_rows, renamed_papers
from store.archive.issue_rows import IssueKey
from store.archive.renamed_papers import Rename
from store.catalogue.issues import DOCUMENT_OF_PLACEMENT
from store.catalogue.titles import known_titles, merged_spellings
from store.database import Database, is_sqlite
from store.linking import links
from store.tables import UNFINISHED, Placement, StoredDocument, StoredPage

DOCUMENTS_A_STATEMENT = 5000
_ADVISORY_LOCK = 0x414B49
_UNSYNCED: dict[str, Any] = {"synchronize_session": False}
# Whether, in a group of placements, one may take a title, edition or number from another.
_HAS_GAPS = or_(
    func.count(Placement.own_title) < func.count(),
    func.count(Placement.own_edition).between(1, func.count() - 1),
    func.min(Placement.own_edition) < func.max(Placement.own_edition),
    func.count().filter(Placement.label_origin.not_in((Origin.OTHER_FILES, *INFERRED_NUMBERS)))
    < func.count(),
)
# A page's document id, and its number in that file.
_Key = tuple[str, int]


@dataclass(eq=False)
class _Page:
    """A page whose details are being decided, with the row that holds or will hold them."""

    row: Placement
    # What its own file says.
    in_file: PageInFile
    # The same, once spellings are merged and the day's other files have filled the gaps.
    decided: PageDetails = field(init=False)

    def __post_init__(self) -> None:
        self.decided = self.in_file.details


class _Changed(NamedTuple):
    """The ids of the documents whose pages changed, and of the issues that lost a page."""

    documents: set[str]
    issues: set[str]


def lock_issues(session: Session) -> None:
    """Take the one lock on all papers, issues and links, until the transaction ends.

    Lock documents before this, and never after it, or two transactions may wait for each other.
    """
    if not is_sqlite(session):
        session.execute(select(func.pg_advisory_xact_lock(_ADVISORY_LOCK)))


def place(session: Session, documents: Sequence[StoredDocument], link: bool = True) -> None:
    """Decide the details of these locked documents' pages, and link their stories.

    Their owners' other files of the same days are updated too, as they may share details. A
    document with no result gets no placements, and a deleted one loses them. With `link=False`,
    the caller links these documents' stories itself.
    """
    for document in documents:
        document.needs_placing = False
    if finished := [document for document in documents if document.has_result]:
        new = _pages_from_files(session, [one for one in finished if not one.deleted_at])
        lock_issues(session)
        ids = {document.id for document in finished}
        changed = _decide(session, ids, new)
        to_link = changed.documents | ids if link else changed.documents - ids
        links.relink(session, to_link, other_issues=changed.issues)
    # A document's own title, date, edition and first page are read from what has just been stored.
    own = select(StoredDocument).where(StoredDocument.id.in_([one.id for one in documents]))
    session.scalars(own.execution_options(populate_existing=True)).all()


def place_one(database: Database, skip: int = 0) -> bool:
    """Place one document that is marked `needs_placing`, passing over the first `skip` of them.

    Return False if there is none. One that is being read is left until that ends.
    """
    waiting = select(StoredDocument).filter_by(needs_placing=True)
    waiting = waiting.where(StoredDocument.status.not_in(UNFINISHED)).offset(skip).limit(1)
    with database.read() as session:
        if session.scalar(waiting) is None:
            return False
    with database.write() as session:
        place(session, session.scalars(waiting.with_for_update(of=StoredDocument)).all())
    return True


def place_later(session: Session, document_ids: Iterable[str]) -> None:
    """Mark documents for `place_one`, which decides their details and links again."""
    for some in _in_steps(document_ids):
        waiting = update(StoredDocument).where(StoredDocument.id.in_(some))
        session.execute(waiting.values(needs_placing=True), execution_options=_UNSYNCED)


def regroup(session: Session, which: ColumnElement[bool]) -> set[str]:
    """Sort these placements into issues again, after spellings were merged or separated.

    Return the documents whose pages changed. The caller has called `lock_issues`.
    """
    ids = session.scalars(select(Placement.document_id).where(which).distinct()).all()
    return {one for some in _in_steps(ids) for one in _decide(session, some).documents}


def follow_audiences(session: Session, documents: ColumnElement[bool]) -> None:
    """Copy the new audience of these locked documents to their pages.

    Details and links that depend on who sees the files are then decided again.
    """
    lock_issues(session)
    are_theirs = Placement.document_id.in_(select(StoredDocument.id).where(documents))
    day = Placement.user_id, Placement.date
    # Nothing changes on a day whose pages have one audience both before and after, or have no gaps.
    is_mixed = func.min(Placement.audience) < func.max(Placement.audience)
    theirs = tuple_(*day).in_(select(*day).where(are_theirs).correlate(None))
    mixed_days = select(*day).where(theirs).group_by(*day).having(is_mixed, _HAS_GAPS)
    mixed_days = mixed_days.correlate(None)
    on_mixed_days = select(Placement.document_id).where(are_theirs, tuple_(*day).in_(mixed_days))
    ids = set(session.scalars(on_mixed_days))
    audience = select(StoredDocument.audience).where(StoredDocument.id == Placement.document_id)
    copied = update(Placement).where(are_theirs).values(audience=audience.scalar_subquery())
    session.execute(copied, execution_options=_UNSYNCED)
    ids.update(session.scalars(on_mixed_days))
    # An issue's links depend on who sees each file, if the files differ in owner or audience.
    issues = select(Placement.issue_id).where(are_theirs).correlate(None)
    shared = select(Placement.issue_id).where(Placement.issue_id.in_(issues)).correlate(None)
    has_several_owners = func.count(Placement.user_id.distinct()) > 1
    shared = shared.group_by(Placement.issue_id).having(has_several_owners | is_mixed)
    in_shared = select(Placement.document_id).where(are_theirs, Placement.issue_id.in_(shared))
    for some in _in_steps(ids.union(session.scalars(in_shared))):
        changed = _decide(session, some)
        links.relink(session, changed.documents.union(some), other_issues=changed.issues)


def _in_steps(document_ids: Iterable[str]) -> list[list[str]]:
    ids, step = sorted(document_ids), DOCUMENTS_A_STATEMENT
    return [ids[start : start + step] for start in range(0, len(ids), step)]


def _pages_from_files(session: Session, documents: Sequence[StoredDocument]) -> list[_Page]:
    """Return every page of these documents with what its own file says, and a row that is not stored."""
    page = StoredPage
    columns = page.number, page.title, page.date, page.edition, page.label, page.is_front_page
    headers = defaultdict[str, dict[int, PageHeader]](dict)
    corrected = defaultdict[str, dict[int, list[str]]](dict)
    for document_id, names, number, title, date, edition, label, is_front in session.execute(
        select(page.document_id, page.corrected_details, *columns).where(
            page.document_id.in_([document.id for document in documents])
        )
    ):
        headers[document_id][number] = PageHeader(
            number, title=title, date=date, edition=edition, label=label, is_front_page=is_front
        )
        corrected[document_id][number] = names.split()
    titles_of = cache(partial(known_titles, session, changing=list(headers)))
    pages = []
    for document in documents:
        read = headers.get(document.id, {})
        every = [read.get(n) or PageHeader(n) for n in range(1, document.page_count + 1)]
        file = FileFacts(document.filename, document.given, every, corrected[document.id])
        needs_titles = not document.given_title and any(header.title for header in every)
        titles = titles_of(document.user_id, document.audience) if needs_titles else ()
        for number, details in enumerate(details_in_file(file, titles), 1):
            row = Placement(
                document_id=document.id,
                number=number,
                user_id=document.user_id,
                is_in_issue=document.layout == "page",
            )
            pages.append(_Page(row, PageInFile(file.name, number, document.audience, details)))
    return pages


def _decide(
    session: Session, document_ids: Collection[str], new: Sequence[_Page] | None = None
) -> _Changed:
    """Store the details and issues of these documents' pages, and of the others of their days.

    `new`, if it is given, replaces these documents' stored pages.
    """
    pages = _stored_pages(session, Placement.document_id.in_(document_ids))
    dates = defaultdict[int, set[str]](set)
    for page in [*pages.values(), *(new or ())]:
        if date := _shared_date(page):
            dates[page.row.user_id].add(date)
    for user_id, own in dates.items():
        others = Placement.date.in_(own), Placement.document_id.not_in(document_ids)
        pages |= _stored_pages(session, Placement.user_id == user_id, *others)
    gone = {} if new is None else {k: p.row for k, p in pages.items() if k[0] in document_ids}
    for page in new or ():
        key = page.row.document_id, page.row.number
        pages[key] = _Page(gone.pop(key, page.row), page.in_file)
    kept = [page for key, page in pages.items() if key not in gone]
    _complete(kept, merged_spellings(session))
    return _write(session, kept, list(gone.values()), follow_renames=new is not None)


def _stored_pages(session: Session, *which: ColumnElement[bool]) -> dict[_Key, _Page]:
    query = select(Placement, StoredDocument.filename).join(StoredDocument, DOCUMENT_OF_PLACEMENT)
    found = session.execute(query.where(*which).execution_options(populate_existing=True))
    return {
        (row.document_id, row.number): _Page(
            row, PageInFile(filename, row.number, row.audience, _own_details(row))
        )
        for row, filename in found
    }


def _own_details(row: Placement) -> PageDetails:
    """Return what a stored page's own file says, without what it took from other files."""

    def own(value: str | None, origin: str | None) -> Detail:
        if origin == Origin.OTHER_FILES:
            return Detail()
        return Detail(value, Origin(origin) if origin else None)

    return PageDetails(
        own(row.own_title, row.title_origin),
        own(row.date, row.date_origin),
        own(row.own_edition, row.edition_origin),
        own(row.own_label, row.own_label_origin),
    )


def _shared_date(page: _Page) -> str | None:
    """Return the page's day or month. Files that share only a year say nothing about each other."""
    date = page.in_file.details.date.value
    return date if len(date or "") > len("YYYY") else None


def _complete(pages: Sequence[_Page], spellings: Mapping[str, str]) -> None:
    """Give each page its paper's merged name, and what the other files of its day tell."""
    days = defaultdict[tuple[int, str], list[_Page]](list)
    for page in pages:
        title, origin = page.decided.title
        if title and title in spellings:
            page.decided = page.decided._replace(title=Detail(spellings[title], origin))
        if date := _shared_date(page):
            days[page.row.user_id, date].append(page)
    for day in days.values():
        in_files = [page.in_file._replace(details=page.decided) for page in day]
        for page, details in zip(day, complete_from_other_files(in_files), strict=True):
            page.decided = details


def _columns(page: _Page) -> dict[str, object]:
    own = page.in_file.details
    columns: dict[str, object] = {
        "audience": page.in_file.audience,
        "own_title": own.title.value,
        "own_edition": own.edition.value,
        "own_label": own.label.value,
        "own_label_origin": own.label.origin,
    }
    for name, (value, origin) in zip(PageDetails._fields, page.decided, strict=True):
        columns[name], columns[f"{name}_origin"] = value, origin
    return columns


def _write(
    session: Session, pages: Sequence[_Page], gone: Sequence[Placement], follow_renames: bool
) -> _Changed:
    """Store the pages that have changed, delete those that are gone, and tidy issues and papers."""
    changed = {
        page: columns
        for page, columns in ((page, _columns(page)) for page in pages)
        if any(getattr(page.row, name) != value for name, value in columns.items())
    }
    keys = {
        page: IssueKey.of(page.decided, page.row, page.in_file.filename)
        for page in changed
        if page.row.is_in_issue
    }
    issue_ids = issue_rows.find_or_add(session, set(keys.values()))
    moves: dict[str, str | None] = {row.issue_id: None for row in gone if row.issue_id}
    renames = set[Rename]()
    for page, columns in changed.items():
        row, title = page.row, page.decided.title.value
        issue_id = issue_ids[keys[page]] if row.is_in_issue else None
        if row.issue_id and row.issue_id != issue_id:
            moves[row.issue_id] = issue_id
        if follow_renames and row.issue_id and row.title and title and row.title != title:
            audience = min(row.audience, page.in_file.audience)
            renames.add(Rename(row.title, title, row.user_id, audience))
        for name, value in (columns | {"issue_id": issue_id}).items():
            setattr(row, name, value)
        session.add(row)
    for row in gone:
        session.delete(row)
    session.flush()
    renamed_papers.follow(session, renames)
    issue_rows.drop_empty(session, moves)
    return _Changed({page.row.document_id for page in changed}, set(moves))
