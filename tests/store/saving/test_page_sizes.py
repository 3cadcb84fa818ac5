"""The sizes that files state, and the stories' areas that follow from them."""

import io

import pytest
from PIL import ExifTags, Image
from sqlalchemy import delete, select

from core.intake import open_pages
from core.review.actions import AddToStory
from store.readings import stories
from store.saving import page_sizes
from store.submissions import accepting
from store.tables import Chunk, PageSize
from tests.support.archive import page, story
from tests.support.pages import saved

SHEET = Image.new("L", (600, 300), 255)
STORIES = [story(name, 200 * n, "मेला कल से", "दुकानें सज गईं।") for n, name in enumerate("abc")]


def exif(**tags):
    made = Image.Exif()
    made[ExifTags.Base.Make] = "Maker"
    made.get_ifd(ExifTags.IFD.Exif).update({ExifTags.Base[n]: value for n, value in tags.items()})
    return made


@pytest.mark.parametrize(
    ("kind", "options", "square_inches"),
    [
        ("PNG", {"dpi": (300, 300)}, 2),
        ("TIFF", {"dpi": (200, 100)}, 9),
        ("JPEG", {"dpi": (150, 150), "exif": exif()}, 8),
        ("PDF", {"resolution": 300}, 2),
        ("PNG", {}, None),
        ("TIFF", {}, None),
        ("JPEG", {"dpi": (72, 72)}, None),
        ("BMP", {}, None),
        ("PNG", {"dpi": (144, 144)}, None),
        ("JPEG", {"dpi": (300, 300), "exif": exif(FNumber=2.8)}, None),
        ("PDF", {}, None),
        ("PDF", {"resolution": 10}, None),
    ],
)
def test_only_a_true_size_gives_an_area(kind, options, square_inches):
    area = page_sizes.stated_area(open_pages(io.BytesIO(saved(SHEET, kind, **options))), 1)
    assert area == (square_inches and pytest.approx(square_inches * 2.54**2, rel=1e-3))


def stored(archive, read, dpi=254):
    """Store a page of 10 cm by 10, as an earlier release did: without its size."""
    file = io.BytesIO(saved(Image.new("L", (1000, 1000)), dpi=(dpi, dpi)))
    document = accepting.accept(archive.database, archive.users["one"], accepting.Upload(file, "a"))
    return archive.read(document, read)


def sizes(archive, document):
    with archive.database.read() as session:
        return [(row.page_share, row.area_cm2) for row in stories.rows_of(session, document.id)]


def test_a_stored_page_is_measured_later_and_its_sizes_follow_corrections(archive):
    document = stored(archive, page(1, *STORIES))
    assert sizes(archive, document) == [(0.0112, None)] * 3
    assert [page_sizes.measure_one(archive.database) for _ in range(2)] == [True, False]
    assert sizes(archive, document) == [(0.0112, 1.1)] * 3
    archive.read(document, page(1, *STORIES, story("d", 700, "वर्षा", "पानी गिरा।")))
    archive.correct(document, 1, AddToStory(("ah", "ab"), "p1a2"))
    assert sorted(sizes(archive, document)) == [(0.0112, 1.1), (0.0112, 1.1), (0.0224, 2.2)]


def test_a_clipping_has_an_area_but_no_share(archive):
    document = stored(archive, page(1, STORIES[0]))
    page_sizes.measure_one(archive.database)
    assert sizes(archive, document) == [(None, 1.1)]


def test_a_lost_scan_does_not_hold_up_measuring(archive):
    document = stored(archive, page(1, *STORIES))
    with archive.database.write() as session:
        session.execute(delete(Chunk))
    assert [page_sizes.measure_one(archive.database) for _ in range(2)] == [True, False]
    assert sizes(archive, document) == [(0.0112, None)] * 3
    with archive.database.read() as session:
        assert session.scalars(select(PageSize.is_measured)).all() == [True]
