"""The `akhbar` command. Each subcommand imports what it needs only when it runs."""

import io
import sys

import click

from akhbar.client import ApiError
from akhbar.commands import (
    accounts,
    characters,
    digest,
    evaluate,
    reading,
    service,
    storage,
    submit,
    summarize,
)
from core.errors import AkhbarError
from core.runtime import tune_process


class _Commands(click.Group):
    """Shows the errors that a user can act on as one line, with no traceback."""

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except (AkhbarError, ApiError) as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            raise click.ClickException(
                f"{error.strerror}: {error.filename}" if error.filename else str(error)
            ) from error


@click.group(cls=_Commands)
@click.version_option(package_name="akhbar")
def akhbar() -> None:
    """Scanned Hindi newspapers in; separate articles with text and summaries out."""


for command in (
    reading.read,
    summarize.summarize,
    evaluate.evaluate,
    submit.submit,
    digest.digest,
    accounts.user,
    accounts.token,
    *service.COMMANDS,
    *storage.COMMANDS,
    characters.characters,
):
    akhbar.add_command(command)


def main() -> None:
    tune_process()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    akhbar(prog_name="akhbar")
