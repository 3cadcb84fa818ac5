import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.document import PageHeader
from core.furniture.origins import Given
from core.furniture.other_files import PageInFile, complete_from_other_files
from core.furniture.page_details import FileFacts, details_in_file
from core.furniture.page_numbers import label_after, roman_number

DAY, PAPER = "1998-05-12", "नदीपुर समाचार"


def decide(*printed, name="a.pdf", corrected=(), **said):
    headers = [PageHeader(n, **details) for n, details in enumerate(printed, 1)]
    return details_in_file(FileFacts(name, Given(**said), headers, dict(corrected)))


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ([None], [(None, None)]),
        ([None, None], [("1", "position"), ("2", "position")]),
        ([None, "2", None], [("1", "other_pages"), ("2", "printed"), ("3", "other_pages")]),
        ([None, "1"], [(None, None), ("1", "printed")]),
        (["8", None, "II"], [("8", "printed"), ("I", "other_pages"), ("II", "printed")]),
    ],
)
def test_a_files_pages_are_counted_from_those_that_print_a_number(printed, expected):
    assert [page.label for page in decide(*({"label": one} for one in printed))] == expected


@pytest.mark.parametrize(
    ("printed", "file", "expected"),
    [
        (None, {}, ("1", "front_page")),
        ("3", {}, ("3", "printed")),
        (None, {"label": "5"}, ("5", "given")),
        (None, {"label": "unknown"}, (None, "unknown")),
        (None, {"name": f"aaj_{DAY}_p3.tif"}, ("3", "file_name")),
    ],
)
def test_a_front_page_is_page_1_unless_anything_else_tells_its_number(printed, file, expected):
    [page] = decide({"label": printed, "is_front_page": True}, **file)
    assert page.label == expected


def test_a_correction_outranks_what_the_other_pages_print_but_not_what_was_given():
    misread = {"title": "नदीपूर समचार", "date": "1993-05-12"}
    printed = {"title": PAPER, "date": DAY}, misread | {"label": "2"}, misread | {"label": "3"}
    first, second, _ = decide(*printed, corrected={1: ["title", "date"]})
    assert (first.title, first.date) == ((PAPER, "corrected"), (DAY, "corrected"))
    assert (second.title, second.date) == ((PAPER, "other_pages"), (DAY, "other_pages"))
    assert decide(*printed, corrected={1: ["title"]}, title="आज")[0].title == ("आज", "given")


def series(*files):
    """Return the labels of one day's files, each given as its serial and its pages' printed labels."""
    pages = [
        PageInFile(f"scan{serial}.pdf", n, 0, details)
        for serial, *labels in files
        for n, details in enumerate(decide(*({"label": one} for one in labels), date=DAY), 1)
    ]
    return " ".join(page.label.value or "?" for page in complete_from_other_files(pages))


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ([(11, None), (12, "2"), (13, None), (14, "4"), (15, None)], "1 2 3 4 5"),
        # A file is missing, but the numbers on both sides of it agree.
        ([(1, "1"), (3, None), (4, "4")], "1 3 4"),
        # One number was misread.
        ([(1, None), (2, "2"), (3, "3"), (4, None), (5, "8"), (6, None)], "1 2 3 ? 8 ?"),
        ([(1, None, "2"), (2, None, None)], "1 2 3 4"),
        ([(1, "3"), (2, "4"), (450, None)], "3 4 ?"),
        # Clippings.
        ([(1, None), (2, "7"), (3, None)], "? 7 ?"),
        ([(1, "1"), (2, None)], "1 ?"),
    ],
)
def test_a_series_of_files_is_counted_only_where_its_numbers_agree(files, expected):
    assert series(*files) == expected


_PAGE = st.tuples(
    st.sampled_from([None, PAPER, "आज"]),
    st.sampled_from([None, "नगर", "नगर, सांध्य संस्करण"]),
    st.sampled_from([None, "1", "2", "3"]),
    st.sampled_from(["scan{}.tif", f"x_{DAY}_p{{}}.tif"]),
    st.integers(0, 2),
)


@given(st.lists(_PAGE, max_size=6), st.integers(1, 2))
def test_pages_that_fewer_people_see_change_nothing_for_the_others(drawn, audience):
    pages = []
    for serial, (title, edition, label, name, seen_by) in enumerate(drawn, 1):
        printed = {"title": title, "edition": edition, "label": label}
        pages.append(PageInFile(name.format(serial), 1, seen_by, decide(printed, date=DAY)[0]))
    among_all = zip(pages, complete_from_other_files(pages), strict=True)
    alone = complete_from_other_files([page for page in pages if page.audience >= audience])
    assert [details for page, details in among_all if page.audience >= audience] == alone


@given(st.integers(1, 3999))
def test_a_roman_numeral_that_is_counted_to_is_read_back(number):
    assert roman_number(label_after("I", number - 1)) == number


def test_an_inner_pages_corrected_date_leaves_the_other_pages_theirs():
    printed = {"date": DAY}, {"date": "1998-06-01"}, {"date": DAY}, {}
    assert [page.date for page in decide(*printed, corrected={2: ["date"]})] == [
        (DAY, "printed"),
        ("1998-06-01", "corrected"),
        (DAY, "printed"),
        (DAY, "other_pages"),
    ]


def test_a_given_edition_takes_no_time_of_day_from_another_file():
    [front] = decide({"title": PAPER, "edition": "पटना, सांध्य संस्करण"})
    [inner] = decide({"title": PAPER, "label": "3"}, edition="पटना")
    pages = [PageInFile("a.pdf", 1, 0, front), PageInFile("b.pdf", 1, 0, inner)]
    assert complete_from_other_files(pages)[1].edition == ("पटना", "given")
