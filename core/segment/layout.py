"""A page's geometry, in working pixels."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np
from onnxruntime import InferenceSession

from core.segment import maps
from core.segment.areas import find_damaged_areas, find_sideways_areas, merge_areas
from core.segment.drop_caps import add_drop_caps
from core.segment.large_type import LARGE_CORE, with_large_type
from core.segment.tracing import trace_lines
from core.segment.tracks import Track
from core.segment.word_gaps import join_across_word_gaps

# Anything smaller, in working pixels, is a bullet or an ornament.
MIN_PICTURE_SIDE = 4 * maps.WORKING_CORE
# The mean of the picture map round a line that is lettering in a picture.
IN_PICTURE = 153
# A picture has at least this share of pixels that are darker than this level. Paper is near 250.
MIN_PICTURE_INK, INK_LEVEL = 0.005, 220


@dataclass(frozen=True)
class Layout:
    """A page's lines, with maps of its pictures, rules and adverts, from 0 to 255 at maps.STRIDE."""

    tracks: tuple[Track, ...]
    picture: np.ndarray
    rule: np.ndarray
    advert: np.ndarray
    # Left, top, right and bottom of each area whose text runs up or down. It has no tracks here.
    sideways_areas: tuple[np.ndarray, ...] = ()
    # The same for each area whose text is blurred, covered or torn away.
    damaged_areas: tuple[np.ndarray, ...] = ()

    @classmethod
    def of(cls, tracks: Iterable[Track]) -> "Layout":
        """Return the layout of an image that holds nothing but these lines."""
        nothing = np.zeros((1, 1), np.uint8)
        return cls(tuple(tracks), nothing, nothing, nothing)

    def for_assembly(self) -> "Layout":
        """Return only the maps, in four levels. The read lines carry their own tracks."""
        planes = (self.picture, self.rule, self.advert)
        return Layout((), *((plane >> 6) * np.uint8(85) for plane in planes))

    def is_in_picture(self, track: Track) -> bool:
        """Return whether a line lies in a photograph or drawing."""
        rows, columns = self.picture.shape
        top = min(max(int((track.y - track.core) / maps.STRIDE), 0), rows - 1)
        left = min(max(int(track.left / maps.STRIDE), 0), columns - 1)
        bottom = max(top, int((track.y + track.core) / maps.STRIDE))
        right = max(left, int(track.right / maps.STRIDE))
        return cv2.mean(self.picture[top : bottom + 1, left : right + 1])[0] > IN_PICTURE

    def pictures(self) -> np.ndarray:
        """Return a row for each picture: left, top, right, bottom."""
        solid = cv2.morphologyEx(
            (self.picture > 128).view(np.uint8), cv2.MORPH_OPEN, np.ones((5, 5), np.uint8)
        )
        boxes = cv2.connectedComponentsWithStats(solid)[2][1:, :4] * float(maps.STRIDE)
        boxes = boxes[boxes[:, 2:].min(axis=1) >= MIN_PICTURE_SIDE]
        boxes[:, 2:] += boxes[:, :2]
        return boxes


def segment(
    working: np.ndarray, network: InferenceSession, colour: np.ndarray | None = None
) -> Layout:
    """Return the layout of an upright page at the working scale.

    `colour` is the page in RGB at half that size.
    """
    fine = maps.predict(network, working, colour)
    small_colour = None if colour is None else maps.shrunk(colour, maps.COARSE)
    coarse = maps.predict(network, maps.shrunk(working, maps.COARSE), small_colour)
    tracks = join_across_word_gaps(trace_lines(fine), fine)
    # A band that runs on into smaller type is smaller on average, until it has been parted.
    traced = trace_lines(coarse, min_core=LARGE_CORE / maps.COARSE / 2)
    large = [track.scaled(maps.COARSE) for track in traced]
    tracks = add_drop_caps(with_large_type(tracks, large), fine)
    damaged = find_damaged_areas(fine) + [a * maps.COARSE for a in find_damaged_areas(coarse)]
    return Layout(
        tuple(tracks),
        without_blank_patches(fine.picture, working),
        fine.rule,
        fine.advert,
        tuple(find_sideways_areas(fine)),
        tuple(merge_areas(damaged)),
    )


def without_blank_patches(picture: np.ndarray, working: np.ndarray) -> np.ndarray:
    """Return the picture map without its patches of plain paper, such as an empty column."""
    is_marked = picture > 128
    is_ink = working[:: maps.STRIDE, :: maps.STRIDE][is_marked] < INK_LEVEL
    patches = cv2.connectedComponents(is_marked.view(np.uint8))[1][is_marked].astype(np.intp)
    is_blank = np.bincount(patches, is_ink) < MIN_PICTURE_INK * np.bincount(patches)
    kept = picture.copy()
    kept[is_marked] *= ~is_blank[patches]
    return kept
