"""Errors on every labelled print set beside Tesseract's, and how well confidence finds them.

`python -m benchmarks.accuracy [SET...]` runs some of the sets alone.
"""

import sys
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks import engines, real_pages, tesseract_peer, wear, word_confidence
from benchmarks.scoring import score_folder, true_texts
from core.document import Document
from core.evaluation.scores import Scores
from core.evaluation.text import score_text
from training.paths import data_set
from training.recognizer.real.sources import HELD_OUT_PAPERS, paper_of

_CLIPPINGS = "newspapers/clippings"
# Tesseract has a model for each language and one for the script, and either may be the better.
_HINDI, _MARATHI = ("hin", "Devanagari"), ("mar", "Devanagari")


@dataclass(frozen=True)
class PrintSet:
    """A labelled set, with the Tesseract models that could be its best.

    `worn` names one of the kinds of wear that is put on the clippings first.
    """

    labels: str
    tesseract_models: tuple[str, ...]
    worn: str | None = None
    # Whether its words count in the figure for confidence over all sets.
    is_pooled: bool = True

    @property
    def layout(self) -> str:
        return "line" if self.labels.endswith(".zip") else "page"

    def images(self) -> list[tuple[str, bytes]]:
        """Return each image's name and file content."""
        found = (
            wear.worn_clippings(self.worn) if self.worn else engines.items(data_set(self.labels))
        )
        return list(found)


SETS = {
    "hi-news-lines": PrintSet("print/hi-news-lines-test.zip", _HINDI),
    "mr-news-lines": PrintSet("print/mr-news-lines-test.zip", _MARATHI),
    "en-oldbooks": PrintSet("print/en-oldbooks-test.zip", ("eng",)),
    "clippings": PrintSet(_CLIPPINGS, _HINDI),
    **{kind: PrintSet(_CLIPPINGS, _HINDI, worn=kind) for kind in wear.KINDS},
    "bho-letterpress": PrintSet("print/bho-letterpress", _HINDI),
    "mr-type-specimens": PrintSet("print/mr-type-specimens", _MARATHI),
    "hi-words": PrintSet("print/hi-words-test.zip", _HINDI, is_pooled=False),
    "pages": PrintSet("newspapers/pages", _HINDI, is_pooled=False),
    "hi-textbook": PrintSet("print/hi-textbook", _HINDI, is_pooled=False),
    "sa-lines": PrintSet("print/sa-lines-test.zip", ("san", "Devanagari"), is_pooled=False),
    "bn-lines": PrintSet("print/bn-lines-test.zip", ("ben",), is_pooled=False),
}


def _score_akhbar(labels: Path, documents: dict[str, Document]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        for name, document in documents.items():
            engines.save(document, Path(folder) / f"{name}.json")
        return score_folder(labels, Path(folder))


def _score_texts(labels: Path, texts: Iterable[tuple[str, str]]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in texts:
            (Path(folder) / f"{name}.txt").write_text(text, "utf-8")
        return score_folder(labels, Path(folder))


def _report_held_out_papers(labels: Path, documents: dict[str, Document]) -> None:
    """Print the errors on the lines of the papers that training never saw, if the set has any."""
    truths = {n: text for n, text in true_texts(labels).items() if paper_of(n) in HELD_OUT_PAPERS}
    scores = Scores()
    for name, truth in truths.items():
        scores += score_text(truth, documents[name].pages[0].text)
    if truths:
        print(f"  {len(truths)} lines of held-out papers", scores.percentages())


def _measure(name: str, with_peer: bool) -> list[word_confidence.JudgedWord]:
    """Print one set's figures, and return its words with their confidence."""
    one = SETS[name]
    labels, images = data_set(one.labels), one.images()
    documents = {stem: engines.first_page(data, one.layout) for stem, data in images}
    flagged = sum(document.pages[0].notice is not None for document in documents.values())
    print(name, _score_akhbar(labels, documents), f"{flagged} of {len(images)} with a notice")
    _report_held_out_papers(labels, documents)
    for model in one.tesseract_models if with_peer else ():
        texts = tesseract_peer.read(images, model, is_line=one.layout == "line")
        print(f"  Tesseract -l {model}", _score_texts(labels, texts.items()))
    judged = word_confidence.judge(labels, documents) if one.is_pooled else []
    if judged:
        print(" ", word_confidence.describe(judged))
    sys.stdout.flush()
    return judged


def run(names: Sequence[str] = (*SETS, *real_pages.MEASURES), with_peer: bool = True) -> None:
    """Print the figures of the named sets."""
    with_peer = with_peer and tesseract_peer.is_installed()
    judged = []
    for name in names:
        if name in real_pages.MEASURES:
            print(name, real_pages.MEASURES[name](), flush=True)
        else:
            judged += _measure(name, with_peer)
    if judged:
        print("over the sets with such a figure,", word_confidence.describe(judged))


if __name__ == "__main__":
    run(sys.argv[1:] or (*SETS, *real_pages.MEASURES))
