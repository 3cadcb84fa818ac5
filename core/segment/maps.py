"""What the segmentation network says about each part of an image."""

from dataclasses import dataclass

import cv2
import numpy as np
from onnxruntime import InferenceSession, RunOptions

# The marked band is this share of a line's core, so that tightly set lines stay apart.
BAND_SHARE = 0.7
# The network reads body text best at this core height, in pixels.
WORKING_CORE = 8.5
# Large type is found in a second pass, over the page shrunk this many times.
COARSE = 4
# The pixels to a cell of the band map, and of the other maps.
BAND_STRIDE = 2
STRIDE = 4
# The network halves an image five times.
_MULTIPLE = 32
# Tall images go through in overlapping slices, which keeps memory flat.
_SLICE_PIXELS = 2_500_000
_OVERLAP = 96
# From RGB to how much redder, less red, bluer and less blue a pixel is than grey of its brightness.
_REDNESS, _BLUENESS = np.array([[0.701, -0.587, -0.114], [-0.299, -0.587, 0.886]])
_TO_TINTS = np.array([_REDNESS, -_REDNESS, _BLUENESS, -_BLUENESS], np.float32)


@dataclass(frozen=True)
class Maps:
    """The network's maps, from 0 to 255. `band` is at BAND_STRIDE, and the rest are at STRIDE."""

    # The middle of each text line's core.
    band: np.ndarray
    # The height of that core: see `core_height`.
    size: np.ndarray
    # Light text on a dark ground.
    reversed: np.ndarray
    upside_down: np.ndarray
    sideways: np.ndarray
    picture: np.ndarray
    rule: np.ndarray
    advert: np.ndarray
    # The place just beyond each end of a line. It only helps training to part the bands there.
    line_end: np.ndarray
    # The core of each drop cap, which has no band.
    drop_cap: np.ndarray
    # Where text is blurred, covered or torn away.
    damaged: np.ndarray


def core_height(size: np.ndarray) -> np.ndarray:
    """Return the size map's levels as pixels: 40 levels to the octave, from 3 px."""
    return 3 * 2 ** (size / 40)


def shrunk(image: np.ndarray, factor: int) -> np.ndarray:
    """Return an image a whole number of times smaller. Its last few rows and columns may be left out."""
    if factor == 1:
        return np.ascontiguousarray(image)
    height, width = (max(1, side // factor) for side in image.shape[:2])
    whole = image[: height * factor, : width * factor]
    return cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA)


def network_input(grey: np.ndarray, colour: np.ndarray | None) -> np.ndarray:
    """Return eight bytes for each square of four pixels: the darkness of each, and its four tints.

    The sides of `grey` are even, and `colour` is RGB at half its size. White paper is all zeros.
    """
    cells = np.zeros((len(grey) // 2, grey.shape[1] // 2, 8), np.uint8)
    # Bytes are copied two and four at a time, which is several times as fast.
    pairs, darkness = cells.view(np.uint16), cv2.bitwise_not(grey).view(np.uint16)
    pairs[..., 0], pairs[..., 1] = darkness[::2], darkness[1::2]
    if colour is not None:
        tints = cv2.transform(colour, _TO_TINTS).view(np.uint32)[..., 0]
        rows, columns = np.minimum(tints.shape, cells.shape[:2])
        cells.view(np.uint32)[:rows, :columns, 1] = tints[:rows, :columns]
    return cells


def predict(network: InferenceSession, grey: np.ndarray, colour: np.ndarray | None = None) -> Maps:
    """Return the network's maps of a grey image of any size. `colour` is RGB at half that size."""
    height, width = grey.shape
    padded = np.pad(grey, ((0, -height % _MULTIPLE), (0, -width % _MULTIPLE)), mode="edge")
    slices = -(-padded.size // _SLICE_PIXELS)
    step = -(-len(padded) // (slices * _MULTIPLE)) * _MULTIPLE
    parts = []
    for top in range(0, len(padded), step):
        start, end = max(0, top - _OVERLAP), top + step + _OVERLAP
        its_colour = None if colour is None else colour[start // 2 : end // 2]
        image = network_input(padded[start:end], its_colour)[None]
        is_last = top + step >= len(padded)
        levels = network.run(None, {"image": image}, _freeing() if is_last else None)[0]
        parts.append(levels[0, :, (top - start) // STRIDE :][:, : step // STRIDE])
    planes = np.concatenate(parts, axis=1)[:, : -(-height // STRIDE), : -(-width // STRIDE)]
    band = np.empty((2 * planes.shape[1], 2 * planes.shape[2]), np.uint8)
    band[::2, ::2], band[::2, 1::2], band[1::2, ::2], band[1::2, 1::2] = planes[:4]
    return Maps(band, *(np.ascontiguousarray(plane) for plane in planes[4:]))


def _freeing() -> RunOptions:
    """Return options that free the network's buffers, up to 80 MB, to make room for the next scan."""
    options = RunOptions()
    options.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")
    return options
