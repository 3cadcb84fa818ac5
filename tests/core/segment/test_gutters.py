import numpy as np

from core.models import load_network
from core.segment.gutters import split_at_gutters
from core.segment.maps import predict
from core.segment.tracks import KNOTS, Track


def test_columns_of_one_line_over_a_picture_are_not_read_across():
    maps = predict(load_network("segmenter"), np.full((400, 500), 250, np.uint8))
    working = np.full((400, 500), 250, np.uint8)
    for left in (*range(20, 220, 25), *range(228, 428, 25)):
        working[36:45, left : left + 21] = 0
    across = Track(20, 424, np.full(KNOTS, 40.0), 8.5)
    below = [
        Track(left, left + 196, np.full(KNOTS, float(y)), 8.5)
        for left in (20, 228)
        for y in range(200, 300, 18)
    ]
    split = split_at_gutters([across, *below], maps, working)
    assert [(track.left, track.right) for track in split[:2]] == [(20, 216), (228, 424)]
