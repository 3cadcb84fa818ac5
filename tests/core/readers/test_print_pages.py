"""Pages as archives hold them: marked, turned, curled, cut off, and legible only in part."""

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps

from benchmarks import wear
from core.document import Box, Role
from core.evaluation.text import split_words
from tests.support import pages
from tests.support.pages import HEADLINES, TEXTS, Sheet, clipping

STORY = f"{HEADLINES[1]} {TEXTS[1]}".split()
ENGLISH_HEADLINE = "New bridge opens to traffic"
ENGLISH = (
    "The new bridge over the river was opened on Tuesday, after three years of work. Farmers from"
    " the far bank can now reach the market in twenty minutes. The old ferry will run until the end"
    " of the month, and its crew have been offered work at the toll gate. Buses will begin to use"
    " the bridge next week."
)
MARATHI = (
    "नदीवरील नवा पूल मंगळवारी वाहतुकीसाठी खुला झाला. त्यामुळे पलीकडच्या गावांतील शेतकरी आता वीस मिनिटांत"
    " बाजारात पोहोचू शकतात. जुनी होडी या महिन्याच्या शेवटपर्यंत सुरू राहणार आहे. पुढील आठवड्यापासून या"
    " पुलावरून बस सेवा सुरू होईल, अशी माहिती देण्यात आली."
)


def words(read):
    return read.page.text.split()


def story_sheet(headline=HEADLINES[1], text=TEXTS[1], width=900, height=330):
    sheet = Sheet(width, height)
    sheet.heading(headline, (30, 20, 870, 110))
    sheet.text(text, (30, 105, 870, 320), columns=2)
    return sheet


def overprinted(grey, mark):
    """Return the page in RGB, with the inks of an RGB mark multiplied in."""
    return np.uint8(np.asarray(grey)[:, :, None] * (np.asarray(mark) / 255))


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_an_english_page_is_set_upright(degrees):
    page = Image.fromarray(story_sheet(ENGLISH_HEADLINE, ENGLISH).grey)
    read = pages.read(page.rotate(degrees, expand=True))
    assert (read.page.rotation, read.page.language) == (degrees, "en")
    assert split_words(read.page.text) == split_words(f"{ENGLISH_HEADLINE} {ENGLISH}")


def test_a_marathi_page_is_known_as_marathi_unless_a_language_is_forced():
    page = story_sheet("नवा पूल खुला झाला", MARATHI).grey
    assert pages.read(page).page.language == "mr"
    assert pages.read(page, language="hi").page.language == "hi"


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_clippings_that_run_different_ways_are_both_read(turns):
    other = np.rot90(story_sheet().grey, turns)
    sheet = Sheet(1100 + other.shape[1], 920)
    sheet.heading(HEADLINES[0], (30, 20, 1030, 110))
    sheet.text(TEXTS[0], (30, 105, 1030, 400), columns=2)
    sheet.grey[: len(other), 1100:] = other
    read = pages.read(sheet.grey)
    assert [(a.headline, a.text) for a in read.articles] == list(zip(HEADLINES, TEXTS, strict=True))
    assert read.page.notice is None
    covered = np.zeros(sheet.grey.shape, bool)
    for left, top, right, bottom in (word.box for word in read.page.words):
        covered[top:bottom, left:right] = True
    assert covered[sheet.grey < 128].mean() > 0.9
    ids = [node.id for node in (*read.page.blocks, *read.page.words, *read.articles)]
    assert len(ids) == len(set(ids))


@pytest.mark.parametrize("turns", [1, 3])
def test_a_vertical_credit_is_read_and_is_no_story(turns):
    credit, text = Sheet(320, 50), "चित्र नगर संग्रहालय से"
    credit.text(text, (10, 8, 310, 48), indent=0)
    sheet = story_sheet(width=960)
    sheet.grey[:320, 900:950] = np.rot90(credit.grey, turns)
    read = pages.read(sheet.grey)
    assert words(read) == STORY + text.split()
    assert (len(read.articles), read.page.blocks[-1].role) == (1, Role.CAPTION)


def test_one_illegible_block_is_reported_and_the_story_beside_it_is_read():
    small = Sheet(1000, 900)
    for top in (10, 310, 610):
        small.text(TEXTS[0], (10, top, 990, top + 290))
    tiny = cv2.GaussianBlur(cv2.resize(small.grey, None, fx=0.6, fy=0.6), (0, 0), 2.0)
    sheet = story_sheet(height=900)
    sheet.grey[350 : 350 + len(tiny), 30 : 30 + tiny.shape[1]] = tiny
    read = pages.read(sheet.grey)
    assert read.articles[0].text == TEXTS[1]
    assert read.page.notice.code == "partly_read"


@pytest.mark.parametrize("strength", [0.12, 0.3])
def test_show_through_never_becomes_text(strength):
    back = Sheet(900, 640)
    back.heading(HEADLINES[0], (30, 60, 870, 150))
    back.text(TEXTS[0], (30, 160, 870, 620), columns=2)
    ghost = 1 - strength * (1 - cv2.GaussianBlur(back.grey[:, ::-1], (0, 0), 1) / 255)
    read = pages.read(np.uint8(story_sheet(height=640).grey * ghost * 0.92))
    assert (words(read), read.page.notice) == (STORY, None)


@pytest.mark.parametrize("ink", [(95, 60, 190), (220, 30, 40), (30, 60, 200)])
def test_a_stamp_or_a_pen_ring_does_not_spoil_the_words_under_it(ink):
    page = story_sheet().grey
    mark = np.full((*page.shape, 3), 255, np.uint8)
    cv2.ellipse(mark, (640, 190), (170, 70), 10, 0, 360, ink, 4, cv2.LINE_AA)
    cv2.putText(mark, "FILED 1987", (520, 200), cv2.FONT_HERSHEY_SIMPLEX, 1.3, ink, 3, cv2.LINE_AA)
    assert words(pages.read(overprinted(page, mark))) == STORY


def test_a_red_headline_and_a_red_first_word_are_not_taken_for_marks():
    page = story_sheet().grey
    first = pages.read(page).page.blocks[1].lines[0].words[0].box
    coloured = np.dstack([page] * 3)
    coloured[:100, :, 0] = 255
    coloured[first.top : first.bottom, : first.right + 3, 0] = 255
    assert words(pages.read(coloured)) == STORY


@pytest.mark.parametrize("ink", [(175, 175, 175), (250, 130, 160)])
def test_a_watermark_does_not_spoil_the_words_over_it(ink):
    page = story_sheet().grey
    mark = Image.new("RGB", page.shape[::-1], "white")
    font = ImageFont.truetype(pages.face("NotoSerifDevanagari-Bold.ttf").latin.path, 80)
    ImageDraw.Draw(mark).text((170, 130), "sample.copy", ink, font, stroke_width=2)
    mark = mark.rotate(12, Image.Resampling.BICUBIC, fillcolor="white")
    assert words(pages.read(overprinted(page, mark))) == STORY


def test_the_coloured_edges_of_a_screens_text_are_not_taken_for_marks():
    page = Image.fromarray(story_sheet(ENGLISH_HEADLINE, ENGLISH).grey).convert("RGB")
    read = pages.read(wear.screenshot(page, 16, None))
    assert words(read) == f"{ENGLISH_HEADLINE} {ENGLISH}".split()


def test_text_that_is_selected_on_a_screen_is_read():
    page = story_sheet().grey
    first, second = pages.read(page).page.blocks[1].lines[1:3]
    shown = np.dstack([page] * 3)
    for line, left, right in ((first, 200, first.box.right + 4), (second, 26, 260)):
        middle = round(line.band.points[0][1])
        area = np.s_[middle - 16 : middle + 16, left:right]
        selected = ImageOps.colorize(Image.fromarray(page[area]), "white", (20, 110, 220))
        shown[area] = np.asarray(selected)
    assert words(pages.read(shown)) == STORY


def test_a_headline_that_curls_into_the_binding_is_read():
    page = np.pad(np.asarray(clipping()), ((20, 120), (0, 0)), constant_values=250)
    columns, rows = np.meshgrid(*(np.arange(n, dtype=np.float32) for n in page.shape[::-1]))
    rows -= 100 * np.maximum(columns / page.shape[1] * 2 - 1, 0) ** 2
    curled = cv2.remap(page, columns, rows, cv2.INTER_CUBIC, borderValue=250)
    assert words(pages.read(curled)) == STORY


@pytest.mark.parametrize("side", ["left", "right"])
def test_a_sliver_of_the_facing_page_is_left_out_with_a_notice(side):
    page, facing = story_sheet().grey, story_sheet(HEADLINES[0], TEXTS[0][:330]).grey
    spread = [facing[:, -150:], page] if side == "left" else [page, facing[:, :150]]
    read = pages.read(np.hstack(spread))
    assert (words(read), read.page.notice.code) == (STORY, "cut_off")


def test_a_narrow_column_that_ends_near_the_edge_is_no_sliver():
    sheet, text = story_sheet(width=1090), " ".join(TEXTS[0].split()[:12])
    sheet.text(text, (910, 105, 1086, 320), indent=0)
    read = pages.read(sheet.grey)
    assert sorted(words(read)) == sorted(STORY + text.split())


def test_a_column_that_is_cropped_a_pixel_too_tightly_is_no_sliver():
    sheet, text = Sheet(1200, 420), " ".join(TEXTS[0].split()[:28])
    sheet.heading(HEADLINES[1], (30, 20, 870, 110))
    sheet.text(TEXTS[1], (30, 105, 870, 400))
    sheet.text(text, (900, 30, 1190, 410), indent=0)
    last_inked = np.flatnonzero((sheet.grey < 128).any(axis=0))[-1]
    read = pages.read(sheet.grey[:, :last_inked])
    assert read.page.notice is None
    assert len(set(text.split()) - set(words(read))) < 3


def test_a_wide_strip_of_cut_lines_is_a_sliver():
    sheet, facing = Sheet(900, 420), Sheet(900, 420)
    sheet.heading(HEADLINES[1], (30, 20, 870, 110))
    sheet.text(TEXTS[1], (30, 105, 870, 400))
    facing.text(TEXTS[0], (30, 30, 870, 410))
    read = pages.read(np.hstack([sheet.grey, facing.grey[:, :300]]))
    assert (words(read), read.page.notice.code) == (STORY, "cut_off")


@pytest.mark.parametrize("blur", [2.0, 2.3, 2.6])
def test_a_worn_sideways_clipping_is_read_or_reported(blur):
    other = np.rot90(cv2.GaussianBlur(story_sheet().grey, (0, 0), blur))
    sheet = Sheet(1100 + other.shape[1], 920)
    sheet.heading(HEADLINES[0], (30, 20, 1030, 110))
    sheet.text(TEXTS[0], (30, 105, 1030, 400), columns=2)
    sheet.grey[: len(other), 1100:] = other
    read = pages.read(sheet.grey)
    assert len(read.articles) == 2 or read.page.notice.code == "partly_read"


def test_numbers_with_few_different_digits_are_not_taken_for_rules():
    sheet, numbers = story_sheet(height=520), ["9999999999", "10.00 10.00 11.00 11.00"]
    for top, number in zip((370, 440), numbers, strict=True):
        sheet.text(number, (30, top, 500, top + 40), indent=0)
    assert sorted(words(pages.read(sheet.grey))) == sorted(STORY + " ".join(numbers).split())


def test_a_sideways_rule_that_reads_as_letters_is_left_out():
    rule, sheet = Sheet(320, 50), story_sheet(width=960)
    rule.text("xxxxxxxxxxxx", (10, 8, 310, 48), indent=0)
    sheet.grey[:320, 900:950] = np.rot90(rule.grey)
    assert words(pages.read(sheet.grey)) == STORY


@pytest.mark.parametrize(
    ("cap", "rest", "opening"), [("A", "fter that the", "After that"), ("T", "he", "The new")]
)
def test_a_light_latin_drop_cap_begins_its_story(cap, rest, opening):
    sheet = Sheet(900, 400)
    sheet.heading(ENGLISH_HEADLINE, (30, 20, 870, 110))
    font = ImageFont.truetype(pages.face().latin.path, 68)
    letter = Image.new("L", (900, 400), 255)
    ImageDraw.Draw(letter).text((30, 162), cap, 0, font, "ls")
    notch = Box(30, 105, 24 + round(font.getlength(cap)), 160)
    sheet.text(rest + ENGLISH[3:], (30, 105, 870, 390), columns=2, obstacles=[notch], indent=0)
    [story] = pages.read(np.minimum(sheet.grey, letter)).articles
    assert story.text.startswith(opening)
    assert split_words(story.text)[-57:] == split_words(ENGLISH)[-57:]
    assert "\ufffd" not in story.text


def test_the_bars_of_an_english_folio_are_read_as_bars():
    sheet, folio = story_sheet(ENGLISH_HEADLINE, ENGLISH, height=400), "Mumbai | Monday | Page 4"
    sheet.text(folio, (30, 350, 870, 390), indent=0)
    assert folio in pages.read(sheet.grey).page.text
