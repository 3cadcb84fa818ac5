"""The interface's language: Flask-Babel over .po files that are read as they are, with no build step."""

import io
import re
from functools import cache
from pathlib import Path

import flask_babel
from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import Translations
from flask import Flask, request

from core.errors import AkhbarError

LANGUAGES = ("en", "hi")
FOLDER = Path(__file__).parent / "translations"
PLACEHOLDER = re.compile(r"%\((\w+)\)[-+ #0-9.]*[a-z]")
# Values with these names are Akhbar's own words. Others, such as file names, stay as they are.
TRANSLATED_VALUES = ("reason", "stage", "status", "what")
# Matching a template backtracks, and no message of Akhbar's is nearly this long.
MAX_MATCHED_LENGTH = 1000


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


@cache
def _templates(code: str) -> list[tuple[re.Pattern[str], str]]:
    """Return a pattern and a translation for each message with values, the most specific first."""
    found = []
    for message in catalogue(code):
        if not isinstance(message.id, str) or not isinstance(message.string, str):
            continue
        pieces = PLACEHOLDER.split(message.id)
        words, names = pieces[::2], pieces[1::2]
        if names and len(set(names)) == len(names) and message.id.endswith("."):
            literals = [re.escape(word.replace("%%", "%")) for word in words]
            groups = [f"(?P<{name}>.+)" for name in names]
            pattern = "".join(a + b for a, b in zip(literals, [*groups, ""], strict=True))
            found.append((sum(map(len, words)), re.compile(pattern, re.DOTALL), message.string))
    found.sort(key=lambda entry: -entry[0])
    return [(pattern, translation) for _, pattern, translation in found]


def translated(text: str | None) -> str:
    """Translate English that is no literal here: a status, or a message that was stored whole.

    A stored sentence is matched with the template that it was made from. The result is plain text.
    """
    if not text:
        return ""
    if (exact := flask_babel.gettext(text)) != text or len(text) > MAX_MATCHED_LENGTH:
        return exact
    for pattern, translation in _templates(language()):
        if match := pattern.fullmatch(text):
            values = {
                name: _translated_value(name, value) for name, value in match.groupdict().items()
            }
            return PLACEHOLDER.sub(r"%(\1)s", translation) % values
    return text


def _translated_value(name: str, value: str) -> str:
    return translated(value) if name in TRANSLATED_VALUES else value


def error_message(error: AkhbarError) -> str:
    """Return the error's message in the interface's language."""
    if not error.values:
        return translated(error.template)
    values = {
        name: _translated_value(name, str(value)) if isinstance(value, str | AkhbarError) else value
        for name, value in error.values.items()
    }
    return flask_babel.gettext(error.template) % values


def install(app: Flask) -> None:
    """Give templates `_`, `ngettext`, `language()` and the filter `translated`."""
    babel = flask_babel.Babel(app, locale_selector=language)
    babel.domain_instance = _PoDomain()
    app.jinja_env.globals.update(language=language)
    app.jinja_env.filters.update(translated=translated)
