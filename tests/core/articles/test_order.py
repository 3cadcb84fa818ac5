import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from core.articles.order import reading_order

# A title across the page, over two columns whose gaps happen to line up.
BOOK = np.array(
    [(0, 0, 100, 8), (0, 10, 45, 40), (55, 10, 100, 40), (0, 50, 45, 90), (55, 50, 100, 90)]
)


@given(st.lists(st.tuples(*[st.integers(0, 20)] * 4), min_size=1, max_size=12), st.booleans())
def test_reading_order_holds_every_box_once(boxes, columns_first):
    corners = np.array([(x, y, x + w + 1, y + h + 1) for x, y, w, h in boxes])
    assert sorted(reading_order(corners, columns_first)) == list(range(len(boxes)))


def test_stories_are_read_row_by_row():
    assert reading_order(BOOK) == [0, 1, 2, 3, 4]


def test_a_books_columns_are_read_to_their_feet():
    assert reading_order(BOOK, columns_first=True) == [0, 1, 3, 2, 4]
