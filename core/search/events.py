"""Group stories into the events that they report, and rank those."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.search.copies import Printed, group_copies
from core.search.excerpts import passages
from core.search.printed_story import PrintedStory


@dataclass(frozen=True)
class Event:
    """The stories that report one event."""

    # Indexes into the stories that were given. The one to show comes first.
    stories: tuple[int, ...]
    # The known papers that ran it, each once, in the order of the stories.
    papers: tuple[str, ...]
    score: float


def best_copy(stories: Sequence[PrintedStory]) -> int:
    """Return the index of the one to show: the best read of those with a known paper."""
    return min(
        range(len(stories)), key=lambda n: (not stories[n].title, len(stories[n].parts[0].garbled))
    )


def group_events(stories: Sequence[PrintedStory]) -> list[list[int]]:
    """Return the indexes of each event's stories, the one to show first, in the stories' order."""
    texts = [
        Printed(" ".join(passages(one.parts)), one.is_story, one.title, one.date, one.page)
        for one in stories
    ]
    groups = group_copies(texts)
    return [[own.pop(best_copy([stories[n] for n in own])), *own] for own in groups]


def top_events(stories: Sequence[PrintedStory]) -> list[Event]:
    """Return the events that the stories report, the most widely and prominently carried first."""
    events = []
    for group in group_events(stories):
        papers = tuple(dict.fromkeys(title for n in group if (title := stories[n].title)))
        share = max(stories[n].page_share or 0 for n in group)
        events.append(Event(tuple(group), papers, len(papers) + share))
    return sorted(events, key=lambda event: -event.score)
