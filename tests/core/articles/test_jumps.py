import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.articles.jumps import find_continuations, join_jumps
from core.document import Article, PageHeader

ROAD = "नगर निगम ने नई सड़क का काम शुरू किया"
SCHOOL = "गांव के स्कूल में पुस्तकालय खुला"
ROAD_TEXT = "ठेकेदार ने सड़क पर डामर बिछाया और इंजीनियर ने पुलिया देखी"
SCHOOL_TEXT = "शिक्षक ने छात्रों को किताबें बांटीं और पुस्तकालय दिखाया"


def article(page, number, headline, jump=None, text=""):
    return Article(f"p{page}a{number}", page, (), headline, text, jump=jump)


def page(number, label=None, date=None):
    return PageHeader(number, label=label, date=date)


def links(articles, pages=()):
    return {a.id: a.continued_in for a in join_jumps(articles, pages) if a.continued_in}


def test_shortened_headlines_tell_continuations_apart():
    articles = [
        article(1, 1, ROAD, "शेष पेज 2 पर"),
        article(1, 2, SCHOOL, "शेष पेज 2 पर"),
        article(2, 1, "गांव के स्कूल...", "पेज 1 से जारी"),
        article(2, 2, "नगर निगम ने..."),
    ]
    assert links(articles) == {"p1a1": "p2a2", "p1a2": "p2a1"}


def test_a_story_whose_pointer_was_left_out_is_found_from_its_continuation():
    articles = [article(1, 1, ROAD), article(3, 1, "नगर निगम ने नई...", "पृष्ठ 1 का शेष")]
    assert links(articles) == {"p1a1": "p3a1"}


def test_the_printed_page_number_counts_before_the_place_in_the_file():
    articles = [
        article(1, 1, ROAD, "शेष पेज 3 पर"),
        article(2, 1, "नई सड़क"),
        article(3, 1, "नई सड़क"),
    ]
    assert links(articles) == {"p1a1": "p3a1"}
    assert links(articles, [page(1, "1"), page(2, "३"), page(3, "4")]) == {"p1a1": "p2a1"}


def test_continuations_with_no_heading_are_matched_by_their_text():
    articles = [
        article(1, 1, ROAD, "(पान २ वर)", ROAD_TEXT),
        article(1, 2, SCHOOL, "(पान २ वर)", SCHOOL_TEXT),
        article(2, 1, None, "(पान १ वरून)", "छात्रों ने किताबें पढ़ीं"),
        article(2, 2, None, "(पान १ वरून)", "पुलिया पर डामर बाकी है"),
    ]
    assert links(articles) == {"p1a1": "p2a2", "p1a2": "p2a1"}


def test_another_story_on_the_named_page_is_not_taken_for_the_rest():
    start, other = join_jumps(
        [article(1, 1, ROAD, "शेष पेज 2 पर", ROAD_TEXT), article(2, 1, SCHOOL, None, ROAD_TEXT)]
    )
    assert (start.continues_elsewhere, start.continued_in, other.continued_from) == (
        True,
        None,
        None,
    )


def test_a_pointer_back_or_to_a_related_story_does_not_mean_that_text_is_missing():
    articles = [article(1, 1, ROAD, "पेज 1 का शेष"), article(1, 2, SCHOOL, "पेज 6 भी देखें")]
    assert [a.continues_elsewhere for a in join_jumps(articles)] == [False, False]


@pytest.mark.parametrize("jump", ["• पेज ३", "P पेज 3", "-पेज 3", "पान ३", "P 3"])
def test_a_bare_page_number_that_was_split_off_a_story_is_its_pointer(jump):
    assert links([article(1, 1, ROAD, jump), article(3, 1, "नई सड़क")]) == {"p1a1": "p3a1"}


def test_a_story_runs_over_three_pages():
    articles = [
        article(1, 1, ROAD, "शेष पेज 2 पर"),
        article(2, 1, "नगर निगम...", "पेज 1 का शेष\nशेष अंतिम पेज पर"),
        article(4, 1, "नगर निगम...", "पेज 2 का शेष"),
    ]
    assert links(articles) == {"p1a1": "p2a1", "p2a1": "p4a1"}


def test_each_issue_of_a_bound_volume_is_joined_within_itself():
    articles, pages = [], []
    for front in range(1, 200, 2):
        articles += [article(front, 1, ROAD, "शेष पेज 2 पर"), article(front + 1, 1, "नगर निगम...")]
        pages += [page(front), page(front + 1, "2")]
    assert links(articles, pages) == {f"p{n}a1": f"p{n + 1}a1" for n in range(1, 200, 2)}


def test_pages_of_different_days_are_not_joined():
    articles = [article(1, 1, ROAD, "शेष पेज 2 पर"), article(2, 1, "नगर निगम...", "पेज 1 का शेष")]
    assert links(articles, [page(1, date="2024-03-01"), page(2, date="2024-03-02")]) == {}


def test_pages_from_several_files_are_joined_in_any_order():
    rest = page(1, "5"), [article(1, 2, "नगर निगम...", "पेज 1 का शेष")]
    front = page(1), [article(1, 1, ROAD, "शेष पेज 5 पर")]
    assert (
        find_continuations([rest, front]) == find_continuations([front, rest]) == {"p1a1": "p1a2"}
    )
    assert find_continuations([front, rest], known=[("elsewhere", "p1a2")]) == {}


JUMPS = st.sampled_from([f"पेज {m} का शेष\nशेष पेज {n} पर" for m in (1, 2, 3) for n in (1, 2, 3)])


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.tuples(st.integers(1, 3), JUMPS), max_size=6))
def test_every_article_is_in_exactly_one_story(parts):
    joined = join_jumps([article(p, n, ROAD, jump) for n, (p, jump) in enumerate(parts)])
    by_id, reached = {a.id: a for a in joined}, []
    for part in (a for a in joined if not a.continued_from):
        while part:
            reached.append(part.id)
            part = by_id.get(part.continued_in)
    assert sorted(reached) == sorted(by_id)
