"""Find the scans in a folder."""

import os
from collections.abc import Iterator
from pathlib import Path, PurePath

# Files with these suffixes are passed over. Any other file is opened, and judged by its content.
SIDE_FILE_SUFFIXES = frozenset(
    ".txt .csv .tsv .json .xml .hocr .md .md5 .sha256 .log .ini .db .html .xlsx .lnk .url".split()  # noqa: SIM905
)
# Where Windows, Linux, Macs and network drives keep deleted files, old versions and thumbnails.
SYSTEM_NAMES = frozenset(
    {
        "$recycle.bin",
        "recycler",
        "system volume information",
        "lost+found",
        "__macosx",
        "icon\r",
        "network trash folder",
        "temporary items",
        "#recycle",
        "#snapshot",
        "@eadir",
        "@sharebin",
        "@tmp",
        "@recycle",
        "@recently-snapshot",
        "@transcode",
        "~snapshot",
    }
)
# These return False where Path's methods raise: for a name that is too long, or a closed folder.
exists, is_file, is_folder = os.path.exists, os.path.isfile, os.path.isdir


def is_clutter(path: PurePath) -> bool:
    """Say whether a path in a folder or archive is hidden, or has a suffix that no scan has."""
    return any(map(_is_hidden, path.parts)) or path.suffix.lower() in SIDE_FILE_SUFFIXES


def _is_hidden(name: str) -> bool:
    return name.lower() in SYSTEM_NAMES or (name.startswith(".") and name != "..")


def find_scans(path: Path) -> Iterator[Path]:
    """Yield the path if it is no folder, or else the files at any depth in it, in order of name.

    Links are followed. A broken link or a folder that cannot be listed is yielded too, so that
    opening it reports the cause.
    """
    if is_folder(path):
        yield from _walk(path, set())
    else:
        yield path


def _walk(folder: Path, visited: set[Path]) -> Iterator[Path]:
    if folder.resolve() in visited:
        return
    visited.add(folder.resolve())
    try:
        entries = sorted(folder.iterdir())
    except OSError:
        yield folder
        return
    for entry in entries:
        if is_folder(entry):
            if not _is_hidden(entry.name):
                yield from _walk(entry, visited)
        # Opening a pipe or a device could wait for ever.
        elif not is_clutter(PurePath(entry.name)) and (is_file(entry) or not exists(entry)):
            yield entry
