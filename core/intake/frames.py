"""Decides which frames of an image file are pages."""

import numpy as np
from PIL import Image, TiffImagePlugin

from core.intake import limits, pixels

_SUBFILE_TYPE = 254
_IS_REDUCED, _IS_MASK = 1, 4
# Each page of a TIFF may bring a pyramid of this many smaller copies.
MAX_LEVELS = 10
# Two frames show one picture if thumbnails this wide, in which words still show, correlate so well.
THUMBNAIL_SIDE, MIN_CORRELATION = 200, 0.9


def find_frames(image: Image.Image) -> tuple[list[int], list[int]]:
    """Return the frames that are pages, and those that are untagged smaller copies of pages."""
    if isinstance(image, TiffImagePlugin.TiffImageFile):
        return _tiff_frames(image)
    limits.check_pixels(*image.size)
    # A JPEG's further images are previews, depth maps or another eye's view.
    count = 1 if image.format == "MPO" else getattr(image, "n_frames", 1)
    limits.check_pages(count)
    # A HEIF file opens at its primary image, which need not be its first.
    first = image.tell()
    if image.format == "HEIF":
        for frame in range(count):
            image.seek(frame)
            limits.check_pixels(*image.size)
    return [first, *(frame for frame in range(count) if frame != first)], []


def _tiff_frames(image: TiffImagePlugin.TiffImageFile) -> tuple[list[int], list[int]]:
    pages: list[int] = []
    levels: list[int] = []
    for run, is_tiled in _shrinking_runs(image):
        # A page may be half the size of the one before it, so sizes alone do not make a pyramid.
        # Only a third frame is small enough to be compared each time that the file is opened.
        is_pyramid = is_tiled or (len(run) > 2 and _show_one_picture(image, *run[-2:]))
        pages += run[:1] if is_pyramid else run
        levels += run[1:] if is_pyramid else []
        limits.check_pages(len(pages))
    return pages or [0], levels


def _shrinking_runs(image: TiffImagePlugin.TiffImageFile) -> list[tuple[list[int], bool]]:
    """Return the runs of frames in which each is a half, third or quarter of the last one's size.

    With each run comes whether its smaller frames are all tiled.
    """
    runs: list[tuple[list[int], bool]] = []
    previous_size = (0, 0)
    for frame in range((limits.MAX_PAGES + 1) * (MAX_LEVELS + 1)):
        try:
            image.seek(frame)
        except EOFError:
            break
        limits.check_pixels(*image.size)
        if image.tag_v2.get(_SUBFILE_TYPE, 0) & (_IS_REDUCED | _IS_MASK):
            continue
        if runs and any(_is_reduction(image.size, previous_size, factor) for factor in (2, 3, 4)):
            run, is_tiled = runs[-1]
            runs[-1] = [*run, frame], is_tiled and TiffImagePlugin.TILEWIDTH in image.tag_v2
        else:
            runs.append(([frame], True))
        previous_size = image.size
        limits.check_pages(len(runs))
    else:
        limits.check_pages(frame)
    return runs


def _show_one_picture(image: TiffImagePlugin.TiffImageFile, larger: int, smaller: int) -> bool:
    """Say whether two frames look alike. Frames that cannot be decoded do not."""
    thumbnails = []
    for frame in (larger, smaller):
        image.seek(frame)
        try:
            grey = pixels.flatten(image, "L").convert("L")
        except (OSError, ValueError):
            return False
        size = (THUMBNAIL_SIDE, THUMBNAIL_SIDE)
        thumbnails.append(np.asarray(grey.resize(size, Image.Resampling.BILINEAR), float).ravel())
    one, other = (thumbnail - thumbnail.mean() for thumbnail in thumbnails)
    return bool(one @ other > MIN_CORRELATION * np.linalg.norm(one) * np.linalg.norm(other))


def _is_reduction(size: tuple[int, int], larger: tuple[int, int], factor: int) -> bool:
    return all(abs(side - whole / factor) < 1 for side, whole in zip(size, larger, strict=True))
