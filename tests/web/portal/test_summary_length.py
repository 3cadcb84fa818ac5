import io

import pytest

from tests.support import pages


@pytest.mark.parametrize(("percent", "ratio"), [("", None), ("25", 0.25)])
def test_an_upload_has_the_default_summary_length_unless_one_is_typed(portal, percent, ratio):
    browser = portal.browser("one")
    assert 'name="percent" placeholder=' in browser.get("/").text
    scan = io.BytesIO(pages.saved(pages.clipping()))
    browser.post("/", file=[(scan, "page.png")], percent=percent)
    [document] = portal.api().get("/api/v1/documents").json["documents"]
    assert document["ratio"] == ratio
