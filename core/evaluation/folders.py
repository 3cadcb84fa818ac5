"""A folder of scans with their labels beside them, as `akhbar evaluate` takes it."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import msgspec

from core.document import Document, Page
from core.errors import AkhbarError, UnreadableFileError
from core.evaluation.layout import score_layout
from core.evaluation.scores import Scores
from core.evaluation.text import score_text
from core.evaluation.transcripts import Transcript, score_transcript
from core.evaluation.verified import score_verified_lines
from core.files import text_files
from core.labels.page import LabelledPage

# In order of preference, where a scan has both.
LABEL_SUFFIXES = (".json", ".txt")
_OTHER_SIDE_FILES = (".xml", ".csv", ".tsv", ".md", ".hocr")

Truth = LabelledPage | Transcript | str


@dataclass(frozen=True)
class Sample:
    """A scan, with its labelled layout, its typed stories or its whole text."""

    scan: Path
    truth: Truth

    def score(self, document: Document | None) -> tuple[Scores, list[str]]:
        """Return a reading's scores and a line for each story that it missed. None scores as blank."""
        document = document or Document([Page(1, 1, 1)], ())
        if isinstance(self.truth, str):
            return score_text(self.truth, document.text), []
        if isinstance(self.truth, Transcript):
            number = self.truth.page
            text = document.pages[number - 1].text if number <= len(document.pages) else ""
            articles = [article for article in document.articles if article.page == number]
            return score_transcript(self.truth, text, articles), []
        layout = score_layout(self.truth, document)
        misses = [
            f"{story.verdict}: {story.headline or '(no headline)'}"
            for story in layout.stories
            if story.verdict != "whole"
        ]
        return layout.scores + score_verified_lines(self.truth, document.pages[0]), misses


def find_samples(folder: Path) -> tuple[list[Sample], list[str]]:
    """Return the labelled scans at any depth, and a message for each label that cannot be used."""
    by_stem: defaultdict[Path, list[Path]] = defaultdict(list)
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not path.name.startswith("."):
            by_stem[path.with_suffix("")].append(path)
    samples, problems = [], []
    for paths in by_stem.values():
        labels = [p for suffix in LABEL_SUFFIXES for p in paths if p.suffix.lower() == suffix]
        scans = [p for p in paths if p not in labels and p.suffix.lower() not in _OTHER_SIDE_FILES]
        if labels and len(scans) == 1:
            try:
                samples.append(Sample(scans[0], _load_truth(labels[0])))
            except AkhbarError as error:
                problems.append(f"{labels[0]}: {error}")
        elif labels and (scans or labels[0].suffix.lower() == ".json"):
            problems.append(
                f"{labels[0]}: It needs one scan of the same name, and has {len(scans)}."
            )
    return samples, problems


def _load_truth(path: Path) -> Truth:
    text = text_files.decode(path.read_bytes())
    if path.suffix.lower() == ".txt":
        return text
    try:
        data = msgspec.json.decode(text, type=dict)
        if "pages" in data:
            raise UnreadableFileError("This is one of Akhbar's results, not a page's labels.")
        if "articles" in data:
            return msgspec.convert(data, Transcript)
        labels = msgspec.convert(data, LabelledPage)
    except msgspec.MsgspecError as error:
        raise UnreadableFileError(
            "This is not a labelled page: %(reason)s", reason=error
        ) from error
    if any(not line.points for item in labels.items for part in item.parts for line in part.lines):
        raise UnreadableFileError("This is not a labelled page: a line has no points.")
    return labels
