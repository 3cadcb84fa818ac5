"""Turns deep, transparent and palette pixels into plain grey or colour."""

import sys

import numpy as np
from PIL import Image, TiffImagePlugin

# Pillow has no mode for 16-bit grey with alpha. It is told to take those four bytes for RGBA, and
# `_high_bytes` then picks the grey and the alpha out.
for _byte_order in (TiffImagePlugin.II, TiffImagePlugin.MM):
    for _kind_of_alpha in (1, 2):
        _layout = (_byte_order, 1, (1,), 1, (16, 16), (_kind_of_alpha,))
        TiffImagePlugin.OPEN_INFO.setdefault(_layout, ("RGBA", "RGBA"))

# Ink is white if less than the first share of what is visible is darker than the level.
MAX_DARK_SHARE, DARK_LEVEL = 0.005, 170
# This many rows of an image stay in the processor's cache.
_BAND_ROWS = 32


def as_array(image: Image.Image) -> np.ndarray:
    """Return an image in mode "L" or "RGB" as an array. `np.asarray` would hold two more copies."""
    width, height = image.size
    array = np.empty((height, width) if image.mode == "L" else (height, width, 3), np.uint8)
    for top in range(0, height, _BAND_ROWS):
        band = image.crop((0, top, width, min(top + _BAND_ROWS, height)))
        array[top : top + _BAND_ROWS] = np.asarray(band)
    return array


def has_colour(image: Image.Image) -> bool:
    """Say whether the image's mode can hold colour."""
    is_grey = image.mode.startswith(("1", "L", "I", "F")) or _is_deep_grey_with_alpha(image)
    return not is_grey


def flatten(image: Image.Image, mode: str) -> Image.Image:
    """Return a loaded image as "L" or "RGB". A grey one stays "L", and a bilevel one becomes it."""
    if _is_deep_grey_with_alpha(image):
        image = _high_bytes(image)
    if image.mode.startswith(("I", "F")):
        # Pillow clips deep grey levels at 255, and scanners use anything from 10 to 16 bits.
        levels = np.asarray(image)
        scale = np.float32(255 / max(levels.max(), 1e-6))
        return Image.fromarray((levels * scale).astype(np.uint8))
    if image.mode == "LAB":
        return image.getchannel("L")
    if not has_colour(image):
        mode = "L"
    if image.has_transparency_data:
        return _on_background(image, mode)
    return image if image.mode == mode else image.convert(mode)


def _is_deep_grey_with_alpha(image: Image.Image) -> bool:
    return isinstance(image, TiffImagePlugin.TiffImageFile) and (
        image.tag_v2.get(TiffImagePlugin.BITSPERSAMPLE) == (16, 16)
    )


def _high_bytes(image: Image.Image) -> Image.Image:
    assert isinstance(image, TiffImagePlugin.TiffImageFile)
    # libtiff decodes compressed files, and hands over samples in this machine's byte order.
    if image.info["compression"] == "raw":
        is_little_endian = image.tag_v2.prefix == TiffImagePlugin.II
    else:
        is_little_endian = sys.byteorder == "little"
    return Image.merge("LA", [image.getchannel(n + is_little_endian) for n in (0, 2)])


def _on_background(image: Image.Image, mode: str) -> Image.Image:
    """Lay the image on white, or on black if its ink is white."""
    if image.mode not in ("RGBA", "LA"):
        image = image.convert("RGBA")
    alpha, grey = image.getchannel("A"), image.convert("L")
    visible = grey.histogram(alpha)
    is_white_ink = sum(visible[:DARK_LEVEL]) < MAX_DARK_SHARE * sum(visible)
    page = Image.new(mode, image.size, "black" if is_white_ink else "white")
    page.paste(grey if mode == "L" else image, mask=alpha)
    return page
