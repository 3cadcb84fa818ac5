"""A notice says where a page's text was not read, and gibberish gives no story."""

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from core.document import Box
from tests.support import pages
from tests.support.pages import HEADLINES, TEXTS, Sheet


def story(text=TEXTS[1], height=330):
    sheet = Sheet(900, height)
    sheet.heading(HEADLINES[1], (30, 20, 870, 110))
    sheet.text(text, (30, 105, 870, height - 10), columns=2)
    return sheet.grey


def holds(box, x, y):
    return box.left <= x <= box.right and box.top <= y <= box.bottom


@pytest.mark.parametrize("index", [0, 2, -1])
def test_a_line_that_is_smeared_away_is_reported_with_its_place(index):
    page = story()
    box = pages.read(page).page.blocks[1].lines[index].box
    line = np.s_[box.top : box.bottom, box.left - 5 : box.right + 5]
    page[line] = cv2.GaussianBlur(page[line], (0, 0), 6)
    notice = pages.read(page).page.notice
    [marked] = notice.boxes
    assert notice.code == "partly_read"
    assert holds(marked, (box.left + box.right) / 2, (box.top + box.bottom) / 2)
    assert marked.height < 3 * box.height


def test_a_blurred_headline_is_reported_with_its_place_and_the_text_is_read():
    page = story()
    page[:100] = cv2.GaussianBlur(page[:100], (0, 0), 9)
    read = pages.read(page)
    around = Box.around(read.page.notice.boxes)
    assert holds(around, 450, 55) and around.bottom < 115
    assert [(article.headline, article.text) for article in read.articles] == [(None, TEXTS[1])]


def test_a_torn_corner_is_reported_with_its_place():
    page = story(TEXTS[0], 460)
    cv2.fillPoly(
        page, [np.array([(900, 110), (790, 170), (690, 280), (630, 460), (900, 460)])], 228
    )
    notice = pages.read(page).page.notice
    assert notice.code == "partly_read"
    assert Box.around(notice.boxes).left > 600


def with_blot(notch):
    """Return a story with a blot where a drop cap would be, and its lines set round the notch."""
    sheet = Sheet(900, 420)
    sheet.heading(HEADLINES[1], (30, 20, 870, 110))
    sheet.text(TEXTS[1], (30, 105, 870, 410), columns=2, obstacles=[notch], indent=0)
    blot, font = Image.new("L", (900, 420), 255), ImageFont.truetype(pages.face().latin.path, 68)
    ImageDraw.Draw(blot).text((30, 162), "B", 0, font, "ls")
    return np.minimum(sheet.grey, cv2.erode(np.asarray(blot), np.ones((19, 19), np.uint8)))


def test_a_drop_cap_that_cannot_be_read_is_reported_with_its_place():
    notice = pages.read(with_blot(Box(30, 105, 72, 160))).page.notice
    [marked] = notice.boxes
    assert notice.code == "partly_read"
    assert holds(marked, 50, 138) and marked.width < 150


def test_an_icon_beside_a_column_is_no_lost_drop_cap():
    assert pages.read(with_blot(Box(30, 105, 72, 410))).page.notice is None


def test_a_mirrored_page_gives_a_notice_and_no_story():
    read = pages.read(story(TEXTS[0], 460)[:, ::-1])
    assert (read.page.notice.code, read.articles) == ("unfamiliar", ())
