"""A folder of scans with their labels beside them, as `akhbar evaluate` takes it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from core.document import Document, Page
from core.errors import AkhbarError, NotFoundError, UnreadableFileError
from core.evaluation.layout import score_layout
from core.evaluation.scores import Scores
from core.evaluation.text import score_text
from core.evaluation.transcripts import Transcript, as_transcript, score_transcript
from core.evaluation.verified import score_verified_lines
from core.files import text_files
from core.labels.page import LabelledPage

# In order of preference, where a scan has both.
LABEL_SUFFIXES = (".json", ".txt")

Truth = LabelledPage | Transcript | str


@dataclass(frozen=True)
class Sample:
    """A scan, with its labelled layout, its typed stories or its whole text."""

    scan: Path
    truth: Truth

    @property
    def has_unchecked_layout(self) -> bool:
        """Whether nobody has checked the labelled stories, so that they may be Akhbar's own output."""
        return isinstance(self.truth, LabelledPage) and not self.truth.is_checked

    def score(self, document: Document | None) -> tuple[Scores, list[str]]:
        """Return a reading's scores, and a line for each story that it missed.

        A scan that could not be read is given as None, and is scored as a blank page.
        """
        if isinstance(self.truth, Transcript):
            return _score_transcribed_page(self.truth, document), []
        document = document or Document([Page(1, 1, 1)], ())
        if isinstance(self.truth, str):
            return score_text(self.truth, document.text), []
        verified = score_verified_lines(self.truth, document.pages[0])
        if self.has_unchecked_layout:
            return verified, []
        layout = score_layout(self.truth, document)
        misses = [
            f"{story.verdict}: {story.headline or '(no headline)'}"
            for story in layout.stories
            if story.verdict != "whole"
        ]
        return layout.scores + verified, misses


def _score_transcribed_page(transcript: Transcript, document: Document | None) -> Scores:
    if document is None:
        return score_transcript(transcript, "", [])
    number = transcript.page
    if not 1 <= number <= len(document.pages):
        raise NotFoundError("Its transcript is of page %(number)s, which it lacks.", number=number)
    articles = [article for article in document.articles if article.page == number]
    return score_transcript(transcript, document.pages[number - 1].text, articles)


def find_samples(
    folder: Path, scans: Sequence[Path], is_result: Callable[[Path], bool]
) -> tuple[list[Sample], list[str]]:
    """Return the scans that have labels, and a message for each scan or label that is left out.

    `is_result` says whether a file is Akhbar's own output, which is neither a scan nor a label.
    """
    scans_of: defaultdict[Path, list[Path]] = defaultdict(list)
    for scan in scans:
        if not is_result(scan):
            scans_of[scan.with_suffix("")].append(scan)
    labels_of = _label_files(folder, scans)
    samples, problems = [], []
    for stem in sorted({*scans_of, *labels_of}):
        named, labels = scans_of[stem], [p for p in labels_of[stem] if not is_result(p)]
        if labels and len(named) == 1:
            try:
                samples.append(Sample(named[0], _load_truth(labels[0])))
            except AkhbarError as error:
                problems.append(f"{labels[0]}: {error}")
        elif labels and (named or labels[0].suffix.lower() == ".json"):
            problems.append(
                f"{labels[0]}: It needs one scan of the same name, and has {len(named)}."
            )
        elif named and labels_of[stem]:
            problems.append(
                f"{labels_of[stem][0]}: This is Akhbar's own reading, with nothing corrected."
            )
        else:
            problems += [f"{scan}: It has no .json or .txt of the same name." for scan in named]
    return samples, problems


def _label_files(folder: Path, scans: Sequence[Path]) -> defaultdict[Path, list[Path]]:
    """Return the label files by their paths without a suffix, the preferred one first."""
    # Scans may lie behind links, which `rglob` does not follow.
    beside_scans = (path for parent in {s.parent for s in scans} for path in parent.iterdir())
    paths = sorted({*folder.rglob("*"), *beside_scans})
    labels_of: defaultdict[Path, list[Path]] = defaultdict(list)
    for suffix in LABEL_SUFFIXES:
        for path in paths:
            if path.suffix.lower() == suffix and not path.name.startswith(".") and path.is_file():
                labels_of[path.with_suffix("")].append(path)
    return labels_of


def _load_truth(path: Path) -> Truth:
    text = text_files.decode(path.read_bytes())
    if path.suffix.lower() == ".txt":
        return text
    try:
        data = msgspec.json.decode(text, type=dict)
        if "pages" in data:
            raise UnreadableFileError("This is one of Akhbar's results, not a page's labels.")
        if "articles" in data:
            return as_transcript(data)
        labels = msgspec.convert(data, LabelledPage)
    except msgspec.MsgspecError as error:
        raise UnreadableFileError(
            "This is not a labelled page: %(reason)s", reason=error
        ) from error
    if any(not line.points for item in labels.items for part in item.parts for line in part.lines):
        raise UnreadableFileError("This is not a labelled page: a line has no points.")
    return labels
