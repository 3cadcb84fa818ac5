"""`akhbar digest`."""

from pathlib import Path

import click

from akhbar.client import Client, Report
from akhbar.progress import warn
from akhbar.report_files import OUT_OPTION, check_writable, format_of, save
from store.catalogue.details import typed_date


@click.command()
@click.argument("query", nargs=-1)
@click.option(
    "--topic",
    metavar="NAME",
    multiple=True,
    help="One of your topics, in place of a query. Give it again for another section.",
)
@click.option(
    "--new", is_flag=True, help="Only the topics' new stories, which are then new no longer."
)
@click.option("--again", is_flag=True, help="The last digest of new stories, as it was.")
@click.option("--from", "date_from", metavar="DATE", help="The earliest day, month or year.")
@click.option("--to", "date_to", metavar="DATE", help="The latest day, month or year.")
@click.option("--received-from", metavar="DATE", help="The earliest day of upload.")
@click.option("--received-to", metavar="DATE", help="The latest day of upload.")
@click.option("--in", type=click.Choice(["headline"]), help="Search headlines alone.")
@click.option("--tone", type=click.Choice(["positive", "neutral", "negative", "unmarked"]))
@click.option("--title", help="Only this paper.")
@click.option("--collection", help="Only this collection.")
@click.option("--batch", metavar="ID", help="Only this batch.")
@click.option("--kind", type=click.Choice(["story", "advert", "table", "photo"]))
@click.option("--sort", type=click.Choice(["relevance", "newest", "oldest"]))
@click.option("--out", required=True, **OUT_OPTION)
@click.option("--url", help="The server.  [default: AKHBAR_URL, or this machine's]")
@click.option("--token", help="An API token.  [default: AKHBAR_TOKEN]")
def digest(
    query: tuple[str, ...],
    topic: tuple[str, ...],
    new: bool,
    again: bool,
    out: tuple[Path, ...],
    url: str | None,
    token: str | None,
    **filters: str | None,
) -> None:
    """Save the clippings report of a search or a topic.

    Put the query in single quotes, so that the shell leaves its phrases and stars alone.
    A DATE may be `today` or `yesterday`.
    """
    if query and topic:
        raise click.UsageError("Give a query or --topic, but not both.")
    if not (query or topic or any(filters.values())):
        raise click.UsageError("Give a query, --topic or a filter.")
    if (new or again) and not topic:
        raise click.UsageError("--new and --again need --topic.")
    if new and again:
        raise click.UsageError("Give --new or --again, but not both.")
    for name in ("date_from", "date_to", "received_from", "received_to"):
        filters[name] = typed_date(filters[name])
    for path in out:
        check_writable(path)
    words, names = " ".join(query) or None, list(dict.fromkeys(topic))
    with Client(url, token) as client:
        # Naming the digest, rather than asking for the new, gives the same stories in every format.
        after = [client.topics(name=name)[0]["digests"] for name in names] if new else None

        def fetch(path: Path) -> Report:
            which = {"topic": names, "after": after, "again": again or None}
            return client.digest(words, format=format_of(path), **which, **filters)

        reports = [fetch(path) for path in out]
        # An empty digest is not kept, so a story that came meanwhile is only in the later files.
        if new and reports[0].entries != reports[-1].entries:
            reports = [fetch(path) for path in out]
    for path, report in zip(out, reports, strict=True):
        save(path, report)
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
    if after and any(after) and not report.entries:
        warn("Nothing is new. --again makes the last digest once more.")
