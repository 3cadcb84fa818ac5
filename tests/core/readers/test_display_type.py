"""Headlines, nameplates and numerals are each found as one line, whatever their size and neighbours."""

import cv2
import numpy as np
import pytest

from tests.support import pages
from tests.support.pages import HEADLINES, TEXTS, Sheet


def lines(grey):
    return [line.text for line in pages.read(grey).page.lines]


@pytest.mark.parametrize("size", [6, 12, 20])
def test_a_nameplate_of_any_size_is_one_line(size):
    top = round(16 * size * 2.1)
    sheet = Sheet(2600, top + 420)
    sheet.heading("नगर दर्पण", (30, 10, 2570, top), size)
    sheet.heading(HEADLINES[0], (30, top, 1230, top + 90))
    sheet.text(TEXTS[0], (30, top + 85, 1230, top + 400), columns=3)
    assert lines(sheet.grey)[:2] == ["नगर दर्पण", HEADLINES[0]]


@pytest.mark.parametrize("is_ruled", [False, True])
def test_headlines_side_by_side_are_two_lines(is_ruled):
    sheet, headlines = Sheet(1120, 760), ["नया पुल आज से खुला", "नहर में पानी छोड़ा गया"]
    for left, headline, text in zip((30, 575), headlines, TEXTS, strict=True):
        style = sheet.bold
        natural = sum(map(style.width, headline.split())) + 16 * style.gap * headline.count(" ")
        sheet.heading(
            headline, (left, 20, left + 515, 110), 2.6, squeeze=510 / natural / 2.7, align="justify"
        )
        sheet.text(text, (left, 115, left + 515, 750))
    if is_ruled:
        sheet.grey[20:740, 560] = 60
    assert [article.headline for article in pages.read(sheet.grey).articles] == headlines


def test_a_numeral_in_a_coloured_disc_is_read():
    sheet = Sheet(900, 420)
    cv2.circle(sheet.grey, (840, 45), 26, 70, -1, cv2.LINE_AA)
    sheet.heading("6", (815, 18, 865, 80), 1.7, shade=250)
    sheet.heading(HEADLINES[1], (30, 100, 870, 190))
    sheet.text(TEXTS[1], (30, 185, 870, 410), columns=2)
    coloured = np.dstack([sheet.grey] * 3)
    coloured[:80, :, 0] = np.maximum(sheet.grey[:80], 190)
    assert "6" in lines(coloured)


def test_columns_under_a_hard_shadow_are_not_read_across():
    sheet = Sheet(900, 330)
    sheet.heading(HEADLINES[1], (30, 20, 870, 110))
    sheet.text(TEXTS[1], (30, 105, 870, 320), columns=2)
    shadow = cv2.fillPoly(
        np.ones((330, 900)), [np.array([(340, 130), (620, 150), (600, 330), (300, 330)])], 0.35
    )
    page = np.uint8(sheet.grey * cv2.GaussianBlur(shadow, (0, 0), 3) * 0.85)
    assert [article.text for article in pages.read(page).articles] == [TEXTS[1]]
