"""Measure the ink and the paper of lines."""

from collections.abc import Sequence

import numpy as np

from core.segment.tracks import KNOTS, Track

Colour = tuple[int, int, int]
# Where colour is sampled: at these shares of a line's length, and core heights from its middle.
_ALONG, _DOWN = np.linspace(0, 1, 40), np.array([[-0.7], [-0.4], [-0.1], [0.2], [0.7]])
_NEAREST_KNOT = np.rint(_ALONG * (KNOTS - 1)).astype(int)


def paper_level(working: np.ndarray, track: Track) -> float:
    """Return the grey level of what the line is printed on, in the working image."""
    rows = slice(max(0, int(track.y - track.core)), int(track.y + track.core) + 1)
    patch = working[rows, int(track.left) : int(track.right) : 3].ravel()
    rank = int(len(patch) * (0.25 if track.reversed else 0.75))
    return float(np.partition(patch, rank)[rank]) if len(patch) else 255.0


def inks_and_papers(
    colour: np.ndarray, tracks: Sequence[Track]
) -> tuple[list[Colour], list[Colour]]:
    """Return the mean RGB of the darkest and of the lightest quarter of each line, or the reverse.

    `colour` has half the width and height of the working image.
    """
    table = np.array([(t.left, t.right, t.core, t.reversed) for t in tracks])
    lefts, rights, cores, is_reversed = table.T[:, :, None, None]
    xs = lefts + (rights - lefts) * _ALONG
    ys = np.array([track.ys for track in tracks])[:, None, _NEAREST_KNOT] + cores * _DOWN
    cells = np.ravel_multi_index(
        ((ys / 2).astype(int), (xs / 2).astype(int)), colour.shape[:2], "clip"
    )
    pixels = colour.reshape(-1, 3).take(cells.reshape(len(tracks), -1), axis=0)
    # Sorting numbers that hold the brightness and then the colour is quicker than sorting rows.
    red, green, blue = pixels.astype(np.int64).transpose(2, 0, 1)
    packed = np.sort((red + green + blue) << 48 | red << 32 | green << 16 | blue)
    sums = packed.reshape(len(tracks), 4, -1)[:, ::3].sum(axis=2, keepdims=True)
    means = (sums >> [32, 16, 0] & 0xFFFF) // (packed.shape[1] // 4)
    inks, papers = np.where(is_reversed, means[:, ::-1], means).swapaxes(0, 1).tolist()
    return list(map(tuple, inks)), list(map(tuple, papers))
