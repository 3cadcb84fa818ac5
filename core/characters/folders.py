"""A user's labelled characters: a folder for each class, named after it, with an image each."""

import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from core.characters.glyphs import cropped, ink_box
from core.characters.reader import prepare
from core.errors import AkhbarError, UnreadableFileError
from core.intake import opened

# What file managers leave in folders, beside hidden files.
_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx")


@dataclass
class Examples:
    """The usable images of a folder, as three lists in one order."""

    paths: list[Path] = field(default_factory=list)
    crops: list[np.ndarray] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    # The files that could not be used, and why.
    refused: list[tuple[Path, str]] = field(default_factory=list)


def _visible(paths: list[Path], root: Path) -> list[Path]:
    return sorted(
        path
        for path in paths
        if not any(
            p.startswith(".") or p.lower() in _SYSTEM_FILES for p in path.relative_to(root).parts
        )
    )


def read_folder(folder: Path) -> Examples:
    """Return the examples in a folder's subfolders, each labelled with its subfolder's name."""
    found = Examples()
    for kind in _visible([path for path in folder.iterdir() if path.is_dir()], folder):
        name = unicodedata.normalize("NFC", kind.name.encode(errors="replace").decode())
        for path in _visible([path for path in kind.rglob("*") if path.is_file()], kind):
            try:
                crop = _crop(path)
            except UnreadableFileError as error:
                found.refused.append((path, str(error)))
                continue
            found.paths.append(path)
            found.crops.append(crop)
            found.labels.append(name)
    if not found.labels:
        raise AkhbarError(
            "%(folder)s holds no readable images in folders. Make a folder for each character,"
            " named after it.",
            folder=folder,
        )
    return found


def _crop(path: Path) -> np.ndarray:
    with opened(path) as pages:
        ink = prepare(np.asarray(pages.render(1))).working
    if not ink_box(ink):
        raise UnreadableFileError("The image is blank.")
    return cropped(ink)
