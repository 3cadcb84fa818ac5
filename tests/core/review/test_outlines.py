import cv2
import numpy as np

from core.document import Box
from core.review.outlines import outline


def test_an_outline_bridges_gutters_and_leaves_out_the_corner_of_an_l():
    [polygon] = outline([Box(0, 0, 600, 80), Box(0, 100, 290, 300), Box(310, 100, 600, 600)])
    points = [(300, 200), (300, 90), (100, 500)]
    inside = [cv2.pointPolygonTest(np.array(polygon, np.int32), one, False) > 0 for one in points]
    assert inside == [True, True, False]
