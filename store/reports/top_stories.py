"""Choose a briefing's top stories: the events that the day's papers carry most, whatever their topic."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import select, tuple_
from sqlalchemy.orm import Session

from core.search.events import top_events
from core.search.query import parse_query
from store.readings import whole_stories
from store.reports.clippings import Clipping, clipping_of, whole_stories_of
from store.searching.printed_stories import printed_stories
from store.tables import EntryKind, StoredArticle, User

# So many fit on the first page.
MAX_TOP_STORIES = 7
# In `Edits.order`, this marks a story's place among the top stories, apart from that in its section.
TOP = "top-"

# A page, as its document's id and its number in that file.
PageKey = tuple[str, int]


def top_stories(
    session: Session, viewer: User, pages: Sequence[PageKey], dropped: set[str]
) -> tuple[list[Clipping], list[Clipping]]:
    """Return the top events among the stories that start on these pages, and those that were dropped.

    Each is its best-read story, which holds the others as copies. The next event takes the place of
    one that is dropped.
    """
    on_pages = tuple_(StoredArticle.document_id, StoredArticle.page).in_(pages)
    # SQLite uses no index for a list of pairs, and would read every story of the archive.
    in_documents = StoredArticle.document_id.in_({document_id for document_id, _ in pages})
    is_story = StoredArticle.kind == EntryKind.STORY
    query = select(StoredArticle.id).where(in_documents, on_pages, is_story)
    ids = session.scalars(query.order_by(StoredArticle.id)).all()
    own = set(ids)
    stories = [parts for parts in whole_stories_of(session, viewer, ids) if parts[0].row.id in own]
    printed = printed_stories(session, [(one, whole_stories.articles_of(one)) for one in stories])
    kept: list[Clipping] = []
    passed: list[Clipping] = []
    no_words = parse_query("")
    for event in top_events(printed):
        if len(kept) == MAX_TOP_STORIES:
            break
        lead, *others = (clipping_of(viewer, stories[n], no_words) for n in event.stories)
        entry = replace(lead, copies=tuple(others))
        (passed if dropped.intersection(entry.ids) else kept).append(entry)
    return kept, passed


def led_from_sections(events: Sequence[Clipping], entries: Sequence[Clipping]) -> list[Clipping]:
    """Let each event be led by the entry under which one of its stories stands in a section, if any.

    The first page can then point to that entry, and no story is printed in full twice.
    """
    entry_of = {permanent_id: entry for entry in entries for permanent_id in entry.ids}
    led: dict[str, Clipping] = {}
    for event in events:
        lead = next((entry_of[n] for n in event.ids if n in entry_of), event)
        others = {one.id: one for one in (event, *event.copies, *lead.copies) if one.id != lead.id}
        led.setdefault(lead.id, replace(lead, copies=tuple(others.values())))
    return list(led.values())
