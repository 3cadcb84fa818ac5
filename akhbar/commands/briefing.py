"""`akhbar briefing`."""

import datetime
from pathlib import Path
from typing import Any

import click

from akhbar.client import Client, Report
from akhbar.progress import warn
from akhbar.report_files import OUT_OPTION, check_writable, format_of, save


@click.command()
@click.argument("name")
@click.option("--out", **OUT_OPTION)
@click.option("--send", is_flag=True, help="Send it now. --out then saves what was sent.")
@click.option(
    "--sent",
    "number",
    type=click.IntRange(1),
    metavar="NUMBER",
    help="Save the briefing that was sent under this number.",
)
@click.option("--url", help="The server.  [default: AKHBAR_URL, or this machine's]")
@click.option("--token", help="An API token.  [default: AKHBAR_TOKEN]")
def briefing(
    name: str,
    out: tuple[Path, ...],
    send: bool,
    number: int | None,
    url: str | None,
    token: str | None,
) -> None:
    """Preview or send a briefing.

    --out alone saves what would be sent now, and uses up no story. With no option, this prints
    the briefing's state.
    """
    if number and (send or not out):
        raise click.UsageError("--sent needs --out, and cannot go with --send.")
    for path in out:
        check_writable(path)
    refusals = {}
    with Client(url, token) as client:
        if not (send or out):
            _print_state(client.briefings(name)[0])
        if send:
            sent = client.send_briefing(name)
            number, refusals = sent["number"], sent["refusals"]
            whom = ", ".join(sent["recipients"])
            warn(
                f"Sent as no. {number} to {whom}."
                if whom
                else f"Kept as no. {number}. It has no recipients."
            )
        for path in out:
            save(path, report := client.briefing(name, format=format_of(path), number=number))
    if out:
        _print_counts(report)
    if refusals:
        lines = (f"Not delivered to {address}: {answer}" for address, answer in refusals.items())
        raise click.ClickException("\n".join(lines))


def _print_state(found: dict[str, Any]) -> None:
    at = found["next_at"] and datetime.datetime.fromtimestamp(found["next_at"]).astimezone()
    click.echo(f"Topics: {', '.join(found['topics']) or 'none'}")
    click.echo(f"Recipients: {', '.join(found['recipients']) or 'none'}")
    click.echo(f"Next: {at.isoformat(' ', 'minutes') if at else 'by hand'}")
    click.echo(f"Sent: {found['sent']}")
    click.echo(f"State: {'. '.join(filter(None, [found['state'], found['error']]))}")


def _print_counts(report: Report) -> None:
    warn(f"Stories: {report.entries}.")
    if report.left_out:
        warn(f"Matches that did not fit, and stay for the next briefing: {report.left_out}.")
    if report.unread_pages:
        warn(f"Pages that are not read yet: {report.unread_pages}.")
    if report.failed_pages:
        warn(f"Pages that could not be read: {report.failed_pages}.")
