"""Guards against regressions on real scans. The limits lie just under the measured figures."""

import pytest

from benchmarks.engines import first_page
from core.document import Role
from core.evaluation.layout import score_layout
from core.evaluation.scores import Scores
from core.evaluation.text import score_text
from core.evaluation.transcripts import load_transcript, score_transcript
from tests.support.needs import shared
from training.articles.folds import GUARD_PAPERS
from training.real_pages import real_pages


def read(path):
    return first_page(path.read_bytes())


def test_papers_that_were_never_trained_on_are_separated_into_their_stories():
    shared("data/newspapers")
    scores = Scores()
    for page in real_pages():
        if page.paper in GUARD_PAPERS:
            scores += score_layout(page.labels, read(page.scan)).scores
    figures = scores.percentages()
    assert figures["articles"] >= 89
    assert figures["precision"] >= 89
    assert figures["headlines"] >= 94
    assert figures["adverts_kept_out"] >= 95


def test_clippings_that_were_never_trained_on_come_out_whole():
    scores = Scores()
    for path in sorted(shared("data/newspapers/clippings").glob("*.jpg")):
        document = read(path)
        transcript = load_transcript(path.with_suffix(".json"))
        scores += score_transcript(transcript, document.pages[0].text, document.articles)
    figures = scores.percentages()
    assert figures["articles"] >= 90
    assert figures["precision"] >= 90
    assert figures["cer"] <= 0.45


def test_a_textbook_is_read_column_by_column():
    scores = Scores()
    for path in sorted(shared("data/print/hi-textbook").glob("*.jpg")):
        scores += score_text(path.with_suffix(".txt").read_text("utf-8"), read(path).pages[0].text)
    assert scores.percentages()["cer"] <= 5


@pytest.mark.parametrize("name", ["facing-page-sliver.png", "crop-marks.pdf", "table-ruled.png"])
def test_what_stands_beside_a_story_is_no_part_of_its_text(name):
    document = read(shared(f"data/cases/{name}"))
    [article] = document.articles
    assert (len(article.headline.split()), len(article.text.split())) == (5, 85)
    assert document.pages[0].date is None
    tables = [block.rows for block in document.pages[0].blocks if block.role is Role.TABLE]
    assert [[len(row) for row in rows] for rows in tables] == [[4] * 6] * name.startswith("table")
