"""Train the assembler: `python -m training.articles [FOLDER...]`. It resumes if interrupted."""

from collections.abc import Sequence
from pathlib import Path

import click

from training.paths import MODELS
from training.real_pages import RealPage, pages_in, real_pages


def training_pages(folders: Sequence[Path], newspapers: bool) -> list[RealPage]:
    """Return the labelled pages in the folders, after the labelled newspapers if they are wanted."""
    pages = real_pages() if newspapers else []
    for folder in folders:
        if not (found := pages_in(folder)):
            raise click.UsageError(f"There is no labelled page in {folder}.")
        pages += found
    return pages


@click.command()
@click.argument("folders", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--newspapers/--no-newspapers",
    default=True,
    help="Whether to train on the labelled newspapers too, as the shipped networks did.",
)
def main(folders: tuple[Path, ...], newspapers: bool) -> None:
    """Train on generated pages, the labelled newspapers, and the corrected pages in FOLDERS."""
    pages = training_pages(folders, newspapers)
    # These load torch and the engine, which is slow, so the arguments are checked first.
    from training.articles.examples import readings_folder
    from training.articles.recipe import Recipe, Schedule

    for name, model in Recipe(pages, Schedule(), readings_folder()).train().items():
        (MODELS / f"{name}.onnx").write_bytes(model)


if __name__ == "__main__":
    main()
