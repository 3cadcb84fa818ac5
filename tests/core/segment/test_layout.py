import numpy as np

from core.segment.layout import without_blank_patches


def test_plain_paper_is_no_picture_but_a_thin_drawing_is():
    working, picture = np.full((201, 402), 250, np.uint8), np.zeros((51, 101), np.uint8)
    working[100:104, 240:360] = 0
    picture[5:45, 5:45] = picture[5:45, 55:95] = 255
    cleared = without_blank_patches(picture, working)
    assert not cleared[:, :50].any()
    assert np.array_equal(cleared[:, 50:], picture[:, 50:])
