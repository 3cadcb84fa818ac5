"""Files join issues, and stories join across an issue's files."""

from concurrent.futures import ThreadPoolExecutor
from itertools import permutations

import pytest
from sqlalchemy import select

from store.archive import issues, papers, placing
from store.readings import whole_stories
from store.submissions import deletion, documents
from store.submissions.documents import Filters
from store.tables import Audience, Issue, Paper
from tests.support.archive import jumping_pages, page, story

PAPER, DAY, NEXT_DAY = "नदीपुर समाचार", "1998-05-12", "1998-05-13"
embedded = pytest.mark.parametrize("settings", ["sqlite"], indirect=True)


def plain(number=1, **printed):
    return page(number, story("a", 0, "मेला", "मेला लगा।"), **printed)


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


def test_another_users_pages_neither_show_nor_lend_their_details(archive):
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
        papers.merge(session, *(placing.paper_named(session, name) for name in (other, PAPER)))
    archive.add(plain(), title=other, date=NEXT_DAY, first_page=2)
    assert archive.issues() == [(PAPER, DAY, "", ["1", "2"]), (PAPER, NEXT_DAY, "", ["1", "2"])]
    with archive.database.write() as session:
        assert {issues.get(session, one, user).paper.name for one in ids} == {PAPER}
        assert issues.listing(session, user, other, "1998-05", 1, 9)[1] == 2
        assert documents.labels_in_use(session, user)["title"] == [PAPER]
        papers.separate(session, placing.paper_named(session, PAPER), other)
    assert [issue[:2] for issue in archive.issues()] == [
        (other, DAY),
        (other, NEXT_DAY),
        (PAPER, DAY),
    ]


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

    def labels(document, user):
        with archive.database.read() as session:
            viewer = archive.users[user]
            named = whole_stories.find(session, archive.permanent_ids(document)["p1a1"], viewer)
            return [p.placement.label for p in whole_stories.parts_of(session, named.row, viewer)]

    assert labels(start, "one") == labels(rest, "one") == ["1", "3"]
    assert labels(start, "two") == ["1"]
    archive.describe(rest, date=NEXT_DAY)
    assert labels(start, "one") == ["1"]
