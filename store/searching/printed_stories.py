"""Describe stored stories for `core.search`, which compares and ranks them."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from core.document import Article
from core.furniture.page_numbers import printed_number
from core.search.printed_story import PrintedStory
from store.readings.whole_stories import Part
from store.tables import EntryKind


def printed_stories(
    session: Session, stories: Sequence[tuple[Sequence[Part], Sequence[Article]]]
) -> list[PrintedStory]:
    """Return a description of each story, which is given as its parts and their articles."""
    return [_printed(parts[0], articles) for parts, articles in stories]


def _printed(first: Part, articles: Sequence[Article]) -> PrintedStory:
    placement = first.placement
    return PrintedStory(
        articles,
        (placement.document_id, placement.number),
        first.row.kind == EntryKind.STORY,
        placement.title,
        placement.date,
        printed_number(placement.label),
    )
