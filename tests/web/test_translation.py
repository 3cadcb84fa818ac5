import ast

import pytest
from flask import Flask, render_template_string

from core.errors import AkhbarError
from tests.support import messages
from web import translation
from web.translation import PLACEHOLDER, catalogue, error_message, translated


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


def test_a_stored_message_is_matched_with_its_template(hindi):
    assert translated("There is no user called 100%.") == "100% नाम का कोई उपयोगकर्ता नहीं है।"
    assert translated("Something that 100% nobody wrote.") == "Something that 100% nobody wrote."


def test_plurals_follow_the_count_and_stored_text_is_escaped(hindi):
    page = "{{ ngettext('%(num)d page', '%(num)d pages', 2) }} {{ text|translated }}"
    assert render_template_string(page, text="<b>") == "2 पृष्ठ &lt;b&gt;"
