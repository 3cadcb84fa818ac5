"""A tone is a person's work, and outlasts whatever happens to its story."""

from core.review.actions import AddToStory
from core.review.corrections import Link, SetLine
from store import deletion
from store.readings import stories
from store.searching import tones
from tests.support.archive import jumping_pages, page, story

BRIDGE = story("a", 0, "पुल बना", "पुल कल खुला।")
RAIN = story("b", 300, "वर्षा हुई", "दो दिन पानी गिरा।", "खेत भर गए।")
MERGE = AddToStory(("ah", "ab"), "p1a2")


def mark(archive, document, key, tone):
    permanent_id = archive.permanent_ids(document)[key]
    with archive.database.write() as session:
        tones.set_tone(session, archive.users["one"], permanent_id, tone)


def marks(archive, document):
    with archive.database.read() as session:
        return {row.headline: row.tone for row in stories.rows_of(session, document.id)}


def test_a_tone_outlasts_a_new_reading_and_a_correction(archive):
    document = archive.add(page(1, BRIDGE, RAIN))
    mark(archive, document, "p1a1", "negative")
    archive.read(document, page(1, RAIN, BRIDGE))
    archive.correct(document, 1, SetLine("ah1", "पुल टूटा"))
    assert marks(archive, document) == {"पुल टूटा": "negative", "वर्षा हुई": None}


def test_a_merged_story_takes_a_tone_over_until_it_is_split_again(archive):
    document = archive.add(page(1, BRIDGE, RAIN))
    mark(archive, document, "p1a1", "negative")
    archive.correct(document, 1, MERGE)
    assert list(marks(archive, document).values()) == ["negative"]
    archive.read(document, page(1, BRIDGE, RAIN))
    assert list(marks(archive, document).values()) == ["negative"]
    archive.correct(document, 1, None)
    assert marks(archive, document) == {"पुल बना": "negative", "वर्षा हुई": None}


def test_two_marked_stories_get_their_own_tones_back_after_a_merge(archive):
    document = archive.add(page(1, BRIDGE, RAIN))
    mark(archive, document, "p1a1", "negative")
    mark(archive, document, "p1a2", "positive")
    archive.correct(document, 1, MERGE)
    assert list(marks(archive, document).values()) == ["positive"]
    archive.correct(document, 1, None)
    assert marks(archive, document) == {"पुल बना": "negative", "वर्षा हुई": "positive"}


def test_a_reading_that_joins_two_stories_keeps_the_only_tone(archive):
    document = archive.add(page(1, BRIDGE, RAIN))
    mark(archive, document, "p1a1", "negative")
    archive.read(document, page(1, [*RAIN, *BRIDGE]))
    assert list(marks(archive, document).values()) == ["negative"]
    mark(archive, document, "p1a1", None)
    archive.read(document, page(1, [*RAIN, *BRIDGE]))
    assert list(marks(archive, document).values()) == [None]


def test_a_tone_belongs_to_the_whole_story_whichever_part_comes_or_goes(archive):
    front, inside = jumping_pages(title="सवेरा", date="2024-03-01")
    rest = archive.add(inside, first_page="3")
    mark(archive, rest, "p1a1", "negative")
    start = archive.add(front, first_page="1", side=10)
    assert list(marks(archive, start).values()) == ["negative", None]
    mark(archive, start, "p1a1", "neutral")
    deletion.delete_document(archive.database, start.id, archive.users["one"])
    assert list(marks(archive, rest).values()) == ["neutral"]


def test_stories_that_were_linked_by_mistake_keep_only_their_own_tones(archive):
    document = archive.add(page(1, BRIDGE), page(2, RAIN))
    mark(archive, document, "p2a1", "negative")
    archive.correct(document, 1, Link("p1a1", "p2a1"))
    assert marks(archive, document) == {"पुल बना": "negative", "वर्षा हुई": "negative"}
    archive.read(document, page(2, RAIN))
    assert marks(archive, document) == {"पुल बना": "negative", "वर्षा हुई": "negative"}
    archive.correct(document, 1, None)
    assert marks(archive, document) == {"पुल बना": None, "वर्षा हुई": "negative"}
