"""`akhbar digest`."""

import os
from pathlib import Path

import click

from akhbar.client import Client
from akhbar.progress import warn
from core.errors import AkhbarError
from store.catalogue.details import iso_date

FORMATS = ("pdf", "html", "csv")


@click.command()
@click.argument("query", nargs=-1)
@click.option("--topic", metavar="NAME", help="One of your topics, in place of a query.")
@click.option(
    "--new", is_flag=True, help="Only what the topic's earlier digests have not reported."
)
@click.option("--again", is_flag=True, help="The topic's last digest, with anything newer.")
@click.option("--from", "date_from", metavar="DATE", help="The earliest day, month or year.")
@click.option("--to", "date_to", metavar="DATE", help="The latest day, month or year.")
@click.option("--title", help="Only this paper.")
@click.option("--collection", help="Only this collection.")
@click.option("--batch", metavar="ID", help="Only this batch.")
@click.option("--kind", type=click.Choice(["story", "advert", "table", "photo"]))
@click.option("--sort", type=click.Choice(["relevance", "newest", "oldest"]))
@click.option(
    "--out",
    required=True,
    multiple=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="FILE.pdf, FILE.html or FILE.csv. Give it again for another format.",
)
@click.option("--url", help="The server.  [default: AKHBAR_URL, or this machine's]")
@click.option("--token", help="An API token.  [default: AKHBAR_TOKEN]")
def digest(
    query: tuple[str, ...],
    topic: str | None,
    new: bool,
    again: bool,
    out: tuple[Path, ...],
    url: str | None,
    token: str | None,
    **filters: str | None,
) -> None:
    """Save the clippings report of a search or a topic.

    Put the query in single quotes, so that the shell leaves its phrases and stars alone.
    """
    if query and topic:
        raise click.UsageError("Give a query or --topic, but not both.")
    if not (query or topic or any(filters.values())):
        raise click.UsageError("Give a query, --topic or a filter.")
    if (new or again) and not topic:
        raise click.UsageError("--new and --again need --topic.")
    for name in ("date_from", "date_to"):
        filters[name] = iso_date(filters[name])
    # A topic's stories count as reported once the server has answered, so the files are checked first.
    for path in out:
        _check_writable(path)
    with Client(url, token) as client:
        after = max(0, client.topics(name=topic)[0]["digests"] - again) if new or again else None
        for path in out:
            report = client.digest(
                " ".join(query) or None,
                format=_format_of(path),
                topic=topic,
                after=after,
                **filters,
            )
            _replace(path, report.content)
    warn(f"Entries: {report.entries}.")
    if report.left_out:
        warn(f"Matches that did not fit: {report.left_out}. Narrow the dates to reach them.")
    if report.undated:
        warn(f"Matches left out for having no date: {report.undated}.")
    if report.untitled:
        warn(f"Matches left out because their paper is not known: {report.untitled}.")
    if report.unread:
        warn(f"Documents that are not wholly read, and may hold more: {report.unread}.")
    if report.unindexed:
        warn(f"Pages that are still being indexed, and may hold more: {report.unindexed}.")
    if after and not report.entries:
        warn("Nothing is new. --again makes the last digest once more.")


def _format_of(path: Path) -> str:
    if (name := path.suffix.lower().removeprefix(".")) not in FORMATS:
        raise AkhbarError("The name of %(path)s must end in .pdf, .html or .csv.", path=path)
    return name


def _check_writable(path: Path) -> None:
    _format_of(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(path.parent, os.W_OK):
        raise AkhbarError("The folder of %(path)s cannot be written to.", path=path)


def _replace(path: Path, content: bytes) -> None:
    """Write a file so that nothing ever sees half of it."""
    unfinished = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        unfinished.write_bytes(content)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
