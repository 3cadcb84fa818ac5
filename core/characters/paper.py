"""Remove the dark surface, such as a desk, on which a sheet was photographed."""

import cv2
import numpy as np

# A sheet covers at least this share of the image.
MIN_AREA = 0.12
# At least this share of the sheet is bright, and of its surroundings dark.
SOLIDITY = 0.85
# The sheet fills at least this share of the smallest rectangle round it.
SQUARENESS = 0.82
# The background is at most this share as bright as the paper. A shadow is seldom so dark.
MAX_BACKGROUND_LIGHT = 0.5
_SIDE = 256


def without_background(grey: np.ndarray) -> np.ndarray:
    """Return the image with paper in place of any dark surface round the sheet."""
    small = cv2.resize(grey, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
    bright = cv2.threshold(small, 0, 1, cv2.THRESH_OTSU)[1]
    contours = cv2.findContours(bright, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    if not contours:
        return grey
    hull = cv2.convexHull(max(contours, key=cv2.contourArea))
    sheet = cv2.fillConvexPoly(np.zeros_like(small), hull, (1,))
    area, paper = cv2.contourArea(hull), cv2.mean(small, sheet * bright)[0]
    if not (
        MIN_AREA < sheet.mean() < 0.99
        and cv2.mean(bright, sheet)[0] > SOLIDITY
        and cv2.mean(bright, 1 - sheet)[0] < 1 - SOLIDITY
        and area > SQUARENESS * np.prod(cv2.minAreaRect(hull)[1])
        and cv2.mean(small, 1 - sheet)[0] < MAX_BACKGROUND_LIGHT * paper
    ):
        return grey
    outside = 1 - cv2.erode(sheet, np.ones((5, 5), np.uint8))
    # The sheet's own shade is extended outwards, so that uneven light leaves no visible edge.
    filled = cv2.inpaint(cv2.dilate(small, np.ones((5, 5), np.uint8)), outside, 2, cv2.INPAINT_NS)
    size = grey.shape[::-1]
    is_outside = cv2.resize(outside, size, interpolation=cv2.INTER_NEAREST_EXACT)
    return np.where(is_outside, cv2.resize(filled, size), grey)
