from core.document import Article, Sentence
from core.search.excerpts import focused_summary
from core.search.query import parse_query

SENTENCES = (
    Sentence("मंत्री गहलोत भी आए।", 3, False),
    Sentence("पुल खुल गया।", 1, True),
    Sentence("गहलोत ने फीता काटा।", 2, False),
)
TEXT = " ".join(sentence.text for sentence in SENTENCES)
STORY = Article("a", 1, (), "नया पुल", TEXT, ("मंच पर वर्मा",), sentences=SENTENCES)


def summary(query):
    return focused_summary([STORY], parse_query(query).terms)


def test_a_summary_gains_only_what_it_needs_to_name_the_subject():
    assert summary("पुल") == summary("") == ["पुल खुल गया।"]
    assert summary("gehlot") == ["पुल खुल गया।", "गहलोत ने फीता काटा।"]
    assert summary("वर्मा") == ["पुल खुल गया।", "मंच पर वर्मा"]
