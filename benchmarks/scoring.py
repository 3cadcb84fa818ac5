"""Scores a folder of results against a labelled set, in the same way for Akhbar and its peers."""

import json
import zipfile
from pathlib import Path

from core.document import Article
from core.evaluation.scores import Scores
from core.evaluation.text import score_text
from core.evaluation.transcripts import load_transcript, score_transcript


def true_texts(labels: Path) -> dict[str, str]:
    """Return each image's text by its stem, from labels.tsv in a zip or folder, or from NAME.txt."""
    table = zipfile.Path(labels, "labels.tsv") if labels.is_file() else labels / "labels.tsv"
    if not table.exists():
        return {path.stem: path.read_text("utf-8") for path in sorted(labels.glob("*.txt"))}
    texts = {}
    for row in table.read_text("utf-8").splitlines():
        name, text, *_ = row.split("\t")
        texts[Path(name).stem] = text.replace("\\n", "\n")
    return texts


def score_folder(labels: Path, results: Path) -> dict[str, float]:
    """Return the percentages for Akhbar's NAME.json or a peer's NAME.txt in `results`.

    `labels` holds transcripts (NAME.json) or what `true_texts` reads. A missing result is empty.
    """
    scores = Scores()
    for path in sorted(labels.glob("*.json")):
        transcript = load_transcript(path)
        scores += score_transcript(transcript, *_result(results, path.stem, transcript.page))
    if not scores.fractions:
        for name, truth in true_texts(labels).items():
            text, _ = _result(results, name, 1)
            scores += score_text(truth, text)
    return scores.percentages()


def _result(folder: Path, name: str, page: int) -> tuple[str, list[Article] | None]:
    """Return a page's text and its articles, which are None for an engine that gives only text."""
    if (path := folder / f"{name}.json").exists():
        result = json.loads(path.read_bytes())
        articles = [
            Article(article["id"], page, (), article["headline"], article["text"])
            for article in result["articles"]
            if article["page"] == page
        ]
        return result["pages"][page - 1]["text"], articles
    path = folder / f"{name}.txt"
    text = path.read_text("utf-8") if path.exists() else ""
    return text, None if text else []
