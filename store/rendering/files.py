"""Write a report as a file. The same report always gives the same bytes."""

from typing import IO

from core.errors import AkhbarError
from store.rendering import html, pdf, spreadsheet, word
from store.rendering.report import Report

MEDIA_TYPES = {
    "pdf": "application/pdf",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "html": "text/html",
    "csv": "text/csv",
}
_WRITERS = {"pdf": pdf.write, "docx": word.write, "html": html.write, "csv": spreadsheet.write}


def check_format(format_name: str) -> None:
    """Raise AkhbarError unless reports can be written in this format."""
    if format_name not in MEDIA_TYPES:
        raise AkhbarError("The format must be one of: %(formats)s.", formats=", ".join(MEDIA_TYPES))


def render(report: Report, format_name: str, out: IO[bytes]) -> None:
    """Write a report in one of the formats of MEDIA_TYPES."""
    check_format(format_name)
    _WRITERS[format_name](report, out)
