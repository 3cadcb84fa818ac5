"""The citation of a stored story."""

from collections.abc import Sequence
from typing import Any

from store.readings.whole_stories import Part, page_labels
from store.rendering.report import Citation


def citation_of(parts: Sequence[Part], **more: Any) -> Citation:  # noqa: ANN401
    """Return where the story with these parts ran. `more` gives the citation's other fields."""
    first = parts[0]
    return Citation(
        permanent_id=first.row.permanent_id,
        file=first.document.filename,
        paper=first.placement.title,
        edition=first.placement.edition,
        date=first.placement.date,
        pages=tuple(page_labels(parts)),
        **more,
    )
