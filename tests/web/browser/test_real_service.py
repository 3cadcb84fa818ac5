"""The portal with Akhbar's own processes behind it."""

import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from store.settings import Settings
from tests.support import pages
from tests.support.browser import button, log_in
from tests.support.services import PASSWORD, Site, until

# Real workers start and read while other tests run.
PATIENCE = 180_000


def test_a_new_server_goes_from_its_setup_link_to_the_samples_summary(chromium, settings):
    with Site(settings) as site:
        site.start("serve", "--workers", "1")
        page = chromium.new_page(locale="en-IN")
        page.goto(until(lambda: re.search(r"http\S+/setup/\S+", site.log.read_text()))[0])
        page.get_by_label("Name").fill("admin")
        page.get_by_label("Password").fill("short")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_have_text("A password needs 8 to 1000 characters.")
        page.get_by_label("Password").fill(PASSWORD)
        page.keyboard.press("Enter")
        button(page, "Try a sample").click()
        expect(page.locator("article h2")).to_have_text(pages.HEADLINES, timeout=PATIENCE)
        expect(page.locator(".summary li:visible").first).to_contain_text("पुस्तकालय")
        page.close()


@pytest.fixture
def cluster(postgres, redis, tmp_path):
    """Yield a web server, a dispatcher and a worker on PostgreSQL and Redis, and a client."""
    settings = Settings(
        data_dir=tmp_path, database_url=postgres.new_database(), broker_url=redis.url
    )
    with Site(settings) as site:
        client = site.client()
        site.start("dispatcher")
        site.start("worker", "--workers", "1")
        site.start("web")
        yield site, client


def test_conflicts_and_learning_on_postgresql_and_redis(chromium, cluster, tmp_path):
    site, _ = cluster
    sheet = pages.Sheet(1100, 620)
    sheet.text(" ".join(pages.TEXTS), (30, 30, 1070, 590), columns=3)
    Image.fromarray(sheet.grey).save(tmp_path / "page.png")
    context = chromium.new_context(base_url=site.url, locale="en-IN")
    first, second = context.new_page(), context.new_page()
    log_in(first)
    first.set_input_files("input[type=file]", tmp_path / "page.png")
    first.get_by_role("button", name="Upload", exact=True).click()
    first.locator(".bar").get_by_role("link", name="Review").click(timeout=PATIENCE)
    first.wait_for_url("**/review/**")
    second.goto(first.url)
    for tab, text in ((first, "गेहूं"), (second, "मक्का")):
        tab.locator(".word").first.click()
        tab.keyboard.type(text)
        tab.keyboard.press("Enter")
        expect(first.locator("#outcome")).to_contain_text("to “गेहूं”")
    expect(second.get_by_role("alertdialog")).to_contain_text("You had typed: मक्का")
    expect(second.locator(".word.corrected")).to_have_text(["गेहूं"])
    button(first, "Undo").click()
    expect(first.locator("#outcome")).to_contain_text("Undone")
    asks = first.locator("#approve").get_attribute("data-question")
    first.locator("#approve").click()
    if asks:
        button(first, "Approve anyway").click()
    expect(first.locator("#state")).to_have_text("approved")
    first.goto("/review/learning")
    button(first, "Learn from corrections").click()
    expect(first.locator("#live")).to_contain_text("· 0% errors before", timeout=PATIENCE)
    context.close()
