"""`akhbar characters`: train and evaluate models of separate characters."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from akhbar.outputs import OutputFolder
from core.options import CHARACTER_MODELS, MODEL_SUFFIX, Mode

if TYPE_CHECKING:
    from core.characters.folders import Examples

folder_argument = click.argument(
    "folder", type=click.Path(exists=True, file_okay=False, path_type=Path)
)


@click.group()
def characters() -> None:
    """Train and evaluate models of separate characters.

    FOLDER holds a folder for each character, named after it, with an image for each example.
    """


def _examples(folder: Path) -> "Examples":
    from core.characters.folders import read_folder

    found = read_folder(folder)
    for path, reason in found.refused:
        click.echo(f"{path}: {reason}", err=True)
    return found


@characters.command()
@folder_argument
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help=f"The model's file.  [default: the folder's name with {MODEL_SUFFIX}, if that is free]",
)
def train(folder: Path, out: Path | None) -> None:
    """Fit a model of your own. Exits with 1 if an image had to be left out."""
    from core.characters.user_models import fit_user_model

    if out is None:
        out = Path(folder.resolve().name + MODEL_SUFFIX)
        if out.exists():
            raise click.UsageError(f"{out} exists. To replace it, give --out {out}.")
    if out.suffix != MODEL_SUFFIX:
        raise click.UsageError(f"The model's name must end in {MODEL_SUFFIX}.")
    target, found = OutputFolder(out.parent, []), _examples(folder)
    target.write(out.name, fit_user_model(found.crops, found.labels).save)
    click.echo(
        f"Wrote {out}: {len(set(found.labels))} characters, from {len(found.labels)} images."
    )
    sys.exit(int(bool(found.refused)))


@characters.command()
@folder_argument
@click.option(
    "--model",
    metavar="NAME",
    help=f"A shipped model, or the file of your own.  [default: {CHARACTER_MODELS[0]}]",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    help="The folder for confusion.svg.  [default: the current one]",
)
def evaluate(folder: Path, model: str | None, out: Path) -> None:
    """Print a model's accuracy and worst mistakes, and draw its confusions."""
    from core.characters import evaluation
    from core.models import load_character_model

    loaded = load_character_model(Mode.of("character", model, allow_file=True).model)
    found = _examples(folder)
    if unknown_labels := sorted(set(found.labels) - set(loaded.svm.labels.tolist())):
        click.echo(f"The model has no class for: {', '.join(unknown_labels)}", err=True)
    predictions = evaluation.predict(found, loaded)
    wrong = evaluation.mistakes(predictions)
    right = len(predictions) - len(wrong)
    click.echo(f"Accuracy: {100 * right / len(predictions):.2f}% ({right} of {len(predictions)})")
    for mistake in wrong[: evaluation.WORST]:
        click.echo(
            f"{mistake.path}: {mistake.truth} read as {mistake.read} ({mistake.confidence:.0%} sure)"
        )
    svg = evaluation.confusion_svg(predictions)
    OutputFolder(out, found.paths).write("confusion.svg", lambda file: file.write(svg))
    click.echo(f"Wrote {out / 'confusion.svg'}.")
    sys.exit(int(bool(found.refused)))
