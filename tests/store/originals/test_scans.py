import io

import numpy as np
import pytest
from PIL import Image
from sqlalchemy import event

from store.originals import files, scans
from store.submissions import accepting
from tests.support import pages

pytestmark = pytest.mark.parametrize("settings", ["sqlite"], indirect=True)


def stored(database, users, data):
    return accepting.accept(database, users["one"], accepting.Upload(io.BytesIO(data), "a"))


@pytest.mark.parametrize(
    ("mode", "options"),
    [
        ("L", {"compression": "tiff_lzw"}),
        ("1", {"compression": "group4"}),
        ("P", {"compression": "tiff_adobe_deflate"}),
        ("RGB", {"compression": "jpeg"}),
        ("I;16B", {}),
        ("L", {"big_tiff": True}),
    ],
)
def test_a_page_of_a_tiff_is_fetched_without_the_others(
    database, users, monkeypatch, mode, options
):
    for module in (files, scans.tiff_pages):
        monkeypatch.setattr(module, "CHUNK", 256)
    noise = np.random.default_rng(1).integers(0, 256, (20, 60, 60), np.uint8)
    first, *others = (Image.fromarray(page).convert(mode, dither=None) for page in noise)
    data = pages.saved(first, "TIFF", save_all=True, append_images=others, **options)
    document, fetched = stored(database, users, data), []
    scans.scan(database, document, 1)

    @event.listens_for(database.engine, "before_cursor_execute")
    def note_chunks(connection, cursor, statement, *_):
        if "FROM chunks" in statement:
            fetched.append(statement)

    expected = scans.open_pages(io.BytesIO(data)).render(17, "RGB")
    assert scans.scan(database, document, 17).tobytes() == expected.tobytes()
    assert 0 < len(fetched) < len(data) / 256 / 8


def test_an_unread_document_has_a_thumbnail(database, users):
    document = stored(database, users, pages.saved(Image.new("L", (480, 960))))
    assert Image.open(io.BytesIO(scans.thumbnail(database, document))).size == (120, 240)


@pytest.mark.parametrize("margin", [0, 300])
def test_the_masthead_is_shown_whatever_the_margin_over_it(database, users, margin):
    page = Image.new("L", (800, 1200), 255)
    page.paste(0, (100, margin, 700, margin + 60))
    document = stored(database, users, pages.saved(page))
    shown = np.asarray(Image.open(io.BytesIO(scans.masthead(database, document))).convert("L"))
    inked_rows = np.count_nonzero(shown[:, shown.shape[1] // 2] < 128)
    assert inked_rows == pytest.approx(60 * shown.shape[1] / 800, abs=2)
