"""How forms show a detail that is not known."""

import pytest
from lxml import html

from tests.support.archive import page, story


@pytest.mark.parametrize("settings", ["sqlite"], indirect=True)
@pytest.mark.parametrize(("language", "word"), [("en", "unknown"), ("hi", "अज्ञात")])
def test_forms_show_unknown_in_the_interfaces_language(portal, archive, language, word):
    read = page(1, story("f", 0, "मेले में भीड़", "मेले में दूर से लोग आए।"))
    document = archive.add(read, title="unknown", edition='"<नगर>"', collection="unknown")
    browser = portal.browser("admin")
    browser.get(f"/language/{language}")
    for path, prefix in ((f"/documents/{document.id}", ""), ("/details", f"{document.id}.")):
        form = html.fromstring(browser.get(path).text)
        values = {field.name: field.value for field in form.iter("input")}
        names = ("title", "shown_title", "edition", "collection")
        assert [values[prefix + name] for name in names] == [word, word, '"<नगर>"', "unknown"]
