import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from core.document import Article
from store import documents, search
from store.details import Details
from store.documents import Filters
from store.entries import Entry, save_entries
from store.tables import EntryKind, StoredDocument
from tests.support import pages

TEXTS = [
    "काम",
    "कम",
    "कौम",
    "कमी",
    "किसानों",
    "किसान।",
    "\u095bिला",
    "ज\u093cिला",
    "हिन्दी",
    "१९४७",
    "दिल्ली",
    "मोदी",
    "नई शिक्षा नीति",
    "नीति नई शिक्षा",
    "BJP",
]


@pytest.fixture
def add(database, users):
    def add(articles, user="one", **details):
        upload = documents.Upload(
            io.BytesIO(pages.saved(Image.new("L", (9, 9)))), "a.png", Details(**details)
        )
        document = documents.accept(database, users[user], upload)
        with database.write() as session:
            entries = [
                Entry(EntryKind.STORY, Article(f"a{n}", 1, (), *parts), ())
                for n, parts in enumerate(articles)
            ]
            save_entries(session, document, 1, entries, same_ids=False)
            session.get_one(StoredDocument, document.id).has_result = True

    return add


@pytest.fixture
def find(database, users):
    def find(query, user="one", **filters):
        with database.read() as session:
            return search.search(session, query, users[user], Filters(**filters))[0]

    return find


def texts(hits):
    return sorted(hit.article.text for hit in hits)


def test_queries_find_their_words_in_any_spelling_and_nothing_else(add, find):
    add([(None, text) for text in TEXTS])
    expected = {
        "काम": ["काम"],
        "किसान": ["किसानों", "किसान।"],
        "जिला": ["ज\u093cिला", "\u095bिला"],
        "हिंदी": ["हिन्दी"],
        "1947": ["१९४७"],
        "दिल्\u200dली": ["दिल्ली"],
        "modi": ["मोदी"],
        "dilli": ["दिल्ली"],
        "bjp": ["BJP"],
        "kisan": ["किसानों", "किसान।"],
        '"शिक्षा नीति"': ["नई शिक्षा नीति"],
        '"shiksha niti"': ["नई शिक्षा नीति"],
        "नीति शिक्षा": ["नई शिक्षा नीति", "नीति नई शिक्षा"],
        "काम मोदी": [],
    }
    assert {query: texts(find(query)) for query in expected} == expected


def test_operators_are_only_characters(add, find):
    add([(None, "काम")])
    assert [find(query) for query in ('"', "*", "AND (", "\0", "a:b NEAR/2 ^'\\")] == [[]] * 5
    assert texts(find('("काम*\0')) == ["काम"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(max_size=20))
def test_any_query_gets_an_answer(find, query):
    assert find(query) == []


def test_a_headline_outranks_the_text_and_captions_are_searched(add, find):
    add(
        [
            ("पुल खुला", "लोग आए और गए"),
            ("मेला लगा", "लोग पुल से गए"),
            ("दंगल", "लोग आए", ("पुल की तस्वीर",)),
            *[(None, "और कुछ")] * 5,
        ]
    )
    headlines = [hit.article.headline for hit in find("पुल")]
    assert (headlines[0], len(headlines)) == ("पुल खुला", 3)


def test_the_snippet_surrounds_its_highlighted_hit(add, find):
    add([(None, pages.TEXTS[0])])
    [hit] = find("पत्रिका")
    assert [hit.snippet[start:end] for start, end in hit.highlights] == ["पत्रिकाओं"]


def test_filters_and_ownership_narrow_the_hits(add, find):
    add([(None, "पुल एक")], title="सवेरा", date="2020-01-05", collection="क")
    add([(None, "पुल दो")], title="संध्या", date="2021-01-05")
    add([(None, "पुल तीन")], user="two")
    assert texts(find("पुल")) == ["पुल एक", "पुल दो"]
    assert len(find("पुल", "admin")) == 3
    for filters in (
        {"title": "सवेरा"},
        {"collection": "क"},
        {"date_from": "2020-01-05", "date_to": "2020-12-31"},
    ):
        assert texts(find("पुल", **filters)) == ["पुल एक"]
