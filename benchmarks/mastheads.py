"""The name, date and page number that are read from the masthead or folio of real pages."""

from collections import Counter

from core.evaluation.layout import score_masthead
from core.evaluation.scores import Scores
from core.furniture.masthead import read_masthead
from core.intake import open_pages
from core.labels.page import LabelledPage
from core.options import Mode
from core.readers import reader_for
from training.paths import data_set


def run() -> None:
    reader = reader_for(Mode.of("page", None))
    scores = Scores()
    counts: Counter[str] = Counter()
    for path in sorted(data_set("newspapers/layout").glob("*.json")):
        labels = LabelledPage.load(path)
        with path.with_suffix(".webp").open("rb") as file:
            prepared = reader.preprocess(open_pages(file), 1)
        masthead = read_masthead(reader.recognize(prepared, reader.segment(prepared), 1).lines)
        scores += score_masthead(labels, masthead.title, masthead.date)
        if labels.page:
            scores.add("page_numbers", masthead.label == labels.page)
            scores.add("wrong_page_numbers", masthead.label not in (None, labels.page))
        counts["titles where none is printed"] += bool(masthead.title and not labels.title)
        counts["dates where none is printed"] += bool(masthead.date and not labels.date)
        counts["numbers where none is printed"] += bool(masthead.label and not labels.page)
    print(scores.percentages(), dict(counts))
