"""Text files as editors and spreadsheets save them."""

import json

from core.errors import AkhbarError


def decode(data: bytes) -> str:
    """Return the text of a file in UTF-8, or in the UTF-16 that Windows calls "Unicode"."""
    try:
        text = data.decode(json.detect_encoding(data))
        if "\0" in text:
            raise UnicodeError
    except UnicodeError as error:
        raise AkhbarError("This is not Unicode text. Save it as UTF-8.") from error
    return text
