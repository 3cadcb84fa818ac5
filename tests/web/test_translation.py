import ast
import re

import pytest
from flask import Flask, render_template_string
from PIL import Image

from core.errors import AkhbarError, UnreadableFileError
from core.problems import Problem, from_record, to_record
from core.readers.print_pages import PrintPageReader
from core.translatable import Message
from tests.support import messages, pages
from tests.support.messages import PLACEHOLDER
from web import translation
from web.translation import catalogue, error_message, translated


@pytest.fixture
def hindi():
    app = Flask(__name__)
    translation.install(app)
    with app.test_request_context(headers={"Accept-Language": "hi"}):
        yield


def test_every_message_has_its_hindi():
    assert messages.untranslated() == {}


def test_no_message_is_put_together_before_it_is_translated():
    assembled = [
        f"{path}:{argument.lineno}"
        for path, argument in messages.message_arguments()
        if isinstance(argument, ast.JoinedStr | ast.BinOp)
    ]
    assert assembled == []


def test_a_translation_has_the_values_of_its_english():
    for message in list(catalogue("hi"))[1:]:
        english = message.id[-1] if message.pluralizable else message.id
        for text in message.string if message.pluralizable else [message.string]:
            assert set(PLACEHOLDER.findall(text)) == set(PLACEHOLDER.findall(english)), english


def test_an_error_is_translated_with_its_values_left_as_they_are(hindi):
    error = AkhbarError("There is already a user called %(name)s.", name="admin")
    assert error_message(error) == "admin नाम का उपयोगकर्ता पहले से है।"


def test_a_stored_error_is_translated_with_the_error_inside_it(hindi):
    crash = Message(Problem.WORKER_CRASHED, {"stage": "segment"})
    stored = to_record(Message(Problem.NO_ATTEMPTS_LEFT, {"reason": crash, "attempts": 3}))
    shown = translated(from_record(stored))
    assert shown.startswith(translated(crash)) and translated("segment") in shown and "3" in shown
    assert not re.search("[A-Za-z]", shown)


def test_a_stored_error_with_no_code_is_shown_as_it_was_written(hindi):
    stored = to_record(Message("Something that 100% nobody wrote."))
    assert translated(from_record(stored)) == "Something that 100% nobody wrote."


def test_a_failed_page_says_why_in_hindi_and_to_programs_in_english(portal, monkeypatch):
    def refuse_second(reader, scan, number):
        if number == 2:
            raise UnreadableFileError(Problem.NO_SUCH_PAGE, number=number)
        return real(reader, scan, number)

    real = PrintPageReader.preprocess
    monkeypatch.setattr(PrintPageReader, "preprocess", refuse_second)
    document_id = portal.read(pages.book(*[Image.new("L", (40, 40), 255)] * 2), "a.tif")
    english = "The file has no page 2."
    status = portal.api().get(f"/api/v1/documents/{document_id}").json
    assert (status["error"], status["pages"][1]["error"]) == (english, english)
    assert portal.result(document_id)["pages"][1]["notice"]["message"] == english
    shown = portal.browser("one").get(
        f"/documents/{document_id}?page=2", headers={"Accept-Language": "hi"}
    )
    hindi = catalogue("hi")[Problem.NO_SUCH_PAGE].string % {"number": 2}
    assert hindi in shown.text and english not in shown.text


def test_plurals_follow_the_count_and_stored_text_is_escaped(hindi):
    page = "{{ ngettext('%(num)d page', '%(num)d pages', 2) }} {{ text|translated }}"
    assert render_template_string(page, text="<b>") == "2 पृष्ठ &lt;b&gt;"
