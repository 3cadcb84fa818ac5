"""What the XML formats share."""

import datetime
from importlib.metadata import version

import regex

XSI = "http://www.w3.org/2001/XMLSchema-instance"
SCHEMA_LOCATION = f"{{{XSI}}}schemaLocation"
VERSION = version("akhbar")
_NOT_XML = regex.compile(r"[\p{Cc}\p{Cs}\ufffe\uffff]")


def xml_text(text: str) -> str:
    """Replace the characters that a file's name may hold and XML may not."""
    return _NOT_XML.sub("\ufffd", text)


def timestamp() -> str:
    """Return the present time in UTC, in ISO 8601."""
    return datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
