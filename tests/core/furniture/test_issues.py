import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.document import PageHeader
from core.furniture.issues import split_into_issues

MAY_1, MAY_2 = "1998-05-01", "1998-05-02"


def pages(*printed):
    """Return pages that each print a date, a number and perhaps a title."""
    return [
        PageHeader(number, **dict(zip(("date", "label", "title"), details, strict=False)))
        for number, details in enumerate(printed, 1)
    ]


@pytest.mark.parametrize(
    ("printed", "lengths"),
    [
        ([(MAY_1, None), (MAY_1, "2"), (MAY_2, None), (MAY_2, "2")], [2, 2]),
        ([(MAY_1, None), (None, None), (MAY_2, None), (None, None)], [2, 2]),
        # The second front page's date was not read.
        ([(MAY_1, None), (MAY_1, "2"), (None, None), (MAY_2, "2")], [2, 2]),
        # One date was misread.
        ([(MAY_1, None), (MAY_2, "2"), (MAY_1, "3")], [3]),
        ([(MAY_2, None), (MAY_1, "2"), (MAY_1, "3")], [3]),
        ([("1998-05", None), (MAY_1, "2")], [2]),
        ([(MAY_1, None, "नदीपुर समाचार"), (MAY_1, None, "पहाड़ टाइम्स")], [1, 1]),
        ([(MAY_1, None, "नदीपुर समाचार"), (MAY_1, None, "खेल जगत"), (MAY_1, "3")], [3]),
    ],
)
def test_a_file_is_divided_where_another_issue_starts(printed, lengths):
    assert [len(run) for run in split_into_issues(pages(*printed))] == lengths


_PRINTED = st.tuples(st.sampled_from([None, MAY_1, MAY_2]), st.sampled_from([None, "1", "2", "5"]))


@given(st.lists(_PRINTED, min_size=1, max_size=9))
def test_every_page_is_in_one_issue_in_its_order(printed):
    runs = split_into_issues(pages(*printed))
    assert all(runs)
    assert [page.number for run in runs for page in run] == list(range(1, len(printed) + 1))
