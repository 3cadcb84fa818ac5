"""Decides which frames of an image file are pages."""

from PIL import Image, TiffImagePlugin

from core.intake import limits

_SUBFILE_TYPE = 254
_IS_REDUCED, _IS_MASK = 1, 4
# Each page of a TIFF may bring a pyramid of this many smaller copies.
MAX_LEVELS = 10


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
    previous_size = (0, 0)
    for frame in range((limits.MAX_PAGES + 1) * (MAX_LEVELS + 1)):
        try:
            image.seek(frame)
        except EOFError:
            break
        limits.check_pixels(*image.size)
        if image.tag_v2.get(_SUBFILE_TYPE, 0) & (_IS_REDUCED | _IS_MASK):
            continue
        # Pyramids are tiled, which keeps a small page after a large one from being taken for one.
        is_level = TiffImagePlugin.TILEWIDTH in image.tag_v2 and any(
            _is_reduction(image.size, previous_size, factor) for factor in (2, 3, 4)
        )
        (levels if is_level else pages).append(frame)
        previous_size = image.size
        limits.check_pages(len(pages))
    else:
        limits.check_pages(frame)
    return pages or [0], levels


def _is_reduction(size: tuple[int, int], larger: tuple[int, int], factor: int) -> bool:
    return all(abs(side - whole / factor) < 1 for side, whole in zip(size, larger, strict=True))
