import datetime
import io
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, reject, settings
from hypothesis import strategies as st
from sqlalchemy import update

from core.document import Choice, Item, ItemKind
from core.errors import AkhbarError
from core.review.corrections import SetLine
from core.search.matching import KeyedText, is_match
from core.search.query import parse_query
from store import deletion
from store.catalogue.details import Details
from store.catalogue.documents import Filters
from store.searching import search
from store.searching.search import Search
from store.searching.search_lookup import Scope
from store.searching.search_suggestions import suggestions
from store.submissions import accepting
from store.tables import StoredDocument, StoredPage
from tests.support import pages
from tests.support.archive import page, story
from tests.support.layouts import block


def page_of(*texts, language=None):
    """Return a page with a story for each text, or each headline and text."""
    pairs = [("खबर", text) if isinstance(text, str) else text for text in texts]
    read = page(1, *(story(f"s{n}", 200 * n, *pair) for n, pair in enumerate(pairs)))
    return replace(read, articles=tuple(replace(a, language=language) for a in read.articles))


def texts(hits):
    return sorted(hit.article.text for hit in hits)


@pytest.fixture
def matches(archive):
    with archive.database.read() as session:

        def matches(query="", user="one", kind=None, sort="relevance", undated=False, **filters):
            session.rollback()
            asked = Search(query, Filters(**filters), kind, sort, undated)
            return search.find(session, archive.users[user], asked)

        yield matches


def assert_finds(archive, expected, *others, language=None):
    """Store all the texts, and check that each query finds just its own, with a match marked."""
    every = {text for found in expected.values() for text in found} | set(others)
    archive.add(page_of(*sorted(every), language=language))
    hits = {query: archive.find(query) for query in expected}
    assert {q: texts(found) for q, found in hits.items()} == {
        q: sorted(found) for q, found in expected.items()
    }
    assert all(hit.highlights for found in hits.values() for hit in found)


def test_a_word_is_found_in_any_spelling_and_nothing_else_is(archive):
    free, grief = ["निःशुल्क", "नि:शुल्क", "निशुल्क", "नि: शुल्क"], ["दुःख", "दुख"]
    expected = {
        "काम": ["काम"],
        "किसान": ["किसानों", "किसान।"],
        "जिला": ["ज\u093cिला", "\u095bिला"],
        "हिंदी": ["हिन्दी"],
        "1947": ["१९४७"],
        "दिल्\u200dली": ["दिल्ली"],
        **dict.fromkeys(free, free),
        **dict.fromkeys(["दुख", "दु:ख"], grief),
        **dict.fromkeys(["डाक्टर", "डॉक्टर"], ("डॉक्टर", "डाक्टरों")),
        "प्रात:": ["प्रातः"],
        "रुपए": ["रुपये"],
        "library": ["Libraries"],
        "चर्च": ["चर्च"],
        "चर्चा": ["चर्चा", "चर्चाओं"],
        **dict.fromkeys(["लड़का", "लड़कों"], ("लड़का", "लड़के", "लड़कों")),
        "हिंदू": ["हिंदुओं"],
        "किराया": ["किराए"],
        "सीबीआई": ["सीबीआइ"],
        "कॉलेज": ["काॅलेज"],
    }
    assert_finds(archive, expected, "कम", "कौम", "कमी", "कॉम")


def test_long_and_short_vowels_are_one_in_longer_words(archive):
    hospital, name = ["हॉस्पिटल", "हॉस्पीटलों"], ["सिसोदिया", "सिसौदिया"]
    expected = {
        **dict.fromkeys(["हॉस्पिटल", "हॉस्पीटल", "हॉस्पी*", "hospital"], hospital),
        **dict.fromkeys(name, name),
        **dict.fromkeys(['"बेंगलुरु में"', "बैंगलूरू"], ("बेंगलूरू में",)),
        **{
            word: [word]
            for word in ("दिन", "दीन", "पिता", "पीता", "कुल", "ओर", "और", "जितना", "जीतना")
        },
    }
    assert_finds(archive, expected, "कूल")


def test_vowels_typed_in_two_parts_and_latin_accents_match(archive):
    last, people = ["आखिरी", "अ\u093eखिरी"], ["लोगों", "ल\u093e\u0947ग\u093e\u0902\u0947"]
    october, cafe = ["ऑक्टोबर", "आ\u0945क्टोबर"], ["Café", "cafe", "cafe\u0301s"]
    expected = {word: own for own in (last, people, october, cafe) for word in own}
    assert_finds(archive, expected | {"dillī": ["दिल्ली"], "lodz": ["Łódź"]})


def test_a_phrase_finds_its_words_in_any_number_and_case(archive):
    contracts, hindus = ["सरकारी ठेका", "सरकारी ठेकों में"], ["हिंदू का मत", "हिंदुओं का मत"]
    expected = {
        **dict.fromkeys(['"सरकारी ठेका"', '"सरकारी ठेकों"', '"sarkari theka"'], contracts),
        '"हिंदू का मत"': hindus,
        '"नई चर्चा"': ["नई चर्चा"],
        'सरकारी -"सरकारी ठेका"': ["ठेकों में सरकारी"],
    }
    assert_finds(archive, expected, "नई चर्च")


def test_latin_letters_find_names_loan_words_and_initials(archive):
    expected = {
        "modi": ["मोदी"],
        **dict.fromkeys(["dilli", "Delhi"], ("दिल्ली",)),
        "jaipur": ["जयपुर"],
        "congress": ["कांग्रेस"],
        "indore": ["इंदौर"],
        "lucknow": ["लखनऊ"],
        "chaudhary": ["चौधरी"],
        "verma": ["वर्मा"],
        "hospital": ["हॉस्पिटल"],
        "kisan": ["किसानों"],
        "bjp": ["BJP", "बीजेपी", "बी.जे.पी."],
        "cm": ["सीएम"],
        "fadnavis": ["फडणवीस"],
        "g20": ["जी-20", "जी20"],
        "verma's": ["वर्मा"],
        **dict.fromkeys(["op singh", '"o.p. singh"'], ("ओपी सिंह", "ओ.पी. सिंह", "O.P. Singh")),
        '"shiksha niti"': ["नई शिक्षा नीति"],
    }
    assert_finds(archive, expected, "कम", "नीति नई शिक्षा", "आप सिंह")


def test_words_printed_joined_or_apart_match_each_other(archive):
    names = ["शिवराज सिंह चौहान", "शिवराजसिंह चौहान", "शिवराजसिंहजी"]
    house = ["लोकसभा चुनाव", "लोक सभा चुनाव"]
    expected = {
        **dict.fromkeys(["शिवराज", "शिवराजसिंह", "शिवराज सिंह", "shivraj singh"], names),
        '"शिवराज सिंह चौहान"': names[:2],
        **dict.fromkeys(["लोकसभा", "लोक सभा", '"लोकसभा चुनाव"', '"lok sabha"'], house),
        "नरेंद्रमोदी": ["नरेन्द्र मोदी"],
        "राम": ["राम"],
        "सेना": ["सेना"],
        "सुभाष": ["सुभाषचन्द्र"],
        **dict.fromkeys(["उपचुनाव", "उप चुनाव"], ("उपचुनाव", "उप-चुनाव")),
        **dict.fromkeys(["नईदिल्ली", "नई दिल्ली"], ("नईदिल्ली", "नई दिल्ली")),
        **dict.fromkeys(["मप्र", "म.प्र."], ("मप्र", "म.प्र.")),
        **dict.fromkeys(["150000", "1,50,000"], ("150000", "1,50,000")),
        "राज्य": [],
    }
    assert_finds(archive, expected, "रामपुर", "राज्यपाल", "उस से ना कहो")


def test_marathi_is_found_with_its_postpositions(archive):
    expected = {
        "मुंबई": ["मुंबईत", "मुंबईतील"],
        **dict.fromkeys(["पुणे", "pune", "पुण्यात"], ("पुण्यात", "पुणे")),
        "नागपूर": ["नागपुरात"],
        "शेतकरी": ["शेतकऱ्यांना"],
        **dict.fromkeys(['"शरद पवार"', "sharad pawar"], ("शरद पवारांनी",)),
        "सरकार": ["सरकारने", "सरकारच्या"],
        "आंदोलन": ["आंदोलने"],
        "2024": ["२०२४मध्ये"],
        "भारत": ["भारतात"],
        "काम": ["कामासाठी"],
    }
    assert_finds(archive, expected, "कमी", "भार", language="mr")


def test_or_minus_and_star_are_operators(archive):
    bridge, fair, both, university = "पुल खुला", "मेला लगा", "पुल पर मेला", "विश्वविद्यालय खुला"
    expected = {
        "पुल मेला": [both],
        "पुल OR मेला": [bridge, fair, both],
        "खुला पुल OR मेला": [bridge],
        "पुल -मेला": [bridge],
        'मेला -"पुल पर"': [fair],
        "पुल-मेला": [both],
        "पुल AND मेला": [both],
        "(पुल खुला) OR (मेला लगा)": [bridge, fair],
        "खुला ((पुल OR मेला) OR (नदी पार)": [bridge],
        "खुला -(मेला लगा OR पुल)": [university],
        '"पुल पर मेला"': [both],
        "विश्व*": [university],
        "vishv*": [university],
        '"पुल खु*"': [bridge],
        "विश्व": [],
        "पुल OR": [bridge, both],
        '("मेला लगा\0': [fair],
    }
    assert_finds(archive, expected)
    assert texts(archive.find("-पुल -मेला")) == [university]
    assert [archive.find(q) for q in ('"', "*", "AND (", "\0", "a:b NEAR/2 ^'\\", "ß")] == [[]] * 6
    with pytest.raises(AkhbarError, match="at most 64 words"):
        archive.find("पुल " * 65)
    for query in ("प*", 'मेला -"पुल प*"'):
        with pytest.raises(AkhbarError, match="two characters"):
            archive.find(query)


def test_the_index_and_the_marking_agree_on_any_query(archive):
    stored = ["लोक सभा में शिवराजसिंह", "लोकसभा BJP", "सिंह बी.जे.पी. में", "सभा"]
    archive.add(page_of(*stored))
    parts = ["लोक", "सभा", "में", "सिंह", "शिव", "bjp", "singh", " ", " ", " OR ", " -", *'"*()']

    @settings(suppress_health_check=list(HealthCheck))
    @given(st.lists(st.sampled_from(parts) | st.text(max_size=3), max_size=7).map("".join))
    def check(text):
        try:
            query = parse_query(text)
        except AkhbarError:
            reject()
        expected = [one for one in stored if is_match(query, [KeyedText("खबर"), KeyedText(one)])]
        assert texts(archive.find(text)) == ([] if query.is_noise else sorted(expected))

    check()


def test_a_headline_outranks_the_text_and_is_marked(archive, monkeypatch):
    archive.add(page_of(("नया पुल", "लोग आए और गए")), date="1990")
    archive.add(page_of(("मेला लगा", "लोग पुल से गए"), "पुल", *["और कुछ"] * 5), date="2020")
    for most in (1000, 1):
        monkeypatch.setattr(search, "MAX_SCORED", most)
        best, *others = archive.find("पुल")
        assert (best.article.headline, best.headline_highlights, len(others)) == (
            "नया पुल",
            [(4, 7)],
            2,
        )


def test_best_first_puts_a_storys_subject_before_a_mention_and_adverts_last(archive):
    filler = "और कुछ बातें भी हुईं " * 10
    about, passing = f"पुल बन गया {filler * 3} पुल चौड़ा है", f"{filler} पुल से लौटे"
    advert = Item("p1i1", 1, ItemKind.ADVERT, ("ad",), "पुल पुल पुल")
    archive.add(page(1, loose=[block("ad", "advert", 600, 0, advert.text)], items=[advert]))
    archive.add(page_of(passing, about))
    assert [hit.article.text.split()[-1] for hit in archive.find("पुल")] == ["है", "लौटे", "पुल"]


def test_headlines_are_searched_alone(archive):
    archive.add(page_of(("नया पुल बना", "मेला लगा"), ("पुल पर मेला", "भीड़"), ("मेला", "नया पुल")))

    def headlines(query):
        with archive.database.read() as session:
            found = search.find(session, archive.users["one"], Search(query, in_headline=True))
            return sorted(hit.article.headline for hit in found.hits())

    assert headlines("pul") == ["नया पुल बना", "पुल पर मेला"]
    assert headlines('"नया पुल"') == headlines("पुल -मेला") == headlines("-मेला") == ["नया पुल बना"]
    assert headlines("भीड़") == headlines("नदी") == []


def test_the_snippet_surrounds_its_highlighted_hit(archive):
    archive.add(page_of(pages.TEXTS[0]))
    [hit] = archive.find("पत्रिका")
    assert [hit.snippet[start:end] for start, end in hit.highlights] == ["पत्रिकाओं"]


def test_a_doubtful_words_alternative_is_found_last_until_it_is_corrected(archive):
    blocks = story("a", 0, "दौरा", "नरेंद्र मोटी आए")
    [line] = blocks[1].lines
    choices = Choice("मोदी", 0.3), Choice("मोची", 0.01)
    words = (
        line.words[0],
        replace(line.words[1], confidence=0.6, alternatives=choices),
        line.words[2],
    )
    blocks[1] = replace(blocks[1], lines=(replace(line, words=words),))
    document = archive.add(page(1, blocks), date="2020")
    archive.add(page_of("कल शाम नगर में नरेंद्र मोदी की सभा हुई"), date="1990")
    for query in ("मोदी", '"narendra modi"'):
        _, doubtful = archive.find(query)
        assert doubtful.snippet[slice(*doubtful.highlights[-1])] == "मोटी"
    assert (len(archive.find("मोची")), len(archive.find("नरेंद्र -मोदी"))) == (0, 1)
    archive.correct(document, 1, SetLine(line.id, "नरेंद्र मोती आए"))
    assert len(archive.find("मोदी")) == 1


START = story("a", 0, "नहर का काम शुरू", "नहर की खुदाई सोमवार को शुरू हुई और", pointer="शेष पेज 2 पर")
REST = story("b", 0, "नहर का काम", "पेज 1 का शेष", "ठेकेदार ने मजदूर बुलाए।")


def test_a_continued_story_is_one_hit_while_its_parts_are_linked(archive):
    document = archive.add(page(1, START), page(2, REST))
    for query, where in (("खुदाई ठेकेदार", 1), ("नहर", 1), ("ठेकेदार", 2)):
        [hit] = archive.find(query)
        assert (hit.article.page, hit.matched_row.page) == (1, where)
    archive.read(document, page(2, story("c", 0, "मेला", "झूले लगे।")))
    assert (len(archive.find("खुदाई")), len(archive.find("ठेकेदार"))) == (1, 0)


def test_a_story_across_files_is_one_hit_while_the_same_people_see_both(archive):
    issue = {"title": "सवेरा", "date": "2024-03-12"}
    archive.add(page(1, START), first_page=1, **issue)
    rest = archive.add(page(1, REST), first_page=2, **issue)

    def counts_after_move_to(collection):
        archive.describe(rest, collection=collection)
        return [len(archive.find(query)) for query in ("खुदाई ठेकेदार", "नहर")]

    assert [len(archive.find(query)) for query in ("खुदाई ठेकेदार", "नहर")] == [1, 1]
    assert (counts_after_move_to("अलग"), counts_after_move_to(None)) == ([0, 2], [1, 1])
    deletion.delete_document(archive.database, rest.id, archive.users["one"])
    assert [len(archive.find(query)) for query in ("ठेकेदार", "खुदाई")] == [0, 1]


def test_filters_and_ownership_narrow_the_hits_and_every_count(archive, matches):
    advert = Item("p1i1", 1, ItemKind.ADVERT, ("ad",), "पुल बिकाऊ")
    loose = [block("ad", "advert", 600, 0, "पुल बिकाऊ")]
    archive.add(page_of("पुल एक"), title="सवेरा", date="2020-01-05", collection="क")
    archive.add(page(1, loose=loose, items=[advert]), title="संध्या", date="2021-01-05")
    archive.add(page_of("पुल बिना तारीख"), title="संध्या")
    archive.add(page_of("पुल पराया"), user="two", title="गुप्त")
    found = matches("पुल")
    assert (found.total, found.by_paper()) == (3, {"सवेरा": 1, "संध्या": 2})
    assert found.by_date() == {"2020-01-05": 1, "2021-01-05": 1, None: 1}
    assert matches("पुल", "admin").total == 4
    for query in ("पुल", ""):
        for filters in ({"title": "सवेरा"}, {"collection": "क"}, {"date_to": "2020"}):
            assert texts(matches(query, **filters).hits()) == ["पुल एक"]
        assert texts(matches(query, kind="advert").hits()) == ["पुल बिकाऊ"]
        assert texts(matches(query, undated=True).hits()) == ["पुल बिना तारीख"]
        assert [matches(query, **f).undated for f in ({}, {"date_to": "2020"})] == [0, 1]
    for sort, dates in (
        ("newest", ["2021-01-05", "2020-01-05"]),
        ("oldest", ["2020-01-05", "2021-01-05"]),
    ):
        assert [hit.placement.date for hit in matches("पुल", sort=sort).hits()] == [*dates, None]


def test_the_day_received_is_a_filter_and_dates_a_clipping_that_prints_none(archive, matches):
    archive.add(page_of("पुल पुराना"), date="1990-05-01")
    archive.add(page_of("पुल बिना तारीख"))
    with archive.database.write() as session:
        evening = datetime.datetime(2024, 12, 31, 23, 59).timestamp()
        session.execute(update(StoredDocument).values(created_at=evening))
    for day in ("2024-12-31", "2024-12", "2024"):
        assert matches("पुल", received_from=day, received_to=day).total == 2
    assert matches("पुल", received_from="0001", received_to="9999-12-31").total == 2
    assert matches(received_from="2025").total == matches(received_to="2024-12-30").total == 0
    for day in ("2024-12-31", "2024-12"):
        found = matches("पुल", date_from=day, date_to=day)
        [hit] = found.hits()
        assert (hit.placement.date, hit.received, found.undated) == (None, "2024-12-31", 0)
    for start, end in (("2024-12-30", "2024-12-30"), ("2024", "2024"), ("2000", None)):
        found = matches("पुल", date_from=start, date_to=end)
        assert (found.total, found.undated) == (0, 1)


def test_the_paper_filter_counts_what_it_cannot_judge_and_unread_files(archive, matches):
    archive.add(page_of("पुल एक"), title="सवेरा", date="2020")
    archive.add(page_of("पुल दो"))
    for user, title in (("one", None), ("one", "संध्या"), ("two", None)):
        upload = accepting.Upload(io.BytesIO(pages.SAMPLE.read_bytes()), "a.png", Details(title))
        accepting.accept(archive.database, archive.users[user], upload)
    found = matches("पुल", title="सवेरा")
    assert (found.total, found.untitled, found.unread()) == (1, 1, 1)
    assert (matches("पुल").untitled, matches("पुल").unread()) == (0, 2)


def test_every_match_is_counted_and_reached_once(archive, matches, monkeypatch):
    monkeypatch.setattr(search, "MAX_SCORED", 3)
    stored = [f"पुल {n}" for n in range(8)]
    archive.add(page_of(*stored))
    found = matches("पुल")
    assert (found.total, texts(h for n in (1, 2, 3, 4) for h in found.hits(n, 3))) == (8, stored)


def test_suggestions_find_something_that_the_viewer_may_see(archive, matches):
    archive.add(page_of("गहलोत का दौरा", "विश्वविद्यालय", "The library"))
    archive.add(page_of("गोपनीय"), user="two")

    def offered(query):
        found = matches(query)
        return [one.text for one in suggestions(found.session, archive.users["one"], found)][:1]

    assert offered("गहलोद दौरा") == ["गहलोत दौरा"]
    assert offered("libary") == ["library"]
    assert offered("विश्वविद्") == ["विश्वविद्*"]
    assert offered('"दौरा गहलोत"') == ["दौरा गहलोत"]
    assert offered("गहलोत हेलीकॉप्टर") == ["गहलोत"]
    assert offered("गोपनिय") == []
    assert offered("गहलोत -दौरा") == []


def test_a_search_counts_the_visible_pages_that_are_not_indexed_anew(archive, matches):
    archive.add(page_of("पुल"), title="सवेरा")
    archive.add(page_of("नदी"), title="संध्या")
    archive.add(page_of("पुल"), user="two")
    assert matches("पुल").unindexed() == 0
    with archive.database.write() as session:
        session.execute(update(StoredPage).values(format=0))
    assert (matches("पुल").unindexed(), matches("पुल", title="सवेरा").unindexed()) == (2, 1)


def test_the_index_is_asked_once_for_a_word_that_every_wording_has(archive, matches):
    archive.add(page_of("नदी पुल नया बना", "नदी सड़क टूट गई", "पुल नया बना"))
    found = matches("(पुल नया) OR (सड़क टूट) नदी")
    assert texts(found.hits()) == ["नदी पुल नया बना", "नदी सड़क टूट गई"]
    alone, scope = matches("नदी").lookup, Scope.TEXT
    assert found.lookup._expression(scope).count("नद") == alone._expression(scope).count("नद") > 0
