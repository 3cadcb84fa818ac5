import io
import zipfile

import pytest
from PIL import Image, ImageFilter

from core.document import ReadPage
from core.files.packing import unpack
from core.review.corrections import ChooseSentence, SetLine, SetWord
from store.tables import StoredPage
from tests.support import pages


@pytest.fixture
def desk(portal):
    """An admin's browser, and the id of the sample's second story."""
    return portal.browser("admin"), portal.read(pages.saved(pages.clipping()))


def word(portal, document_id, text):
    return next(word.id for word in portal.page(document_id)[1].page.words if word.text == text)


def hits(portal, query):
    return portal.api().get(f"/api/v1/search?q={query}").json["total"]


def test_a_correction_reaches_summary_search_and_exports_and_can_be_undone(portal, desk):
    _, document_id = desk
    before = portal.result(document_id)
    assert (
        portal.review(
            *desk, "correct", SetWord(word(portal, document_id, "धान"), "<बाजरे>")
        ).status_code
        == 200
    )
    assert "<बाजरे>" in portal.result(document_id)["articles"][0]["summary"][0]
    assert (hits(portal, "बाजरा"), hits(portal, "धान")) == (1, 0)
    assert (
        "&lt;बाजरे&gt;"
        in portal.api().get(f"/api/v1/documents/{document_id}/result?format=alto").text
    )
    with portal.database.read() as session:
        assert (
            "धान"
            in unpack(session.get_one(StoredPage, (document_id, 1)).machine, ReadPage).page.text
        )
    history = portal.review(*desk, "undo").text
    assert 'class="undone"' in history
    assert (portal.result(document_id), hits(portal, "धान")) == (before, 1)


def test_the_second_of_two_reviewers_is_told_and_overwrites_nothing(portal, desk):
    _, document_id = desk
    revision, target = portal.page(document_id)[0], word(portal, document_id, "धान")
    statuses = [
        portal.review(*desk, "correct", SetWord(target, text), revision=revision).status_code
        for text in ("गेहूं", "मक्का")
    ]
    assert (statuses, hits(portal, "गेहूं"), hits(portal, "मक्का")) == ([200, 409], 1, 0)


def test_a_correction_that_does_not_apply_is_not_stored(portal, desk):
    assert portal.review(*desk, "correct", SetLine("absent", "x")).status_code == 422
    assert portal.review(*desk, "undo").status_code == 422


def test_a_sentence_added_to_the_summary_stays_through_later_corrections(portal, desk):
    _, document_id = desk
    portal.review(
        *desk, "correct", ChooseSentence("p1a1", "अगले सप्ताह मौसम साफ रहने का अनुमान है।", True)
    )
    portal.review(*desk, "correct", SetWord(word(portal, document_id, "साफ"), "सूखा"))
    assert (
        portal.result(document_id)["articles"][0]["summary"][-1]
        == "अगले सप्ताह मौसम सूखा रहने का अनुमान है।"
    )


def test_reading_again_keeps_corrections(portal, desk):
    _, document_id = desk
    portal.review(*desk, "correct", SetWord(word(portal, document_id, "धान"), "गेहूं"))
    before = portal.result(document_id)
    assert (
        portal.api().post(f"/api/v1/documents/{document_id}/reprocess").json["status"] == "queued"
    )
    portal.work()
    assert portal.result(document_id) == before


def test_the_queue_has_the_least_confident_first_and_drops_what_is_approved(portal, desk):
    admin, clear = desk
    blurred = portal.read(pages.saved(pages.clipping().filter(ImageFilter.GaussianBlur(3.2))))
    listing = admin.get("/review/").text
    assert listing.index(blurred) < listing.index(clear)
    portal.review(*desk, "judge", state="approved")
    assert (
        clear in admin.get("/review/").text,
        clear in admin.get("/review/?state=approved").text,
    ) == (False, True)


def test_approved_lines_export_as_pictures_that_read_as_their_text(portal, desk):
    portal.review(*desk, "judge", state="approved")
    archive = zipfile.ZipFile(io.BytesIO(desk[0].get("/review/learning/lines.zip").data))
    name = f"{desk[1]}-{next(portal.page(desk[1])[1].page.lines).id}"
    assert archive.read(f"{name}.gt.txt").decode() == pages.HEADLINES[1] + "\n"
    assert pages.read(archive.read(f"{name}.png"), "line").page.text == pages.HEADLINES[1]


def test_learning_with_too_few_lines_says_so(portal, desk):
    desk[0].post("/review/learning", collection="")
    portal.work()
    assert "Learning needs at least 10" in desk[0].get("/review/learning").text


def test_a_model_is_adopted_when_better_serves_its_collection_and_can_be_rolled_back(portal):
    """This collection's printer, say, had a क that looks like ळ."""
    sheet = pages.Sheet(1100, 620)
    sheet.text(" ".join(pages.TEXTS).replace("क", "ळ"), (30, 30, 1070, 590), columns=3)
    admin, data = portal.browser("admin"), pages.saved(Image.fromarray(sheet.grey))
    document_id = portal.read(data, collection="पुराना")
    for line in list(portal.page(document_id)[1].page.lines):
        portal.review(admin, document_id, "correct", SetLine(line.id, line.text.replace("ळ", "क")))
    admin.post("/review/learning", collection="पुराना")
    portal.work()
    assert "in use" in admin.get("/review/learning").text
    taught, other = (
        portal.result(portal.read(data, collection=name))["pages"][0] for name in ("पुराना", "नया")
    )
    assert (taught["model"].split("/")[1], other["model"].split("/")[1]) == ("model-1", "base")
    assert 3 * taught["text"].count("ळ") < other["text"].count("ळ")
    admin.post("/review/learning/adopt", collection="पुराना")
    assert portal.result(portal.read(data, collection="पुराना"))["pages"][0] == other
