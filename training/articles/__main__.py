"""Train the assembler: `python -m training.articles [FOLDER...]`. It resumes if interrupted."""

from pathlib import Path

import click

from training.articles.recipe import Recipe, Schedule, examples_folder
from training.paths import MODELS, data_set


@click.command()
@click.argument("folders", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folders: tuple[Path, ...]) -> None:
    """Train on generated pages, the labelled newspapers, and the corrected pages in FOLDERS."""
    labels = [
        path
        for folder in (data_set("newspapers/layout"), *folders)
        for path in sorted(folder.glob("*.json"))
    ]
    if len({path.stem for path in labels}) < len(labels):
        raise click.UsageError("Two labelled pages have the same name. Rename one of them.")
    for name, model in Recipe(labels, Schedule(), examples_folder()).train().items():
        (MODELS / f"{name}.onnx").write_bytes(model)


if __name__ == "__main__":
    main()
