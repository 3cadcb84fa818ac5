"""A page's geometry, in working pixels."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import cv2
import numpy as np
from onnxruntime import InferenceSession

from core.segment import maps
from core.segment.drop_caps import with_drop_caps
from core.segment.gutters import part
from core.segment.rivers import mend
from core.segment.tracks import Track, trace

# Anything smaller, in working pixels, is a bullet or an ornament.
MIN_PICTURE_SIDE = 4 * maps.WORKING_CORE


@dataclass(frozen=True)
class Layout:
    """`picture`, `rule` and `advert` are probabilities from 0 to 255 at maps.STRIDE."""

    tracks: tuple[Track, ...]
    picture: np.ndarray
    rule: np.ndarray
    advert: np.ndarray

    @classmethod
    def of(cls, tracks: Iterable[Track]) -> "Layout":
        nothing = np.zeros((1, 1), np.uint8)
        return cls(tuple(tracks), nothing, nothing, nothing)

    def quantised(self) -> "Layout":
        """Return the layout with maps of 16 levels, which pack into a fraction of the bytes."""
        picture, rule, advert = (
            (plane >> 4) * np.uint8(17) for plane in (self.picture, self.rule, self.advert)
        )
        return replace(self, picture=picture, rule=rule, advert=advert)

    def picture_share(self, track: Track) -> float:
        """Return how much of the area round a track is picture, from 0 to 1."""
        rows, columns = self.picture.shape
        top = min(max(int((track.y - track.core) / maps.STRIDE), 0), rows - 1)
        left = min(max(int(track.left / maps.STRIDE), 0), columns - 1)
        bottom = max(top, int((track.y + track.core) / maps.STRIDE))
        right = max(left, int(track.right / maps.STRIDE))
        return cv2.mean(self.picture[top : bottom + 1, left : right + 1])[0] / 255

    def pictures(self) -> np.ndarray:
        """One row a picture: left, top, right, bottom."""
        solid = cv2.morphologyEx(
            (self.picture > 128).view(np.uint8), cv2.MORPH_OPEN, np.ones((5, 5), np.uint8)
        )
        boxes = cv2.connectedComponentsWithStats(solid)[2][1:, :4] * float(maps.STRIDE)
        boxes = boxes[boxes[:, 2:].min(axis=1) >= MIN_PICTURE_SIDE]
        boxes[:, 2:] += boxes[:, :2]
        return boxes


def segment(working: np.ndarray, network: InferenceSession) -> Layout:
    seen = maps.predict(network, working)
    tracks = with_drop_caps(part(mend(trace(seen), seen), seen, working), seen, working)
    return Layout(tuple(tracks), seen.picture, seen.rule, seen.advert)
