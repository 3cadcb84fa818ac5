"""Index as one story the parts that are in different files of an issue.

The index is the same for every viewer, so files are joined only if whoever sees one sees the other.
"""

from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from store.readings import stories, whole_stories
from store.searching import search_index
from store.tables import FileJump, Placement, StoredArticle, StoredDocument


def separate(session: Session, document: StoredDocument) -> None:
    """Index a document's stories apart from those of other files."""
    own = select(StoredArticle.id).where(StoredArticle.document_id == document.id)
    search_index.cut_jumps(session, FileJump.start_id.in_(own) | FileJump.rest_id.in_(own))


def join_files(session: Session, document: StoredDocument) -> None:
    """Decide afresh which stories run between a document and the other files of its issues."""
    separate(session, document)
    in_issues = select(Placement.issue_id).where(Placement.document_id == document.id)
    shared = select(Placement.issue_id).where(
        Placement.issue_id.in_(in_issues), Placement.document_id != document.id
    )
    for issue_id in session.scalars(shared.distinct()).all():
        # The session remembers the jumps that it has found, and the issue has just changed.
        session.info.pop("jumps", None)
        jumps = whole_stories.jumps_between_files(session, str(issue_id), document.user)
        for ids in jumps.items():
            start, rest = (session.get_one(StoredArticle, row_id) for row_id in ids)
            files = [session.get_one(StoredDocument, row.document_id) for row in (start, rest)]
            viewers = {(file.user_id, file.collection, file.audience) for file in files}
            if len(viewers) == 1 and document.id in (start.document_id, rest.document_id):
                _link(session, start, rest)


def _link(session: Session, start: StoredArticle, rest: StoredArticle) -> None:
    search_index.cut_jumps(session, (FileJump.start_id == start.id) | (FileJump.rest_id == rest.id))
    session.execute(insert(FileJump).values(start_id=start.id, rest_id=rest.id))
    search_index.join_parts(session, stories.chain_of(session, start))
