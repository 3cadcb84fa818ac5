"""Group stories into the events that they report, and rank those."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.search.best_copy import best_copy
from core.search.copies import days_apart
from core.search.printed_story import PrintedStory
from core.search.story_terms import likeness
from core.search.teasers import is_teaser

# Two groups of stories are one event if their stories are this alike on average.
MIN_LIKENESS = 0.17
# An editor seldom prints one event twice on a page, so there only this share of the likeness counts.
ON_ONE_PAGE = 0.6
# Some papers print a day later what others printed.
MAX_DAYS_APART = 1

# A paper adds 1 to an event's score for carrying it, and at most this much more for each of these.
FRONT_PAGE, SIZE, HEADLINE = 1.0, 1.0, 0.5
# A page's lead story takes about this share of it, and its headline's letters this much of its width.
LEAD_SHARE, LEAD_HEADLINE = 0.3, 0.03
# A clipping's share is reckoned from its words, of which a page holds about this many.
PAGE_WORDS = 4000


@dataclass(frozen=True)
class Event:
    """The stories that report one event."""

    # Indexes into the stories that were given. The one to show comes first.
    stories: tuple[int, ...]
    # The known papers that ran it, each once, in the order of the stories.
    papers: tuple[str, ...]
    score: float


def top_events(stories: Sequence[PrintedStory]) -> list[Event]:
    """Return the events that the stories report, the most widely and prominently carried first.

    Items and teasers are in none.
    """
    events = []
    for group in group_events(stories):
        if not _is_news(stories[group[0]]):
            continue
        # Pages of no known paper count as one more paper.
        by_paper: dict[str | None, float] = {}
        for story in (stories[n] for n in group):
            by_paper[story.title] = max(prominence(story), by_paper.get(story.title, 0))
        papers = tuple(title for title in by_paper if title)
        events.append(Event(tuple(group), papers, len(by_paper) + sum(by_paper.values())))
    return sorted(events, key=lambda event: -event.score)


def prominence(story: PrintedStory) -> float:
    """Return how much its paper made of a story, by its page, its size and its headline's."""
    share = story.page_share or sum(len(part.text.split()) for part in story.parts) / PAGE_WORDS
    # Inner pages print their numbers, so a whole page that has none may well be the front.
    may_be_front = story.page_number is None and story.page_share is not None
    return (
        FRONT_PAGE * (0.5 if may_be_front else story.page_number == 1)
        + SIZE * min(1, share / LEAD_SHARE)
        + HEADLINE * min(1, (story.headline_size or 0) / LEAD_HEADLINE)
    )


def group_events(stories: Sequence[PrintedStory]) -> list[list[int]]:
    """Return the indexes of each event's stories, the one to show first, in the stories' order.

    An item or a teaser stands alone.
    """
    groups = {n: [n] for n in range(len(stories))}
    group_of = list(groups)
    pairs = _alike_pairs(stories)
    # For each group, the sum of its stories' likenesses to those of each other group.
    sums: defaultdict[int, defaultdict[int, float]] = defaultdict(lambda: defaultdict(float))
    for value, one, other in pairs:
        sums[one][other] = sums[other][one] = value
    for value, one, other in pairs:
        kept, gone = sorted((group_of[one], group_of[other]))
        size = len(groups[kept]) * len(groups[gone])
        if value < MIN_LIKENESS or kept == gone or sums[kept][gone] < MIN_LIKENESS * size:
            continue
        for n in groups[gone]:
            group_of[n] = kept
        groups[kept] += groups.pop(gone)
        for third, total in sums.pop(gone).items():
            del sums[third][gone]
            if third != kept:
                sums[kept][third] = sums[third][kept] = sums[kept][third] + total
    return [_with_best_first(sorted(group), stories) for group in groups.values()]


def _is_news(story: PrintedStory) -> bool:
    return story.is_story and not is_teaser(story.parts)


def _alike_pairs(stories: Sequence[PrintedStory]) -> list[tuple[float, int, int]]:
    """Return the likeness and indexes of the pairs of one time that are at all alike, the most first."""
    if not (news := [n for n, story in enumerate(stories) if _is_news(story)]):
        return []
    table = likeness([stories[n].parts for n in news])
    kept = (table.row < table.col) & (table.data >= MIN_LIKENESS / 3)
    firsts, seconds = (np.take(news, own[kept]).tolist() for own in table.coords)
    pairs = [
        (value * (ON_ONE_PAGE if stories[one].page == stories[other].page else 1), one, other)
        for value, one, other in zip(table.data[kept].tolist(), firsts, seconds, strict=True)
        if days_apart(stories[one].date, stories[other].date) <= MAX_DAYS_APART
    ]
    return sorted(pairs, reverse=True)


def _with_best_first(group: list[int], stories: Sequence[PrintedStory]) -> list[int]:
    best = group[best_copy([stories[n] for n in group])]
    return [best, *(n for n in group if n != best)]
