"""Guards against regressions on real scans. The limits lie just under the measured figures."""

import pytest

from benchmarks.engines import first_page
from core.document import Role
from core.evaluation.layout import score_layout
from core.evaluation.scores import Scores
from core.evaluation.text import score_text
from core.evaluation.transcripts import load_transcript, score_transcript
from core.labels.page import LabelledPage
from tests.support.needs import shared

# A page of each of six papers. The shipped assembler has trained on them, so they guard its code.
PAGES = (
    "hi-dainik-bhaskar-1",
    "hi-dimple-1-p1",
    "hi-jansatta-2-p2",
    "hi-prakhar-gyan-4",
    "hi-prayag-darpan-2-p1",
    "mr-agrasen-times-1-p3",
)


def read(path):
    return first_page(path.read_bytes())


def test_labelled_pages_are_separated_into_their_stories():
    folder, scores = shared("data/newspapers/layout"), Scores()
    for name in PAGES:
        labels = LabelledPage.load(folder / f"{name}.json")
        document = read(folder / f"{name}.webp")
        scores += score_layout(labels, document).scores
    figures = scores.percentages()
    assert figures["articles"] >= 93
    assert figures["precision"] >= 93
    assert figures["headlines"] >= 96
    assert figures["adverts_kept_out"] >= 97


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
