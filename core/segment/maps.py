"""What the segmentation network says about each part of an image."""

from dataclasses import dataclass

import cv2
import numpy as np
from onnxruntime import InferenceSession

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
_SLICE_PIXELS = 3_200_000
_OVERLAP = 64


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
    # Bytes are interleaved two at a time, which is several times as fast.
    darkness = cv2.bitwise_not(grey).view(np.uint16)
    tints = np.zeros((2, *darkness[::2].shape), np.uint16)
    if colour is not None and colour.size:
        rows, columns = np.minimum(colour.shape[:2], tints.shape[1:])
        red, _, blue = cv2.split(colour[:rows, :columns])
        level = cv2.cvtColor(colour[:rows, :columns], cv2.COLOR_RGB2GRAY)
        # How much redder, less red, bluer and less blue a pixel is than grey of its brightness.
        for tint, channel in zip(tints, (red, blue), strict=True):
            more_and_less = cv2.merge([cv2.subtract(channel, level), cv2.subtract(level, channel)])
            tint[:rows, :columns] = more_and_less.view(np.uint16)[..., 0]
    return cv2.merge([darkness[::2], darkness[1::2], *tints]).view(np.uint8)


def predict(network: InferenceSession, grey: np.ndarray, colour: np.ndarray | None = None) -> Maps:
    """Return the network's maps of a grey image of any size. `colour` is RGB at half that size."""
    slices = -(-grey.size // _SLICE_PIXELS)
    step = -(-len(grey) // (slices * _MULTIPLE)) * _MULTIPLE
    parts = []
    for top in range(0, len(grey), step):
        start, end = max(0, top - _OVERLAP), top + step + _OVERLAP
        down, across = (-side % _MULTIPLE for side in grey[start:end].shape)
        padded = cv2.copyMakeBorder(grey[start:end], 0, down, 0, across, cv2.BORDER_REPLICATE)
        its_colour = None if colour is None else colour[start // 2 : end // 2]
        levels = network.run(None, {"image": network_input(padded, its_colour)[None]})[0]
        rows, columns = (-(-side // STRIDE) for side in grey[top : top + step].shape)
        parts.append(levels[0, :, (top - start) // STRIDE :][:, :rows, :columns])
    planes = [np.concatenate(its_parts) for its_parts in zip(*parts, strict=True)]
    # The first four planes are the corners of each square of four pixels of the band map.
    band = np.hstack(
        [cv2.merge(pair).reshape(len(pair[0]), -1) for pair in (planes[:2], planes[2:4])]
    )
    return Maps(band.reshape(2 * len(band), -1), *planes[4:])
