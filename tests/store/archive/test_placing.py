"""Files join issues, and stories join across an issue's files."""

import io
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations

import pytest
from PIL import Image
from sqlalchemy import select

from store import deletion
from store.archive import papers, placing
from store.catalogue import documents, issues
from store.catalogue.details import Details
from store.catalogue.documents import Filters
from store.job_queue import job_control
from store.readings import whole_stories
from store.submissions import accepting
from store.tables import Audience, Issue, Paper, StoredDocument
from tests.support.archive import jumping_pages, page, story
from tests.support.pages import saved

PAPER, DAY, NEXT_DAY = "नदीपुर समाचार", "1998-05-12", "1998-05-13"
embedded = pytest.mark.parametrize("settings", ["sqlite"], indirect=True)


def plain(number=1, **printed):
    return page(number, story("a", 0, "मेला", "मेला लगा।"), **printed)


def paper_named(session, name):
    return session.scalars(select(Paper).filter_by(name=name)).one()


def issue_ids(archive):
    with archive.database.read() as session:
        return session.scalars(select(Issue.id)).all()


def test_files_that_were_given_their_details_are_one_issue_in_printed_order(archive):
    for number in (10, 1, 2):
        archive.add(plain(label="7", date="2001-01-01"), title=PAPER, date=DAY, first_page=number)
    assert archive.issues() == [(PAPER, DAY, "", ["1", "2", "10"])]


@embedded
@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_masthead_and_file_names_join_files_in_any_order(archive, order):
    printed = [{"title": PAPER, "date": DAY, "edition": "नदीपुर"}, {}, {"title": PAPER}]
    for n in order:
        archive.add(plain(**printed[n]), name=f"ns_{DAY}_p{n + 1}.tif")
    assert archive.issues() == [(PAPER, DAY, "नदीपुर", ["1", "2", "3"])]
    assert len(issue_ids(archive)) == 1


MORNING, EVENING = "नदीपुर, प्रातः संस्करण", "नदीपुर, सांध्य संस्करण"


def test_an_inner_page_that_prints_only_the_town_joins_its_front_pages_edition(archive):
    for edition, label in (("नदीपुर", "2"), (MORNING, "1"), ("नदीपुर", "3")):
        archive.add(plain(title=PAPER, date=DAY, edition=edition, label=label))
    assert archive.issues() == [(PAPER, DAY, MORNING, ["1", "2", "3"])]


@embedded
@pytest.mark.parametrize("first", [MORNING, "नदीपुर"])
def test_a_towns_morning_and_evening_editions_are_two_issues(archive, first):
    for edition in (first, EVENING):
        archive.add(plain(title=PAPER, date=DAY, edition=edition, label="1"))
    assert archive.issues() == [(PAPER, DAY, first, ["1"]), (PAPER, DAY, EVENING, ["1"])]


def test_a_file_of_two_issues_dates_each_by_itself(archive):
    printed = [(DAY, None), (None, None), (NEXT_DAY, None), (NEXT_DAY, "2")]
    document = archive.add(
        *(plain(n, title=PAPER, date=d, label=label) for n, (d, label) in enumerate(printed, 1))
    )
    both = [(PAPER, DAY, "", ["1", "2"]), (PAPER, NEXT_DAY, "", ["1", "2"])]
    assert archive.issues() == both
    with archive.database.read() as session:
        later = Filters(title=PAPER, date_from=NEXT_DAY)
        assert documents.listing(session, archive.users["one"], later, 1, 9)[1] == 1
    archive.describe(document, date="1998-05")
    assert archive.issues() == both
    archive.describe(document, date=DAY)
    assert [date for _, date, _, _ in archive.issues()] == [DAY]


def test_editions_partial_dates_and_undated_files_stay_apart(archive):
    for details in ({"edition": "नदीपुर"}, {"edition": "पहाड़"}, {"date": "1998-05"}):
        archive.add(plain(), **{"title": PAPER, "date": DAY} | details)
    for _ in range(2):
        archive.add(plain(), title=PAPER)
    assert [issue[1:3] for issue in archive.issues()] == [
        ("", ""),
        ("", ""),
        ("1998-05", ""),
        (DAY, "नदीपुर"),
        (DAY, "पहाड़"),
    ]


def test_a_link_to_an_issue_follows_its_pages_and_nothing_outlasts_their_deletion(archive):
    document = archive.add(plain(), title="नदीपूर", date=DAY)
    [first] = issue_ids(archive)
    archive.describe(document, title=PAPER)
    archive.describe(document, date=NEXT_DAY)
    with archive.database.read() as session:
        assert issues.get(session, first, archive.users["one"]).date == NEXT_DAY
    deletion.delete_document(archive.database, document.id, archive.users["one"])
    with archive.database.read() as session:
        assert session.scalars(select(Paper)).all() == issue_ids(archive) == []


def test_another_users_pages_are_not_shown_and_their_details_not_copied(archive):
    archive.add(plain(), name=f"x_{DAY}_p1.tif", title="गुप्त", edition="गुप्त", user="two")
    archive.add(plain(), name=f"x_{DAY}_p2.tif")
    for user, number in (("one", 1), ("two", 2)):
        archive.add(plain(), title=PAPER, date=NEXT_DAY, first_page=number, user=user)
    assert archive.issues() == [("", DAY, "", ["2"]), (PAPER, NEXT_DAY, "", ["1"])]
    assert archive.issues("admin")[-1] == (PAPER, NEXT_DAY, "", ["1", "2"])


def test_spellings_are_merged_for_later_uploads_too_and_can_be_separated(archive):
    other = "Nadipur Samachar"
    for title, date, number in ((PAPER, DAY, 1), (other, DAY, 2), (other, NEXT_DAY, 1)):
        archive.add(plain(), title=title, date=date, first_page=number)
    ids, user = issue_ids(archive), archive.users["one"]
    with archive.database.write() as session:
        before = [issues.get(session, one, user) for one in ids]
        before = [(issue.paper_id, issue.date) for issue in before]
        papers.merge(session, *(paper_named(session, name) for name in (other, PAPER)))
    archive.add(plain(), title=other, date=NEXT_DAY, first_page=2)
    assert archive.issues() == [(PAPER, DAY, "", ["1", "2"]), (PAPER, NEXT_DAY, "", ["1", "2"])]
    with archive.database.write() as session:
        assert {issues.get(session, one, user).paper.name for one in ids} == {PAPER}
        assert issues.listing(session, user, other, "1998-05", 1, 9)[1] == 2
        assert documents.labels_in_use(session, user)["title"] == [PAPER]
        papers.separate(session, paper_named(session, PAPER), other)
    assert [issue[:2] for issue in archive.issues()] == [
        (other, DAY),
        (other, NEXT_DAY),
        (PAPER, DAY),
    ]
    with archive.database.read() as session:
        after = [issues.get(session, one, user) for one in ids]
        assert [(issue.paper_id, issue.date) for issue in after] == before


def test_files_that_finish_at_once_make_one_issue(archive):
    def add(number):
        archive.add(plain(), title=PAPER, date=DAY, first_page=number)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(add, range(1, 7)))
    assert archive.issues() == [(PAPER, DAY, "", list("123456"))]


def test_a_story_jumps_between_files_for_those_who_see_both(archive):
    front, third = jumping_pages()
    rest = archive.add(third, title=PAPER, date=DAY, first_page=3)
    start = archive.add(front, title=PAPER, date=DAY, first_page=1, collection="खुला")
    archive.open("खुला", Audience.USERS)
    assert page_labels(archive, start) == page_labels(archive, rest) == ["1", "3"]
    assert page_labels(archive, start, "two") == ["1"]
    archive.describe(rest, date=NEXT_DAY)
    assert page_labels(archive, start) == ["1"]


@embedded
def test_a_given_month_leaves_each_file_the_day_that_it_prints_or_is_named_by(archive):
    archive.add(plain(date=DAY), title=PAPER, date="1998-05")
    archive.add(plain(), name=f"x_{NEXT_DAY}.pdf", title=PAPER, date="1998")
    archive.add(plain(date="2001-01-01"), title=PAPER, date="1998-05")
    assert [issue[1] for issue in archive.issues()] == ["1998-05", DAY, NEXT_DAY]


@embedded
def test_clearing_a_paper_and_a_date_brings_back_the_mastheads(archive):
    document = archive.add(plain(title=PAPER, date=DAY), title="गलत", date="2001-01-01")
    archive.describe(document, title="", date="")
    assert [issue[:2] for issue in archive.issues()] == [(PAPER, DAY)]


def test_unnamed_files_of_one_day_are_one_issue_only_if_their_names_say_so(archive):
    for name in (f"a_{DAY}_p1.tif", f"b_{DAY}_p3.tif", f"a_{DAY}_p2.tif"):
        archive.add(plain(), name=name)
    archive.add(plain(), name=f"a_{DAY}_p4.tif", user="two")
    for number in (5, 6):
        archive.add(plain(), date=DAY, first_page=number)
    labels = sorted(issue[3] for issue in archive.issues("admin"))
    assert labels == [["1", "2"], ["3"], ["4"], ["5"], ["6"]]


@embedded
def test_inner_pages_take_the_edition_of_the_front_page_that_is_named_like_them(archive):
    for edition in ("agra", "delhi"):
        archive.add(plain(title=PAPER, edition=edition), name=f"j_{edition}_{DAY}_p1.tif")
        archive.add(plain(), name=f"j_{edition}_{DAY}_p2.tif")
    assert archive.issues() == [(PAPER, DAY, edition, ["1", "2"]) for edition in ("agra", "delhi")]


def test_a_private_pages_details_are_not_copied_to_an_open_one(archive):
    archive.add(plain(), name=f"x_{DAY}_p1.tif", title="गुप्त", edition="गुप्त", collection="क")
    inner = archive.add(plain(), name=f"x_{DAY}_p2.tif", collection="ख")
    archive.open("ख", Audience.USERS)
    assert archive.issues("two") == [("", DAY, "", ["2"])]
    archive.open("क", Audience.USERS)
    assert archive.issues("two") == [("गुप्त", DAY, "गुप्त", ["1", "2"])]
    archive.open("क", Audience.PRIVATE)
    assert archive.issues("two") == [("", DAY, "", ["2"])]
    archive.describe(inner, collection="")
    assert archive.issues("two") == []
    assert archive.issues() == [("गुप्त", DAY, "गुप्त", ["1", "2"])]


@embedded
def test_a_misread_name_takes_a_known_spelling_but_not_a_private_files_in_an_open_one(archive):
    archive.add(plain(), user="admin", collection="खुला")
    archive.open("खुला", Audience.PUBLIC)
    archive.add(plain(), user="admin", title=PAPER)
    misread = plain(title="नदीपुर समाधार")
    titles = [archive.add(misread, user="admin", collection=one).title for one in (None, "खुला")]
    assert titles == [PAPER, "नदीपुर समाधार"]


@embedded
def test_a_jump_inside_a_file_follows_a_first_page_that_is_named_or_given_later(archive):
    start = story("s", 0, "नहर की मरम्मत अगले महीने से", "विभाग ने नहर की", pointer="शेष पृष्ठ 6 पर")
    both = page(1, start), page(2, story("r", 0, "नहर की मरम्मत", "मरम्मत का ठेका दे दिया है।"))
    named, later = archive.add(*both, name="x_p5.pdf"), archive.add(*both)
    assert [archive.articles(one)["p1a1"].continued_in for one in (named, later)] == ["p2a1", None]
    archive.describe(later, first_page="5")
    assert archive.articles(later)["p1a1"].continued_in == "p2a1"


@embedded
def test_a_merge_outlasts_the_papers_issues_and_keeps_its_links(archive):
    both = [archive.add(plain(), title=title, date=DAY) for title in ("NS", PAPER)]
    user = archive.users["one"]
    with archive.database.write() as session:
        spelling, paper = (paper_named(session, name) for name in ("NS", PAPER))
        old_id = spelling.id
        assert papers.merge(session, spelling, paper) == {both[0].id}
        assert papers.get(session, old_id, user).name == PAPER
    for document in both:
        deletion.delete_document(archive.database, document.id, user)
    archive.add(plain(), title="NS", date=DAY)
    assert [issue[0] for issue in archive.issues()] == [PAPER]


def test_filters_and_menus_cover_files_that_are_unread_and_no_strangers(archive):
    user, details = archive.users["one"], Details("आज", DAY, "ख")
    upload = accepting.Upload(io.BytesIO(saved(Image.new("L", (9, 9)))), "a.png", details)
    unread = accepting.accept(archive.database, user, upload)
    read = archive.add(plain(), title="आज", date=NEXT_DAY, collection="क")
    archive.add(plain(), title="आज", date=DAY, collection="कक", user="two")
    with archive.database.read() as session:
        for filters, expected in (
            (Filters(title="आज"), {unread.id, read.id}),
            (Filters(date_to=DAY), {unread.id}),
            (Filters(title="आज", date_from=NEXT_DAY), {read.id}),
        ):
            assert {d.id for d in documents.listing(session, user, filters, 1, 9)[0]} == expected
        assert documents.labels_in_use(session, user) == {"title": ["आज"], "collection": ["क", "ख"]}


@embedded
def test_a_merged_storys_link_does_not_pass_to_a_neighbour_that_grazes_it(archive):
    first = story("a", 0, "मेला", *["मेला लगा।"] * 6)
    second = story("b", 400, "भीड़", "भीड़ आई।", "बहुत आई।")
    neighbour = story("c", second[1].box.bottom - 1, "चोरी", "चोर पकड़ा गया।")
    document = archive.add(page(1, first, second))
    link, found = archive.permanent_ids(document)["p1a2"], []
    for reading in (
        page(1, first + second, neighbour),
        page(1, first, neighbour, loose=second),
        page(1, first, second),
    ):
        archive.read(document, reading)
        with archive.database.read() as session:
            row = whole_stories.find(session, link, archive.users["one"]).row
        found.append((row.key, row.permanent_id == link))
    assert found == [("p1a1", False), ("p1x", False), ("p1a2", True)]


def test_a_page_is_cited_as_it_was_read_again_though_the_rest_was_cancelled(archive):
    document = archive.add(plain(1, title=PAPER, date=DAY), plain(2))
    with archive.database.write() as session:
        job_control.retry(session, session.get_one(StoredDocument, document.id), every_page=True)
    archive.save(document, plain(1, title=PAPER, date=NEXT_DAY))
    assert not placing.place_one(archive.database)
    with archive.database.write() as session:
        job_control.cancel(session, session.get_one(StoredDocument, document.id))
    assert placing.place_one(archive.database)
    assert archive.issues() == [(PAPER, NEXT_DAY, "", ["1", "2"])]


def page_labels(archive, document, user="one"):
    """Return the numbers of the pages that a user sees the document's first story run over."""
    with archive.database.read() as session:
        viewer = archive.users[user]
        named = whole_stories.find(session, archive.permanent_ids(document)["p1a1"], viewer)
        return whole_stories.page_labels(whole_stories.parts_of(session, [named.row], viewer)[0])


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_jump_is_joined_once_a_misfiled_page_of_the_same_number_has_gone(archive, is_deleted):
    issue = {"title": PAPER, "date": DAY}
    rest = story("r", 0, "नहर की मरम्मत", "मरम्मत का ठेका दे दिया है।")
    misfiled = archive.add(plain(), name="a.tif", first_page=3, **issue)
    archive.add(page(1, rest), name="b.tif", first_page=3, **issue)
    start = archive.add(jumping_pages()[0], first_page=1, **issue)
    assert page_labels(archive, start) == ["1"]
    if is_deleted:
        deletion.delete_document(archive.database, misfiled.id, archive.users["one"])
    else:
        archive.describe(misfiled, date=NEXT_DAY)
    assert page_labels(archive, start) == ["1", "3"]


def test_opened_pages_are_joined_though_a_private_copy_had_the_link(archive):
    (front, third), issue = jumping_pages(), {"title": PAPER, "date": DAY}
    archive.add(third, name="a.tif", first_page=3, **issue)
    archive.add(third, name="b.tif", first_page=3, collection="खुला", **issue)
    start = archive.add(front, first_page=1, collection="खुला", **issue)
    archive.open("खुला", Audience.USERS)
    assert page_labels(archive, start, "two") == ["1", "3"]
