"""`akhbar submit`."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

import click

from akhbar.client import Client
from akhbar.commands import (
    format_option,
    layout_option,
    model_option,
    out_option,
    ratio_option,
    sentences_option,
)
from akhbar.outputs import OutputFolder
from core.errors import AkhbarError
from core.export import FORMATS
from core.options import Length, Mode
from store.details import Details

T = TypeVar("T")


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@click.option("--url", help="The server.  [default: AKHBAR_URL, or this machine's]")
@click.option("--token", help="An API token.  [default: AKHBAR_TOKEN]")
@click.option("--wait", is_flag=True, help="Wait until everything is read. --out implies it.")
@out_option
@format_option
@layout_option
@model_option
@ratio_option
@sentences_option
@click.option("--title", help="The paper's name, where a manifest gives none.")
@click.option("--date", help="Likewise its date, as YYYY-MM-DD.")
@click.option("--collection", help="Likewise the collection.")
@click.option(
    "--date-order", type=click.Choice(["dmy", "mdy"]), help="How to read a manifest's 01/02/2024."
)
@click.option(
    "--parallel", type=click.IntRange(1, 32), default=4, show_default=True, help="Uploads at once."
)
def submit(
    paths: tuple[Path, ...],
    url: str | None,
    token: str | None,
    wait: bool,
    out: Path | None,
    format_name: str,
    layout: str,
    model: str | None,
    ratio: float | None,
    sentences: int | None,
    title: str | None,
    date: str | None,
    collection: str | None,
    date_order: str | None,
    parallel: int,
) -> None:
    """Upload files, folders, zip archives and CSV manifests, and print each document's id.

    What you have already sent is not sent again. Exits with 1 if any file failed.
    """
    from akhbar.bulk import Bulk
    from akhbar.sources import find_items

    Length(ratio, sentences)
    Mode.of(layout, model)
    items = find_items(paths, Details.clean(title, date, collection), date_order)
    if not items:
        raise AkhbarError("There are no files to send.")
    folder = (
        OutputFolder(out, [FORMATS[format_name].suffix], {*paths, *(item.path for item in items)})
        if out
        else None
    )
    stems = {item: folder.stems.claim(item.name) for item in items} if folder else {}
    with Client(url, token) as client:
        bulk, sent = Bulk(client, parallel), {}
        batch = client.create_batch(
            ", ".join(path.resolve().name for path in paths).encode(errors="replace").decode()[:200]
        )
        options = {
            "batch": batch,
            "layout": layout,
            "model": model,
            "ratio": ratio,
            "sentences": sentences,
        }
        for item, status in _with_bar(bulk.send(items, options), "Sending", len(items)):
            if status:
                sent[item] = status
                click.echo(f"{status.id}\t{item}")
        if wait or folder:
            for _ in _with_bar(
                bulk.collect(sent, folder, stems, format_name), "Reading", len(sent)
            ):
                pass
    new = len({status.id for status in sent.values() if status.batch == batch})
    click.echo(
        f"{new} sent in batch {batch}, {len(sent) - new} already there, {len(bulk.failures)} failed.",
        err=True,
    )
    for item, reason in sorted(bulk.failures, key=lambda failure: str(failure[0])):
        click.echo(f"{item}: {reason}", err=True)
    sys.exit(int(bool(bulk.failures)))


def _with_bar(steps: Iterable[T], description: str, total: int) -> Iterable[T]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(
        console=console, disable=not console.is_terminal, redirect_stdout=sys.stdout.isatty()
    ) as progress:
        yield from progress.track(steps, total, description=description)
