import io

import numpy as np
import pytest
from PIL import Image
from sqlalchemy import delete

from core.search.query import parse_query
from store.readings import whole_stories
from store.rendering import clippings
from store.submissions import accepting
from store.tables import Chunk
from tests.support.archive import jumping_pages, page, story

pytestmark = pytest.mark.parametrize("settings", ["sqlite"], indirect=True)


def stories_of(archive, document, words=""):
    user = archive.users["one"]
    with archive.database.read() as session:
        ids = archive.permanent_ids(document).values()
        rows = [whole_stories.find(session, one, user).row for one in ids]
        return [(p, parse_query(words)) for p in whole_stories.parts_of(session, rows, user)]


def add_scan(archive, kind, lowest=255):
    """Store a page with one story, whose scan is white or else noise."""
    read = page(1, story("a", 0, "नहर की मरम्मत", "सिंचाई विभाग ने नहर की सफाई की।"))
    shape = read.page.height, read.page.width
    scan = Image.fromarray(np.random.default_rng(1).integers(lowest, 256, shape, np.uint8))
    scan.convert("RGB").save(file := io.BytesIO(), kind)
    file.seek(0)
    upload = accepting.Upload(file, f"a.{kind}")
    return archive.read(accepting.accept(archive.database, archive.users["one"], upload), read)


@pytest.mark.parametrize("kind", ["JPEG", "WEBP", "PNG", "PDF"])
def test_only_a_clipping_with_matches_has_yellow(archive, kind):
    document = add_scan(archive, kind)
    for words, is_marked in (("नहर", True), ("", False)):
        [(found,)] = clippings.cut_clippings(archive.database, stories_of(archive, document, words))
        picture = Image.open(io.BytesIO(found.jpeg))
        assert picture.size == found.size
        assert (np.asarray(picture)[..., 2].min() < 150) == is_marked


def test_a_later_part_is_a_continuation_with_its_page(archive):
    front, _ = (
        archive.add(read, title="सवेरा", date="2024-03-12", first_page=number)
        for number, read in zip((1, 3), jumping_pages(), strict=True)
    )
    found = max(clippings.cut_clippings(archive.database, stories_of(archive, front)), key=len)
    assert [(one.page, one.is_continuation) for one in found] == [("1", False), ("3", True)]


def test_a_smaller_budget_gives_smaller_pictures_that_print_as_large(archive, monkeypatch):
    wanted = stories_of(archive, add_scan(archive, "JPEG", lowest=0))
    [(roomy,)] = clippings.cut_clippings(archive.database, wanted)
    monkeypatch.setattr(clippings, "ALL_BYTES", 0)
    [(tight,)] = clippings.cut_clippings(archive.database, wanted)
    assert len(tight.jpeg) < 0.75 * len(roomy.jpeg)
    assert tight.width == pytest.approx(roomy.width, rel=0.02)


def test_a_missing_scan_costs_only_its_own_clippings(archive, caplog):
    lost = add_scan(archive, "JPEG")
    with archive.database.write() as session:
        session.execute(delete(Chunk))
    wanted = [*stories_of(archive, lost), *stories_of(archive, add_scan(archive, "PNG"))]
    assert list(map(len, clippings.cut_clippings(archive.database, wanted))) == [0, 1]
    assert f"No clippings from page 1 of document {lost.id}" in caplog.text
