"""Turn a gathered digest or briefing into the plain data from which its files are written."""

import datetime
from collections.abc import Callable, Sequence

from msgspec import structs

from store.catalogue.received import day_received
from store.database import Database
from store.readings import story_sizes
from store.rendering import report
from store.rendering.citations import citation_of
from store.rendering.clippings import cut_clippings
from store.rendering.report import Citation, Copy, Entry, Report
from store.reports.briefing_entries import Draft
from store.reports.clippings import Clipping
from store.reports.digest_entries import Digest
from store.tables import Briefing

# Gives the address of the story with a permanent id, if it has one.
LinkTo = Callable[[str], str | None]


def public_links(database: Database) -> LinkTo:
    """Return the links under AKHBAR_PUBLIC_URL. There are none if that is not set."""
    site = database.settings.public_url
    return lambda permanent_id: site and f"{site}/stories/{permanent_id}"


def report_of(
    database: Database,
    digest: Digest,
    usual_title: str,
    language: str,
    link_to: LinkTo,
    with_clippings: bool = True,
) -> Report:
    """Return a digest's report. It has the title that the user gave, or else the usual one."""
    pictured = [entry for section in digest.sections for entry in section.entries]
    placed = {entry.id for entry in pictured}
    pictured += [entry for entry in digest.top_stories if entry.id not in placed]
    pictures = {}
    if with_clippings:
        cut = cut_clippings(database, [(entry.parts, entry.query) for entry in pictured])
        pictures = {entry.id: own for entry, own in zip(pictured, cut, strict=True)}

    def entries(stories: Sequence[Clipping]) -> tuple[Entry, ...]:
        # A story's pictures go to the first place where it stands, so the sections come first.
        # Those of a top story that a topic only mentions go to that mention.
        return tuple(_entry(one, digest.zone, link_to, pictures.pop(one.id, ())) for one in stories)

    sections = tuple(
        report.Section(name=one.name, entries=entries(one.entries), mentions=entries(one.mentions))
        for one in digest.sections
    )
    return Report(
        title=digest.title or usual_title,
        language=language,
        period=tuple(digest.dates()),
        top_stories=entries(digest.top_stories),
        sections=sections,
        gaps=digest.gaps,
    )


def briefing_report(
    database: Database,
    briefing: Briefing,
    draft: Draft,
    link_to: LinkTo,
    with_clippings: bool = True,
) -> Report:
    """Return a briefing's report, which bears the day on which it is made."""
    made = report_of(
        database, draft.digest, briefing.name, briefing.language, link_to, with_clippings
    )
    return structs.replace(made, period=(draft.day,))


def _entry(
    story: Clipping,
    zone: datetime.tzinfo | None,
    link_to: LinkTo,
    pictures: tuple[report.Clipping, ...],
) -> Entry:
    return Entry(
        citation=story_citation(story, zone, link_to(story.id)),
        kind=story.kind,
        language=story.language,
        headline=story.headline[0],
        headline_marks=tuple(story.headline[1]),
        gist=story.summary[0],
        gist_marks=tuple(story.summary[1]),
        tone=story.tone,
        note=story.note,
        copies=tuple(
            Copy(story_citation(one, zone, link_to(one.id)), one.headline[0])
            for one in story.copies
        ),
        clippings=pictures,
    )


def story_citation(
    story: Clipping, zone: datetime.tzinfo | None, link: str | None = None
) -> Citation:
    """Return where a story ran, with its size and the day on which it was received in a time zone."""
    rows = [part.row for part in story.parts]
    return citation_of(
        story.parts,
        received=day_received(story.parts[0].document, zone),
        page_share=story_sizes.page_share(rows),
        area_cm2=story_sizes.area_cm2(rows),
        link=link,
    )
