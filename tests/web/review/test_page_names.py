"""What the queue and the desk call a page."""

import pytest
from lxml import html

from tests.support.archive import page, story

FAIR = story("f", 0, "मेले में भीड़", "मेले में दूर से लोग आए।")


@pytest.mark.parametrize("settings", ["sqlite"], indirect=True)
@pytest.mark.parametrize(
    ("page_count", "first_page", "expected"),
    [(1, 5, "page 5"), (1, "IV", "page IV"), (1, None, ""), (2, "unknown", "page 1")],
)
def test_a_page_is_called_by_its_number_in_the_issue(
    portal, archive, page_count, first_page, expected
):
    pages = [page(number + 1, FAIR) for number in range(page_count)]
    document = archive.add(*pages, first_page=first_page)
    admin, address = portal.browser("admin"), f"/review/{document.id}/1"
    desk, queue = (html.fromstring(admin.get(path).text) for path in (address, "/review/"))
    assert desk.get_element_by_id("page-number").text_content() == expected
    [link] = queue.xpath("//a[@href=$address]", address=address)
    assert link.text_content().partition(", ")[2] == expected
