"""The interface's language: Flask-Babel over .po files that are read as they are, with no build step."""

import io
from functools import cache
from pathlib import Path

import flask_babel
from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import Translations
from flask import Flask, request

from core.errors import AkhbarError
from core.translatable import Message

LANGUAGES = ("en", "hi")
FOLDER = Path(__file__).parent / "translations"
# Values with these names are Akhbar's own words. Others, such as file names, stay as they are.
TRANSLATED_VALUES = ("reason", "stage", "status", "what")


def language() -> str:
    """Return the language that the user chose, or else the one that the browser prefers."""
    chosen = request.cookies.get("language")
    return chosen if chosen in LANGUAGES else request.accept_languages.best_match(LANGUAGES, "en")


@cache
def catalogue(code: str) -> Catalog:
    """Return the messages of all of a language's .po files. English has none."""
    merged = Catalog(locale=code)
    for path in sorted(FOLDER.glob(f"{code}/*.po")):
        with path.open("rb") as file:
            for message in read_po(file, locale=code, abort_invalid=True):
                if message.id:
                    merged[message.id] = message
    return merged


@cache
def _compiled(code: str) -> Translations:
    file = io.BytesIO()
    write_mo(file, catalogue(code))
    file.seek(0)
    return Translations(file)


class _PoDomain(flask_babel.Domain):
    def get_translations(self) -> Translations:
        return _compiled(str(flask_babel.get_locale()))


def translated(text: Message | str | None) -> str:
    """Return a message, or English such as a status, in the interface's language, as plain text."""
    if not isinstance(text, Message):
        return flask_babel.gettext(text) if text else ""
    values = {name: _translated_value(name, value) for name, value in text.values.items()}
    return str(Message(flask_babel.gettext(text.template), values))


def _translated_value(name: str, value: object) -> object:
    if isinstance(value, AkhbarError):
        return error_message(value)
    if isinstance(value, Message) or (isinstance(value, str) and name in TRANSLATED_VALUES):
        return translated(value)
    return value


def error_message(error: AkhbarError) -> str:
    """Return the error's message in the interface's language."""
    return translated(error.explanation)


def install(app: Flask) -> None:
    """Give templates `_`, `ngettext`, `language()` and the filter `translated`."""
    babel = flask_babel.Babel(app, locale_selector=language)
    babel.domain_instance = _PoDomain()
    app.jinja_env.globals.update(language=language)
    app.jinja_env.filters.update(translated=translated)
