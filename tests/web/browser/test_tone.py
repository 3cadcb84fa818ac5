"""Mark stories by key and by tap, and see them on the coverage page."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.archive import Archive
from tests.support.browser import button, serious_faults
from tests.support.morning import add_papers

PRESSED = ".tone [aria-pressed=true]"


def search(page, portal):
    add_papers(Archive(portal.database, portal.users), "admin")
    page.goto("/search?q=gehlot&sort=newest")
    expect(page.locator(".entry.current")).to_have_count(1)
    return page.locator(".entry")


def wait_until_saved(page, *tones):
    for number, tone in enumerate(tones):
        expect(page.locator(".tone").nth(number)).to_have_attribute("data-saved", tone)


@pytest.mark.parametrize("width", [1280])
def test_one_key_marks_a_story_and_moves_on_but_not_while_typing(page, portal):
    search(page, portal)
    for key in ("1", "2", "k", "3", "2", "k", "0"):
        page.keyboard.press(key)
    page.get_by_role("searchbox").press("1")
    wait_until_saved(page, "positive", "negative", "", "")
    page.reload()
    expect(page.locator(PRESSED)).to_have_text(["Positive", "Negative"])
    assert serious_faults(page) == []


@pytest.mark.parametrize("width", [360])
def test_a_tap_that_is_not_saved_says_so_and_a_saved_one_is_counted(page, portal, context):
    first = search(page, portal).first
    context.set_offline(True)
    button(first, "Negative").tap()
    expect(first.get_by_role("alert")).to_have_text("The tone was not saved.")
    expect(page.locator(PRESSED)).to_have_count(0)
    context.set_offline(False)
    button(first, "Negative").dblclick()
    wait_until_saved(page, "negative")
    expect(first.get_by_role("alert")).to_have_count(0)
    page.locator("main").get_by_role("link", name="Coverage").click()
    page.get_by_role("link", name="By tone").click()
    assert serious_faults(page) == []
    with page.expect_download() as download:
        page.get_by_role("link", name="Spreadsheet (CSV)").click()
    assert "\nnegative,1," in Path(download.value.path()).read_text("utf-8")
    page.get_by_role("link", name="Negative").click()
    expect(page.locator(PRESSED)).to_have_text(["Negative"])


@pytest.mark.parametrize("width", [1280])
def test_a_story_marked_negative_in_a_preview_then_comes_first(page, portal):
    add_papers(Archive(portal.database, portal.users), "admin")
    page.goto("/digest?q=gehlot")
    stories = page.locator("[data-tone-story]:has(.tone)")
    expect(page.locator(".current")).to_have_count(1)
    second = stories.nth(1).locator(".tone").get_attribute("data-url")
    stories.first.locator(".tone button").first.focus()
    page.keyboard.press("j")
    page.keyboard.press("3")
    expect(page.locator(f"[data-url='{second}']")).to_have_attribute("data-saved", "negative")
    page.reload()
    expect(stories.first.locator(".tone")).to_have_attribute("data-url", second)
