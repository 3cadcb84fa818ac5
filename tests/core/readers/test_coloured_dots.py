"""Some papers print each anusvara in red, which must not be taken for a pen's mark."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from tests.support import pages

LINES = ["गंगा के संगम पर मंगल का संदेश", "बसंत के रंग और पतंग का आनंद", "पंचायत का अंतिम संकल्प"]


def printed(lines):
    sheet = pages.Sheet(520, 200)
    for n, line in enumerate(lines):
        sheet.text(line, (30, 30 + 50 * n, 490, 80 + 50 * n), indent=0)
    return np.asarray(sheet.grey)


@pytest.mark.parametrize("is_underlined", [False, True])
def test_red_dots_over_black_letters_are_read(is_underlined):
    grey, bare = printed(LINES), printed([line.replace("ं", "") for line in LINES])
    page = Image.fromarray(np.dstack([bare, grey, grey]))
    if is_underlined:
        ImageDraw.Draw(page).line([(40, 62), (300, 50)], (40, 60, 255), 2)
    assert pages.read(page).page.text.split() == " ".join(LINES).split()
