"""Train the assembler: `python -m training.articles [FOLDER...]`. It resumes if interrupted."""

from collections.abc import Sequence
from pathlib import Path

import click

from training.paths import MODELS, data_set


def label_files(folders: Sequence[Path], newspapers: bool) -> list[Path]:
    """Return the label files in the folders, after those of the labelled newspapers if wanted."""
    labels = []
    for folder in [data_set("newspapers/layout"), *folders] if newspapers else folders:
        if not (found := sorted(folder.glob("*.json"))):
            raise click.UsageError(f"There is no labelled page in {folder}.")
        labels += found
    if len({path.stem for path in labels}) < len(labels):
        raise click.UsageError("Two labelled pages have the same name. Rename one of them.")
    return labels


@click.command()
@click.argument("folders", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--newspapers/--no-newspapers",
    default=True,
    help="Whether to train on the data set newspapers/layout too, as the shipped networks did.",
)
def main(folders: tuple[Path, ...], newspapers: bool) -> None:
    """Train on generated pages, the labelled newspapers, and the corrected pages in FOLDERS."""
    labels = label_files(folders, newspapers)
    # This loads torch, which is slow, so the arguments are checked first.
    from training.articles.recipe import Recipe, Schedule, examples_folder

    for name, model in Recipe(labels, Schedule(), examples_folder()).train().items():
        (MODELS / f"{name}.onnx").write_bytes(model)


if __name__ == "__main__":
    main()
