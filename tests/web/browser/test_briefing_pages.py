"""Make a briefing, edit its preview and send it, as an information officer would."""

import pytest
from playwright.sync_api import expect

from tests.support.archive import Archive
from tests.support.briefings import CHIEF
from tests.support.browser import button, serious_faults
from tests.support.mail import Mailbox
from tests.support.morning import FAIR, VISIT, add_papers


@pytest.mark.parametrize("width", [360])
def test_a_briefing_is_made_edited_and_sent_once(page, portal, settings):
    add_papers(Archive(portal.database, portal.users), "admin")
    for name, query in (("तालाब", "तालाब"), ("मंत्री", "गहलोत")):
        portal.api("admin").post("/api/v1/topics", json={"name": name, "q": query})
    page.goto("/briefings")
    page.get_by_label("Name").fill("सुबह")
    page.get_by_label("तालाब").check()
    page.get_by_label("मंत्री").check()
    page.get_by_label("Recipients").fill("chief")
    page.reload()
    button(page, "Move up").last.click()
    button(page, "Save").click()
    expect(page.get_by_text("“chief” is not an e-mail address.")).to_be_visible()
    page.get_by_label("Recipients").fill(CHIEF)
    button(page, "Save").dblclick()
    expect(page.get_by_text("मंत्री · तालाब")).to_be_visible()
    assert serious_faults(page) == []
    page.get_by_role("link", name="Preview and send").click()
    entries = page.locator("#entries > .entry:not([id^=entry-top])")
    button(entries.filter(has_text=FAIR[0]), "Drop").dblclick()
    expect(button(page, "Put it back")).to_have_count(1)
    assert serious_faults(page) == []
    with Mailbox().running() as mailbox:
        settings.smtp_url, settings.mail_from = f"smtp://127.0.0.1:{mailbox.port}", "a@example.org"
        entries.filter(has_text=VISIT[0]).get_by_label("Note").fill("ज़रूर पढ़ें")
        button(page, "Send now").click()
        held = []
        page.route("**/send", lambda route: held.append(route))
        button(page.locator("dialog"), "Send now").dblclick()
        expect(page.get_by_text("It is being sent.")).to_be_visible()
        while not held:
            page.wait_for_timeout(20)
        held[0].continue_()
        expect(page.get_by_text("Briefing no. 1 has been sent.")).to_be_visible()
        page.reload()
    assert len(mailbox.messages) == 1
    assert serious_faults(page) == []
    sent = page.request.get(page.get_by_role("link", name="CSV").get_attribute("href")).text()
    assert ("ज़रूर पढ़ें" in sent, FAIR[0] in sent) == (True, False)
