"""Translations from .po files that are read as they are, with no build step."""

import io
from functools import cache
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import Translations

REPORTS = Path(__file__).parent / "translations"


@cache
def merged(code: str, folders: tuple[Path, ...] = (REPORTS,)) -> Catalog:
    """Return the messages of all of a language's .po files in these folders. English has none."""
    catalogue = Catalog(locale=code)
    for path in (path for folder in folders for path in sorted(folder.glob(f"{code}/*.po"))):
        with path.open("rb") as file:
            for message in read_po(file, locale=code, abort_invalid=True):
                if message.id:
                    catalogue[message.id] = message
    return catalogue


@cache
def compiled(code: str, folders: tuple[Path, ...] = (REPORTS,)) -> Translations:
    """Return the same messages in the form that gettext looks them up in."""
    file = io.BytesIO()
    write_mo(file, merged(code, folders))
    file.seek(0)
    return Translations(file)
