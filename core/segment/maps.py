"""What the segmentation network says about each part of an image."""

from dataclasses import dataclass

import numpy as np
from onnxruntime import InferenceSession, RunOptions

# The marked band is this share of a line's core, so that tightly set lines stay apart.
BAND_SHARE = 0.7
# The network reads body text best at this core height, in pixels.
WORKING_CORE = 8.5
# The pixels to a cell of the band map, and of the other maps.
BAND_STRIDE = 2
STRIDE = 4
# The network halves an image five times.
_MULTIPLE = 32
# Tall images go through in overlapping slices, which keeps memory flat.
_SLICE_PIXELS = 2_500_000
_OVERLAP = 96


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


def core_height(size: np.ndarray) -> np.ndarray:
    """Return the size map's levels as pixels: 40 levels to the octave, from 3 px."""
    return 3 * 2 ** (size / 40)


def predict(network: InferenceSession, grey: np.ndarray) -> Maps:
    """Return the network's maps of a grey image of any size."""
    height, width = grey.shape
    padded = np.pad(grey, ((0, -height % _MULTIPLE), (0, -width % _MULTIPLE)), mode="edge")
    slices = -(-padded.size // _SLICE_PIXELS)
    step = -(-len(padded) // (slices * _MULTIPLE)) * _MULTIPLE
    parts = []
    for top in range(0, len(padded), step):
        start = max(0, top - _OVERLAP)
        image = padded[None, None, start : top + step + _OVERLAP]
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
