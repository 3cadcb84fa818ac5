"""Describe stored stories for `core.search`, which compares and ranks them."""

import math
from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from core.document import Article
from core.furniture.page_numbers import printed_number
from core.search.printed_story import PrintedStory
from store.long_lists import is_among
from store.readings import story_sizes
from store.readings.stories import boxes_of
from store.readings.whole_stories import Part
from store.tables import EntryKind, StoredArticle, StoredPage


def printed_stories(
    session: Session, stories: Sequence[tuple[Sequence[Part], Sequence[Article]]]
) -> list[PrintedStory]:
    """Return a description of each story, which is given as its parts and their articles."""
    documents = list({parts[0].document.id for parts, _ in stories})
    query = select(StoredPage.document_id, StoredPage.number, StoredPage.width).where(
        StoredPage.is_whole_page, is_among(session, StoredPage.document_id.expression, documents)
    )
    widths = {(document, number): width for document, number, width in session.execute(query)}
    described = []
    for parts, articles in stories:
        row, placement = parts[0].row, parts[0].placement
        page = row.document_id, row.page
        story = PrintedStory(
            articles,
            page,
            row.kind == EntryKind.STORY,
            placement.title,
            placement.date,
            printed_number(placement.label),
            story_sizes.page_share([part.row for part in parts]),
            _headline_size(row, widths.get(page)),
        )
        described.append(story)
    return described


def _headline_size(row: StoredArticle, page_width: int | None) -> float | None:
    """Return the side of the square that each character has in the story's first block.

    Where that block is a kicker over the headline, the size comes out too small.
    """
    if not (row.headline and page_width and (boxes := boxes_of(row))):
        return None
    return math.sqrt(boxes[0].width * boxes[0].height / len(row.headline)) / page_width
