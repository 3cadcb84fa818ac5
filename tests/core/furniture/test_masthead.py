import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.document import Page
from core.furniture.masthead import Masthead, MastheadFinder, document_masthead, read_masthead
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
    assert MastheadFinder(page).line_ids() == {read.line.id for read in page[:4]}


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
    folio = [read_line("नवदीप वाणी 9 नवंबर, 2024", 0, 30, 22), read_line("देश", 480, 30, 30)]
    assert read_masthead(folio + columns(100)) == Masthead("नवदीप वाणी", "2024-11-09")


def folio(*parts, credits=()):
    """Return an inner page with these texts, places and sizes in its folio, and these bylines."""
    row = [read_line(text, left, 30, core) for text, left, core in parts]
    headline = read_line("तालाब की सफाई का काम पूरा हुआ", 0, 90, 36)
    bylines = [read_line(text, 340 * n, 140) for n, text in enumerate(credits)]
    return [*row, headline, *bylines, *columns(170)]


@pytest.mark.parametrize("name", ["पटना समाचार", "नदीपुर समाचार", "सागर टाइम्स"])
def test_a_nameplate_of_a_town_and_a_common_word_is_a_name(name):
    assert read_masthead(front_page(name)).title == name


@pytest.mark.parametrize("read", ["जागरण", "निक जागरण", "दैनिक जागरणा"])
def test_a_well_known_name_that_is_cut_short_or_misread_is_completed(read):
    page = folio((read, 0, 24), (DATE, 850, 10), credits=["जागरण संवाददाता, पटना :"])
    assert read_masthead(page).title == "दैनिक जागरण"


@pytest.mark.parametrize("name", ["किसान जागरण", "पर्वत उजाला", "नया हिन्दुस्तान", "जन भास्कर"])
def test_a_local_paper_is_not_taken_for_a_well_known_one(name):
    assert read_masthead(front_page(name)).title == name
    assert read_masthead(folio((name, 0, 24), ("खेल", 480, 24), (DATE, 850, 10))).title == name


@pytest.mark.parametrize(
    ("name", "supplement"), [("दैनिक जागरण", "जागरण सिटी"), ("नवदीप वाणी", "नवदीप सिटी")]
)
def test_a_supplements_name_does_not_replace_the_papers(name, supplement):
    page = folio((name, 0, 16), (supplement, 400, 40), (DATE, 850, 10))
    assert read_masthead(page).title == name


def test_a_sections_banner_does_not_replace_the_small_name_over_the_date():
    page = [
        read_line("HERALD NATION", 400, 36, 28),
        read_line("THE COASTAL HERALD, KOCHI", 870, 24),
        read_line("SATURDAY, JULY 13, 2024", 880, 42),
        *(
            read_line("the villagers cleaned the pond and planted trees beside it", left, y)
            for left in (0, 340, 700)
            for y in range(120, 400, 22)
        ),
    ]
    assert read_masthead(page) == Masthead("THE COASTAL HERALD", "2024-07-13", "Kochi")


def test_a_clipping_is_not_named_from_a_byline_alone():
    assert read_masthead(folio(credits=["जागरण संवाददाता, पटना :"])) == Masthead()


@pytest.mark.parametrize(("printed", "label"), [("IV", "IV"), ("lII", "III"), ("1 2", "12")])
def test_a_page_number_may_be_roman_or_widely_set(printed, label):
    page = folio(("नवदीप वाणी", 0, 20), (DATE, 400, 10), (printed, 970, 18))
    assert read_masthead(page) == Masthead("नवदीप वाणी", "2024-07-13", "पटना", label)


def test_the_last_figure_of_a_table_is_no_page_number():
    rows = [("गेहूं", "275"), ("चना", "40"), ("सरसों", "65"), ("गुड़", "12")]
    table = [
        read_line(t, 900 * m, 460 + 24 * n) for n, row in enumerate(rows) for m, t in enumerate(row)
    ]
    assert read_masthead(folio() + table).label is None


def test_a_date_that_was_traced_in_pieces_is_read():
    pieces = [("पटना। शनिवार •", 700, 10), ("13 जुलाई •", 810, 10), ("2024", 900, 10)]
    assert read_masthead(folio(*pieces)).date == "2024-07-13"


@pytest.mark.parametrize(
    ("printed", "edition"),
    [
        ("प्रात: संस्करण", "पटना, प्रातः संस्करण"),
        ("सांध्य संस्करण", "पटना, सांध्य संस्करण"),
        ("नगर संस्करण", "पटना"),
    ],
)
def test_the_time_of_day_tells_two_editions_of_a_town_apart(printed, edition):
    assert read_masthead([*front_page(), read_line(printed, 700, 220)]).edition == edition


def test_a_document_keeps_the_time_of_day_that_only_its_front_page_prints():
    editions = ["पटना, सांध्य संस्करण", "पटना", "पटना"]
    pages = [Page(n, 1, 1, edition=edition) for n, edition in enumerate(editions, 1)]
    assert document_masthead(pages).edition == editions[0]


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


def test_two_widely_set_zeros_are_no_page_number():
    folio = [read_line("0 0", 0, 30, 24), read_line(DATE, 90, 30)]
    assert read_masthead(folio + columns(100)).label is None
