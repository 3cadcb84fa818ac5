"""A photographed sheet without the table that it lies on."""

import cv2
import numpy as np

# A sheet covers this share of the image, is this solid and this square, and its surroundings have
# less than this share of its light, which a shadow seldom takes.
MIN_AREA, SOLIDITY, SQUARENESS, TABLE_LIGHT = 0.12, 0.85, 0.82, 0.5
_SIDE = 256


def without_table(grey: np.ndarray) -> np.ndarray:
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
        and cv2.mean(small, 1 - sheet)[0] < TABLE_LIGHT * paper
    ):
        return grey
    outside = 1 - cv2.erode(sheet, np.ones((5, 5), np.uint8))
    # The sheet's own edge goes on outwards, so that uneven light leaves no step.
    filled = cv2.inpaint(cv2.dilate(small, np.ones((5, 5), np.uint8)), outside, 2, cv2.INPAINT_NS)
    size = grey.shape[::-1]
    is_outside = cv2.resize(outside, size, interpolation=cv2.INTER_NEAREST_EXACT)
    return np.where(is_outside, cv2.resize(filled, size), grey)
