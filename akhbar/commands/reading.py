"""`akhbar read`, which needs no server."""

import shutil
import sys
import tempfile
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from akhbar.commands import (
    format_option,
    language_option,
    layout_option,
    model_option,
    out_option,
    paths_argument,
    ratio_option,
    sentences_option,
    workers_option,
)
from akhbar.folders import find_scans
from akhbar.outputs import ResultFolder
from akhbar.progress import progress_bar, warn, warn_of_notices
from core.document import Document
from core.errors import AkhbarError
from core.export import FORMATS, Format, Source
from core.furniture.origins import Given
from core.options import Length, Mode
from store.catalogue.details import Details

if TYPE_CHECKING:
    from core.files.reading import ReadFile

OVERLAY = Format("pictures", ".overlay.jpg", "image/jpeg", file_a_page=True)
# Several documents in these formats can follow each other on standard output.
STREAMED_FORMATS = ("text", "markdown", "json")
BINARY_FORMATS = ("pdf", "mets")


@click.command()
@paths_argument
@out_option
@format_option
@layout_option
@model_option
@language_option
@ratio_option
@sentences_option
@workers_option
@click.option("--overlay", is_flag=True, help="Also write each page with its articles drawn on it.")
@click.option("--title", help="The paper's name, or unknown.  [default: from the masthead]")
@click.option(
    "--date",
    help="The paper's date: YYYY-MM-DD, YYYY-MM, YYYY or unknown.  [default: from the masthead]",
)
def read(
    paths: tuple[Path, ...],
    out: Path | None,
    format_name: str,
    layout: str,
    model: str | None,
    language: str,
    ratio: float | None,
    sentences: int | None,
    workers: int,
    overlay: bool,
    title: str | None,
    date: str | None,
) -> None:
    """Read images, PDFs and folders of them. Exits with 1 if any file or page failed."""
    length, details = Length(ratio, sentences), Details.clean(title, date)
    mode = Mode.of(layout, model, allow_file=True, language=language)
    formats = [FORMATS[format_name], OVERLAY] if overlay else [FORMATS[format_name]]
    folder = ResultFolder(out, [each.suffix for each in formats]) if out else None
    files = _find_files(paths, folder)
    if not out and (overlay or (len(files) > 1 and format_name not in STREAMED_FORMATS)):
        raise click.UsageError("This makes several files, so it needs --out.")
    if not out and format_name in BINARY_FORMATS and sys.stdout.isatty():
        raise click.UsageError("This format is not text, so it needs --out.")
    from core.files.reading import read_files, source_of

    if folder:
        folder.protect(files)
    destinations = dict(zip(files, folder.assign(files), strict=True)) if folder else {}
    failed = False
    with (
        progress_bar("Reading pages") as report,
        closing(read_files(files, mode, length, workers, report)) as outcomes,
    ):
        for path, outcome in zip(files, outcomes, strict=True):
            if isinstance(outcome, AkhbarError):
                warn(f"{path}: {outcome}")
                failed = True
                continue
            failed |= warn_of_notices(path, outcome.notices)
            document, source = _with_details(outcome, details, format_name), source_of(path)
            if not folder:
                _print(document, source, formats[0], is_one_of_several=len(files) > 1)
                continue
            for chosen in formats:
                for name, fill in chosen.files(document, source, destinations[path].stem):
                    folder.save(destinations[path], name, fill)
    sys.exit(int(failed))


def _find_files(paths: Sequence[Path], folder: ResultFolder | None) -> list[Path]:
    """Return the files that are named and those in the folders, without earlier results."""
    files = [
        file
        for path in paths
        for file in find_scans(path)
        if file == path or not (folder and folder.holds(file))
    ]
    if not files:
        raise AkhbarError("There are no scans in %(path)s.", path=", ".join(map(str, paths)))
    return list(dict.fromkeys(files))


def _with_details(file: "ReadFile", details: Details, format_name: str) -> Document:
    """Return a file's document with the paper and date that were given, as the format shows them."""
    from core.files.citing import as_cited, as_printed, cited_headers

    given = Given(details.title, details.date)
    if format_name == "json":
        return as_printed(file.document, given)
    return as_cited(file.document, cited_headers(file.headers, given))


def _print(document: Document, source: Source, chosen: Format, is_one_of_several: bool) -> None:
    from core.export import markdown

    if chosen.file_a_page and len(document.pages) > 1:
        raise AkhbarError("This format holds one page a file, so it needs --out.")
    # The PDF writer seeks, which a pipe cannot.
    with tempfile.TemporaryFile() as file:
        if is_one_of_several and chosen is FORMATS["markdown"]:
            markdown.write_pages(document, source, file)
        else:
            chosen.write(document, source, file)
        file.seek(0)
        if sys.stdout.isatty():
            # Only text is moved above the progress bar.
            print(file.read().decode().removesuffix("\n"))
        else:
            shutil.copyfileobj(file, sys.stdout.buffer)
    sys.stdout.flush()
