"""Arrange a digest's sections, so that each story stands once among all of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from sqlalchemy.orm import Session

from core.search.best_copy import best_copy
from core.search.copies import Printed, group_copies
from core.search.excerpts import passages
from store.reports.clippings import Clipping
from store.reports.digest_edits import Edits
from store.searching.printed_stories import printed_stories
from store.tables import EntryKind, Tone


@dataclass(frozen=True)
class Section:
    """A topic's stories. A digest of one search or topic has one section, with no name."""

    name: str
    entries: list[Clipping] = field(default_factory=list)
    # Stories that name the topic in passing.
    mentions: list[Clipping] = field(default_factory=list)


def arrange(
    session: Session, found: Sequence[Section], edits: Edits
) -> tuple[list[Section], list[Clipping]]:
    """Return the sections with copies merged and the user's changes made, and the dropped entries.

    A story stands in the first section of which it or a copy is an entry. If there is none, it
    stands in the first that mentions it.
    """
    given = [one.entries for one in found] + [one.mentions for one in found]
    stories, list_numbers = {}, []
    for number, own in enumerate(given):
        for story in own:
            if story.id not in stories:
                stories[story.id] = story
                list_numbers.append(number)
    lists: list[list[Clipping]] = [[] for _ in given]
    dropped: list[Clipping] = []
    for first, entry in _with_copies_merged(session, list(stories.values()), edits):
        is_dropped = edits.dropped.intersection(entry.ids)
        (dropped if is_dropped else lists[list_numbers[first]]).append(with_note(entry, edits))
    lists = [in_users_order(sorted(own, key=_is_not_negative), edits) for own in lists]
    return [Section(one.name, *lists[n :: len(found)]) for n, one in enumerate(found)], dropped


def _with_copies_merged(
    session: Session, stories: Sequence[Clipping], edits: Edits
) -> list[tuple[int, Clipping]]:
    """Return the best copy of each story, holding the others, with the index of the earliest."""
    printed = [
        Printed(
            "" if story.id in edits.apart else " ".join(passages(story.articles)),
            story.kind == EntryKind.STORY,
            story.placement.title,
            story.placement.date,
            (story.placement.document_id, story.placement.number),
        )
        for story in stories
    ]
    merged = []
    for group in group_copies(printed):
        lead = group[0]
        if len(group) > 1:
            whole = [(stories[n].parts, stories[n].articles) for n in group]
            lead = group[best_copy(printed_stories(session, whole))]
        copies = tuple(stories[n] for n in sorted(group) if n != lead)
        # A person may have marked a copy before a better one came. A negative mark counts most.
        marked = min(
            (stories[lead], *copies), key=lambda one: (_is_not_negative(one), one.tone is None)
        )
        entry = replace(stories[lead], copies=copies, tone=marked.tone, tone_part=marked.tone_part)
        merged.append((min(group), entry))
    return merged


def _is_not_negative(entry: Clipping) -> bool:
    return entry.tone != Tone.NEGATIVE


def with_note(entry: Clipping, edits: Edits) -> Clipping:
    """Return an entry with the note that the user gave it, or else one of its copies."""
    return replace(entry, note=next((edits.notes[n] for n in entry.ids if n in edits.notes), ""))


def in_users_order(entries: Sequence[Clipping], edits: Edits, prefix: str = "") -> list[Clipping]:
    """Return the entries in the order that the user gave them or their copies."""
    places = {name: n for n, name in enumerate(edits.order)}

    def place(entry: Clipping) -> int:
        return next((places[prefix + n] for n in entry.ids if prefix + n in places), -1)

    return sorted(entries, key=place)
