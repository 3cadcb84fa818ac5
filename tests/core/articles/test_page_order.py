import numpy as np

from core.articles.arrange import ArrangedGroup, Placed
from core.articles.networks import Category
from core.articles.page_order import in_book_order
from core.document import Block, Box, Role


def group(category, *blocks):
    members = (Placed(Block(name, role, Box(*box)), np.array(box)) for name, role, box in blocks)
    return ArrangedGroup(category, tuple(members))


def test_a_figure_that_interrupts_a_books_text_joins_it_in_place_and_a_folio_does_not():
    text = group(
        Category.STORY,
        ("one", Role.BODY, (0, 0, 45, 30)),
        ("two", Role.BODY, (0, 60, 45, 90)),
        ("three", Role.BODY, (55, 0, 100, 90)),
    )
    figure = group(Category.PHOTO, ("figure", Role.CAPTION, (0, 35, 45, 55)))
    folio = group(Category.MASTHEAD, ("folio", Role.MASTHEAD, (0, 95, 10, 100)))
    ordered = in_book_order([folio, figure, text])
    names = [[member.block.id for member in one.members] for one in ordered]
    assert names == [["one", "figure", "two", "three"], ["folio"]]
