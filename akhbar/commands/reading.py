"""`akhbar read` and `akhbar summarize`, which need no server."""

import shutil
import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO

import click

from akhbar import local
from akhbar.commands import (
    format_option,
    layout_option,
    model_option,
    out_option,
    ratio_option,
    sentences_option,
    workers_option,
)
from akhbar.outputs import OutputFolder
from core.document import Document
from core.errors import AkhbarError
from core.export import FORMATS, Format, Source
from core.options import Length, Mode
from store.details import Details

OVERLAY_SUFFIX = ".overlay.jpg"
files_argument = click.argument(
    "files", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False)
)


@click.command()
@files_argument
@out_option
@format_option
@layout_option
@model_option
@ratio_option
@sentences_option
@workers_option
@click.option("--overlay", is_flag=True, help="Also write each page with its articles drawn on it.")
@click.option("--title", help="The paper's name.")
@click.option("--date", help="The paper's date, as YYYY-MM-DD.  [default: from the masthead]")
def read(
    files: tuple[Path, ...],
    out: Path | None,
    format_name: str,
    layout: str,
    model: str | None,
    ratio: float | None,
    sentences: int | None,
    workers: int,
    overlay: bool,
    title: str | None,
    date: str | None,
) -> None:
    """Read images and PDFs. Exits with 1 if any file or page failed."""
    length, details, chosen = (
        Length(ratio, sentences),
        Details.clean(title, date),
        FORMATS[format_name],
    )
    mode = Mode.of(layout, model, allow_file=True)
    if not out and (overlay or (len(files) > 1 and format_name not in ("text", "json"))):
        raise click.UsageError("This makes several files, so it needs --out.")
    from core.files.reading import read_files, source_of

    folder = OutputFolder(out, [chosen.suffix, OVERLAY_SUFFIX], files) if out else None
    failed = False
    for path, outcome in zip(files, read_files(files, mode, length, workers), strict=True):
        stem = folder.stems.claim(path.name) if folder else ""
        if isinstance(outcome, AkhbarError):
            click.echo(f"{path}: {outcome}", err=True)
            failed = True
            continue
        document, notices = outcome
        for number, notice in notices.items():
            click.echo(f"{path}, page {number}: {notice.message}", err=True)
            failed |= notice.code == "failed"
        document = replace(document, title=details.title, date=details.date or document.date)
        if folder:
            _save(document, source_of(path), chosen, folder, stem, overlay)
        else:
            _print(document, source_of(path), chosen)
    sys.exit(int(failed))


def _save(
    document: Document,
    source: Source,
    chosen: Format,
    folder: OutputFolder,
    stem: str,
    with_overlay: bool,
) -> None:
    for name, fill in chosen.files(document, source, stem):
        folder.write(name, fill)
    if with_overlay:
        for name, fill in Format("pictures", OVERLAY_SUFFIX, "image/jpeg", file_a_page=True).files(
            document, source, stem
        ):
            folder.write(name, fill)


def _print(document: Document, source: Source, chosen: Format) -> None:
    if chosen.file_a_page and len(document.pages) > 1:
        raise AkhbarError("This format holds one page a file, so it needs --out.")
    # The PDF writer seeks, which a pipe cannot.
    with tempfile.TemporaryFile() as file:
        chosen.write(document, source, file)
        file.seek(0)
        shutil.copyfileobj(file, sys.stdout.buffer)
    sys.stdout.buffer.flush()


@click.command()
@files_argument
@out_option
@ratio_option
@sentences_option
@click.option("--titled", is_flag=True, help="Each file's first line is its headline.")
def summarize(
    files: tuple[Path, ...],
    out: Path | None,
    ratio: float | None,
    sentences: int | None,
    titled: bool,
) -> None:
    """Summarise Hindi, Bangla or English text in UTF-8, a sentence a line. "-" is standard input."""
    Length(ratio, sentences)
    folder, failed = OutputFolder(out, [".txt"], files) if out else None, False
    for path in files:
        try:
            text = _text_of(path)
        except AkhbarError as error:
            click.echo(f"{path}: {error}", err=True)
            failed = True
            continue
        title, *body = text.strip().splitlines() or [""] if titled else ["", text]
        summary = local.summarize(
            "\n".join(body), title=title or None, ratio=ratio, sentences=sentences
        )
        write = partial(_write_lines, summary)
        if folder:
            folder.write(folder.stems.claim(path.name) + ".txt", write)
        else:
            write(sys.stdout.buffer)
    sys.exit(int(failed))


def _write_lines(lines: list[str], file: IO[bytes]) -> None:
    file.write("".join(f"{line}\n" for line in lines).encode())


def _text_of(path: Path) -> str:
    try:
        text = (sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()).decode(
            "utf-8-sig"
        )
        if "\0" in text:
            raise UnicodeError
    except UnicodeError as error:
        raise AkhbarError(
            "This is not UTF-8 text. Save it as UTF-8, or use `akhbar read` for a scan."
        ) from error
    except OSError as error:
        raise AkhbarError(f"The file cannot be opened: {error.strerror}.") from error
    return text
