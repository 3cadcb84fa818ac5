"""A story with where it was printed, which is all that comparing and ranking stories needs."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.document import Article


@dataclass(frozen=True)
class PrintedStory:
    """A story or an item. What is not known about it is None."""

    # Its parts in order. The first has the headline and the key phrases.
    parts: Sequence[Article]
    # Names the scanned page on which it starts.
    page: object
    is_story: bool = True
    title: str | None = None
    date: str | None = None
    # The number that is printed on that page.
    page_number: int | None = None
    # How much of that page it covers, from 0 to 1.
    page_share: float | None = None
    # The size of its headline's letters, as a share of that page's width.
    headline_size: float | None = None
