import re

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from store.settings import Settings
from tests.support import needs, pages
from tests.support.services import PASSWORD, Site, until
from tests.support.strokes import drawn

expect.set_options(timeout=60_000)
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
]


@pytest.fixture(scope="module")
def context(tmp_path_factory):
    """A browser that has created the admin of a fresh `akhbar serve`."""
    chromium, settings = (
        needs.program("chromium"),
        Settings(data_dir=tmp_path_factory.mktemp("site"), database_url=None, broker_url=None),
    )
    with Site(settings) as site, sync_playwright() as playwright:
        site.start("serve", "--workers", "1")
        context = playwright.chromium.launch(executable_path=chromium, args=QUIET).new_context(
            base_url=site.url, locale="en-IN"
        )
        page = context.new_page()
        page.goto(until(lambda: re.search(r"http\S+/setup/\S+", site.log.read_text()))[0])
        page.get_by_label("Name").fill("admin")
        page.get_by_label("Password").fill(PASSWORD)
        page.keyboard.press("Enter")
        page.wait_for_selector("#upload")
        yield context


@pytest.fixture
def page(context):
    page, problems = context.new_page(), []
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on(
        "console",
        lambda message: "Content Security Policy" in message.text and problems.append(message.text),
    )
    page.goto("/")
    yield page
    page.close()
    assert problems == []


def open_sample(page):
    page.get_by_role("button", name="Try a sample").click()
    expect(page.locator("article h2")).to_have_text(pages.HEADLINES)


def test_a_real_clipping_goes_from_the_form_to_its_summary(page):
    page.set_input_files(
        "input[type=file]", needs.shared("data/newspapers/clippings/naidunia-omega-hospital.jpg")
    )
    page.get_by_role("button", name="Upload", exact=True).click()
    expect(page.locator("article h2")).to_contain_text("लाइसेंस निरस्त")
    expect(page.locator(".summary li:visible").first).to_contain_text("जबलपुर")


def test_dropped_files_are_read_and_an_unreadable_one_is_named(page):
    files = page.evaluate_handle(
        """async () => {
            const files = new DataTransfer();
            files.items.add(new File([await (await fetch("/static/sample.png")).blob()], "समाचार १.png"));
            files.items.add(new File([], "<b>.png"));
            return files;
        }"""
    )
    page.dispatch_event(".drop", "drop", {"dataTransfer": files})
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("<b>.png: The file is empty.")
    expect(page.get_by_role("row").filter(has_text="समाचार १.png")).to_contain_text("done")


def test_the_slider_changes_a_summary_whose_sentences_point_at_the_scan(page):
    open_sample(page)
    story = page.locator("article").first
    story.get_by_role("slider").fill("6")
    expect(story.locator("li:visible")).to_have_count(6)
    story.locator("li:visible").first.hover()
    expect(page.locator(".marks rect").first).to_be_visible()


def test_a_reviewer_corrects_by_keyboard_and_search_finds_it_on_the_scan(page):
    open_sample(page)
    page.locator(".bar").get_by_role("link", name="Review").click()
    box = page.locator(".word", has_text="दीमक").get_attribute("data-boxes")
    left, top, right, bottom = map(int, box.split(","))
    scan = page.locator(".viewport svg")
    scale = scan.bounding_box()["width"] / scan.evaluate("svg => svg.viewBox.baseVal.width")
    scan.click(position={"x": (left + right) / 2 * scale, "y": (top + bottom) / 2 * scale})
    expect(page.locator("#editor input")).to_have_value("दीमक")
    page.keyboard.press("e")
    expect(page.locator("#editor input")).to_be_focused()
    page.keyboard.insert_text("चूहों")
    page.keyboard.press("Enter")
    expect(page.locator(".word.corrected")).to_have_attribute("data-boxes", box)
    page.goto("/search?q=चूहा")
    expect(page.locator("mark")).to_have_text("चूहों")
    page.get_by_role("link", name=pages.HEADLINES[0]).click()
    expect(page.locator(".hits rect")).to_have_attribute("x", str(left))


def test_one_key_finds_a_doubtful_word_and_one_accepts_it(page):
    blurred = pages.saved(pages.clipping().resize((300, 83), Image.Resampling.BOX))
    page.set_input_files(
        "input[type=file]", {"name": "small.png", "mimeType": "image/png", "buffer": blurred}
    )
    page.get_by_role("button", name="Upload", exact=True).click()
    page.locator(".bar").get_by_role("link", name="Review").click()
    page.wait_for_load_state()
    doubtful = page.locator(".doubtful")
    count, first = doubtful.count(), doubtful.first.inner_text()
    page.keyboard.press("n")
    expect(page.locator("#editor input")).to_have_value(first)
    page.keyboard.press("Enter")
    expect(doubtful).to_have_count(count - 1)
    page.keyboard.press("u")
    expect(doubtful).to_have_count(count)


def test_the_hindi_interface_fits_a_phone(page):
    open_sample(page)
    page.set_viewport_size({"width": 375, "height": 700})
    page.get_by_role("link", name="हिन्दी").click()
    expect(page.locator("h3").first).to_have_text("सारांश")
    for address in (page.url, "/", "/search?q=किसान"):
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth") == 375
    page.get_by_role("link", name="English").click()


def test_the_form_offers_the_models_of_the_chosen_layout_and_reads_a_character(page):
    data = pages.saved(Image.fromarray(drawn("ग")))
    page.set_input_files(
        "input[type=file]", {"name": "a.png", "mimeType": "image/png", "buffer": data}
    )
    page.get_by_text("Paper, date and options").click()
    page.select_option("[name=model]", "handwriting")
    page.select_option("[name=layout]", "character")
    expect(page.locator("[name=model]")).to_have_value("")
    page.select_option("[name=model]", "devanagari")
    page.get_by_role("button", name="Upload", exact=True).click()
    expect(page.locator(".characters b")).to_have_text(["ग"])
