"""Forms that are sent in the background."""

from playwright.sync_api import expect

from tests.support.browser import button


def test_a_wrong_password_is_told_beside_the_login_form_which_keeps_the_name(page):
    page.goto("/login")
    page.fill("[name=name]", "one")
    page.fill("[name=password]", "wrong")
    page.keyboard.press("Enter")
    expect(page.locator("form .problem")).to_have_text("The name or the password is wrong.")
    expect(page.locator("[name=name]")).to_have_value("one")


def test_a_double_click_deletes_one_empty_batch(page, portal):
    for name in ("मार्च", "मई"):
        portal.api().post("/api/v1/batches", json={"name": name})
    page.goto("/batches")
    button(page.locator(".listing li", has_text="मई"), "Delete").dblclick()
    expect(page.get_by_text("The batch has been deleted.")).to_be_visible()
    expect(page.locator(".listing .name")).to_have_text(["मार्च"])
