import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.document import Page
from core.furniture.masthead import Masthead, document_masthead, masthead_line_ids, read_masthead
from core.furniture.names import snap_title
from core.furniture.page_numbers import number_pages
from tests.support.lines import read_line

PROSE = "गांव के लोगों ने मिलकर तालाब की सफाई की और उसके किनारे पेड़ लगाए"
DATE = "पटना, शनिवार 13 जुलाई 2024"


def columns(top=400):
    return [read_line(PROSE, left, top + 22 * n) for left in (0, 340, 680) for n in range(12)]


def front_page(name="नवदीप वाणी", confidence=0.99):
    return [
        read_line(name, 250, 100, 90, confidence),
        read_line("वर्ष : 12 अंक : 40", 0, 220),
        read_line(DATE, 400, 220),
        read_line("पृष्ठ 8 मूल्य 3 रुपये", 880, 220),
        *columns(),
    ]


def test_a_front_page_gives_its_name_date_and_edition_but_not_its_count_of_pages():
    assert read_masthead(front_page()) == Masthead("नवदीप वाणी", "2024-07-13", "पटना", None)


def test_the_nameplate_and_the_dates_row_are_known_as_masthead():
    page = front_page()
    assert masthead_line_ids(page) == {read.line.id for read in page[:4]}


def test_a_folio_gives_the_name_and_number_and_not_the_section():
    folio = [
        read_line("०७", 0, 30, 24),
        read_line(DATE, 90, 30),
        read_line("मोहल्ले की बात", 420, 30, 24),
        read_line("नवदीप", 930, 30, 24),
    ]
    assert read_masthead(folio + columns(100)) == Masthead("नवदीप", "2024-07-13", "पटना", "7")


def test_a_folio_with_only_a_section_gives_no_name():
    folio = [read_line("खेल जगत", 0, 30, 24), read_line(DATE, 850, 30)]
    assert read_masthead(folio + columns(100)) == Masthead(None, "2024-07-13", "पटना", None)


def test_a_folio_in_large_type_beside_a_larger_section_label_is_no_headline():
    folio = [read_line("नवदीप 9 नवंबर, 2024", 0, 30, 22), read_line("देश", 480, 30, 30)]
    assert read_masthead(folio + columns(100)) == Masthead("नवदीप", "2024-11-09")


def test_a_magazines_folio_at_the_foot_gives_its_month():
    foot = [read_line("34", 0, 900), read_line("मार्च 1998", 920, 900)]
    assert read_masthead(columns(30) + foot) == Masthead(None, "1998-03", None, "34")


def test_a_misread_nameplate_is_left_out_unless_a_byline_or_the_archive_spells_it():
    page = front_page("नवदीघ वाणी", confidence=0.2)
    assert read_masthead(page).title is None
    assert read_masthead([*page, read_line("नवदीप वाणी संवाददाता", 0, 370)]).title == "नवदीप वाणी"
    assert read_masthead(page, ["नवदीप वाणी", "नगर वाणी"]).title == "नवदीप वाणी"


def test_a_name_in_two_scripts_is_given_in_the_pages_own():
    folio = [
        read_line("सागरिका टाइम्स", 0, 30, 20),
        read_line("SAGARIKA TIMES", 230, 30),
        read_line(DATE, 850, 30),
    ]
    assert read_masthead(folio + columns(100)).title == "सागरिका टाइम्स"


@pytest.mark.parametrize(
    "lines",
    [
        [("तालाब बचा", 50, 90)],
        [("15 अगस्त 1947 : आजादी की कहानी", 50, 30)],
        [("अलविदा दिसंबर 2023", 50, 40)],
        [("परीक्षा परिणाम मार्च 2024", 50, 14)],
        [("मतदान रविवार 14 जुलाई 2024", 50, 30)],
        [("15 अगस्त 2024 को होगा समारोह", 50, 30)],
        [("तालाब की सफाई पूरी हुई", 50, 30), ("पटना, 13 जुलाई 2024", 120, 10)],
        [("महा सेल", 50, 60), ("रविवार, 14 जुलाई 2024", 150, 14)],
        [("कवि सम्मेलन", 30, 14), ("दिनांक 14 जुलाई 2024", 60, 10), ("स्थान : नगर भवन", 82, 10)],
        [("क्रमांक 412 दिनांक 12.07.2024", 30, 10)],
        [("page3.indd 1 12-07-2024 22:41:07", 10, 10)],
        [("7/12/2024 10:41 PM Page 1", 10, 10)],
        [("तालाब की सफाई पूरी हुई", 50, 30), ("रमेश कुमार संवाददाता", 120, 10)],
    ],
)
def test_a_headline_an_advert_a_dateline_or_a_slug_is_no_masthead(lines):
    page = [read_line(text, 0, y, core) for text, y, core in lines] + columns(200)
    assert read_masthead(page) == Masthead()


SCRAPS = st.sampled_from(
    [DATE, "वर्ष 1 अंक 2", "7", "।", "क", "दैनिक", "संवाददाता", "a@b.in", "मई 2020"]
)
PLACED = st.tuples(SCRAPS, st.integers(0, 900), st.integers(0, 600), st.integers(2, 90))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(PLACED, max_size=8))
def test_only_a_printed_date_is_ever_given(scraps):
    assert read_masthead([read_line(*scrap) for scrap in scraps]).date in (
        None,
        "2024-07-13",
        "2020-05",
    )


def test_a_page_with_no_lines_has_no_masthead():
    assert read_masthead([]) == Masthead()


@pytest.mark.parametrize(
    ("read", "snapped"),
    [
        ("नवदीघ वाणी", "दैनिक नवदीप वाणी"),
        ("नवदीपवाणी", "दैनिक नवदीप वाणी"),
        ("हिंद सागर", "हिन्द सागर"),
        ("नवदीप दूत", "नवदीप दूत"),
        ("हिन्द सागर टाइम्स", "हिन्द सागर टाइम्स"),
        ("कल", "कल"),
    ],
)
def test_a_title_is_snapped_only_to_another_spelling_of_itself(read, snapped):
    assert snap_title(read, ["दैनिक नवदीप वाणी", "हिन्द सागर", "जल"]) == snapped


@pytest.mark.parametrize(
    ("read", "known"), [("जयपुर टाइम्स", "रायपुर टाइम्स"), ("कानपुर समाचार", "नागपुर समाचार")]
)
def test_a_title_is_not_snapped_to_the_paper_of_another_town(read, known):
    assert snap_title(read, [known]) == read


def test_a_document_takes_what_most_of_its_pages_print():
    details = [("नवदीघ वाणी", "2024-07-18"), *[("नवदीप वाणी", "2024-07-13")] * 2, (None, None)]
    pages = [Page(n, 1, 1, title=t, date=d, edition="पटना") for n, (t, d) in enumerate(details, 1)]
    assert document_masthead(pages) == Masthead("नवदीप वाणी", "2024-07-13", "पटना")
    assert document_masthead([]) == Masthead()


def test_pages_that_print_no_number_are_counted_from_their_neighbours():
    labels = [None, "2", None, None, "2", "३", None]
    pages = [Page(n, 1, 1, label=label) for n, label in enumerate(labels, 1)]
    assert number_pages(pages) == [1, 2, 3, 1, 2, 3, 4]


def test_bars_that_were_read_as_letters_still_part_an_english_folio():
    folio = [
        read_line("the morning post", 0, 30, 40),
        read_line("NEW DELHI I SATURDAY I JULY 13, 2024", 0, 80),
    ]
    masthead = read_masthead(folio + columns(200))
    assert (masthead.date, masthead.edition) == ("2024-07-13", "New Delhi")
