"""`akhbar summarize`, which needs no server."""

import sys
from functools import partial
from pathlib import Path
from typing import IO

import click

from akhbar import local
from akhbar.commands import out_option, paths_argument, ratio_option, sentences_option
from akhbar.outputs import ResultFolder
from akhbar.progress import warn
from core.errors import AkhbarError
from core.files import text_files
from core.options import Length


@click.command()
@paths_argument
@out_option
@ratio_option
@sentences_option
@click.option("--titled", is_flag=True, help="Each file's first line is its headline.")
def summarize(
    paths: tuple[Path, ...],
    out: Path | None,
    ratio: float | None,
    sentences: int | None,
    titled: bool,
) -> None:
    """Summarise Hindi, Marathi, Bangla, Gujarati or English text, a sentence a line.

    "-" is standard input.
    """
    # A bad length is refused before any file is read.
    Length(ratio, sentences)
    folder, failed = ResultFolder(out, [".txt"]) if out else None, False
    if folder:
        folder.protect(paths)
    destinations = dict(zip(paths, folder.assign(paths), strict=True)) if folder else {}
    for path in paths:
        try:
            text = _read_text(path)
        except AkhbarError as error:
            warn(f"{path}: {error}")
            failed = True
            continue
        title, body = _split_headline(text) if titled else (None, text)
        summary = local.summarize(body, title=title, ratio=ratio, sentences=sentences)
        write = partial(_write_lines, summary)
        if folder:
            folder.save(destinations[path], f"{destinations[path].stem}.txt", write)
        else:
            write(sys.stdout.buffer)
    sys.exit(int(failed))


def _read_text(path: Path) -> str:
    try:
        data = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
    except OSError as error:
        raise AkhbarError(
            "The file cannot be opened: %(reason)s.", reason=error.strerror
        ) from error
    return "\n".join(text_files.decode(data).splitlines())


def _split_headline(text: str) -> tuple[str | None, str]:
    """Return the first line and the rest. A text of one line has no headline, and is all body."""
    first, _, rest = text.strip().partition("\n")
    return (first, rest) if rest else (None, first)


def _write_lines(lines: list[str], file: IO[bytes]) -> None:
    file.write("".join(f"{line}\n" for line in lines).encode())
