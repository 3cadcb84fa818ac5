from core.document import Article
from core.evaluation.transcripts import as_transcript, score_transcript


def test_a_brief_is_whole_in_an_article_with_no_headline():
    text = "नदी का पानी बढ़ा।"
    transcript = as_transcript({"articles": [{"headline": None, "body": text}]})
    figures = score_transcript(transcript, text, [Article("a", 1, (), None, text)]).percentages()
    assert (figures["articles"], "headlines" in figures) == (100, False)
