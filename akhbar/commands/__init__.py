"""The subcommands, and the options that several share."""

import os
from pathlib import Path

import click

from core.export import FORMATS
from core.options import CHARACTER_MODELS, LANGUAGES, LAYOUTS

# Each worker takes up to 700 MB, so even a large machine gets only four by default.
DEFAULT_WORKERS = min(4, os.cpu_count() or 1)

paths_argument = click.argument(
    "paths", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False)
)
out_option = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write a file for each input into this folder.",
)
format_option = click.option(
    "--format", "format_name", type=click.Choice(list(FORMATS)), default="text", show_default=True
)
layout_option = click.option(
    "--layout",
    type=click.Choice(LAYOUTS),
    default="page",
    show_default=True,
    help="'line' takes each image as one line or word, and 'character' as one handwritten"
    " character or a sheet of them.",
)
model_option = click.option(
    "--model",
    metavar="NAME",
    help="For pages and lines: print (the default) or handwriting. For characters:"
    f" {CHARACTER_MODELS[0]} (the default), {', '.join(CHARACTER_MODELS[1:])}.",
)
language_option = click.option(
    "--language",
    type=click.Choice(LANGUAGES),
    default=LANGUAGES[0],
    show_default=True,
    help="Force one language, in place of telling them apart.",
)
ratio_option = click.option(
    "--ratio",
    type=float,
    help="The share of sentences in a summary.  [default: 0.25, up to 100 words]",
)
sentences_option = click.option(
    "--sentences", type=int, help="The number of sentences in a summary."
)
workers_option = click.option(
    "--workers",
    type=click.IntRange(1),
    default=DEFAULT_WORKERS,
    show_default=True,
    help="Pages to read at once.",
)
