"""The labelled stories, and the folds in which whole papers and sources are held out."""

import json
import lzma
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import PurePath

import click

from core.summarize.story import Story, parse_story
from training.paths import ROOT, data_set
from training.summaries.sources import read_stories

LABELS = ROOT / "training" / "labels" / "summaries" / "stories.jsonl"
NEWSPAPERS = "hi-newspapers-train"
BANGLA = ("bn-bnlpc-train", "bn-mahadi-train")
# These pages hold lines that test recognition, so their stories only ever judge a model.
NEVER_TRAINED = "dailies"
# Each fold is whole sources. The last also takes every source that is not named here.
FOLDS = (
    ("hi-prayag", "bn-bnlpc"),
    ("hi-disasternews", "mr-loksatta", "gu-ntrex", "bn-mahadi"),
    ("hi-prakhar", "hi-covidnews", "hi-editorials", "en-bbc"),
    (NEVER_TRAINED,),
)


@dataclass(frozen=True, eq=False)
class Record:
    """A story with its reference summaries. The lists have an entry for each labelling."""

    # The paper or corpus, such as "hi-prayag" or "en-bbc".
    source: str
    language: str
    title: str | None
    text: str
    references: list[str]
    kind: str = "extractive"
    # The most important sentence, and the index terms, in the sets that have them.
    best: list[str] = field(default_factory=list)
    phrases: list[list[str]] = field(default_factory=list)

    @cached_property
    def story(self) -> Story:
        return parse_story(self.text, self.title, self.language)

    @cached_property
    def untitled(self) -> Story:
        """The story as it is when its headline was not found."""
        return parse_story(self.text, None, self.language)

    @property
    def is_by_people(self) -> bool:
        return f"{self.source}-train" in BANGLA

    @property
    def fold(self) -> int:
        return next((n for n, own in enumerate(FOLDS) if self.source in own), len(FOLDS) - 1)


def _source_of(name: str) -> str:
    """Return the paper or corpus of a name such as "hi-prayag-darpan-1". Clippings count as one."""
    return "hi-clippings" if name.startswith("clip") else "-".join(name.split("-")[:2])


@cache
def read_records(name: str) -> list[Record]:
    """Return the stories of a set in the data folder's `summaries`."""
    with lzma.open(data_set(f"summaries/{name}.jsonl.xz"), "rt", encoding="utf-8") as lines:
        return [
            Record(
                _source_of(row["id"] if name == NEWSPAPERS else name),
                name[:2],
                row.get("title") or None,
                row["text"],
                row["summaries"],
                row["kind"],
                row.get("best", []),
                row.get("phrases", []),
            )
            for row in map(json.loads, lines)
        ]


def labelled_record(row: dict) -> Record:
    """Return the story that a line of the labels file refers to, with the labelled text."""
    story, path = read_stories(row["file"])[row["story"]], PurePath(row["file"])
    if story.checksum != row["checksum"]:
        raise click.ClickException(
            f"Story {row['story']} of {path} is not the one that was labelled."
        )
    source, labellings = _source_of(path.name.partition(".")[0]), row["labellings"]

    def texts(spans: list[list[int]]) -> list[str]:
        return [" ".join(story.whole[start:end].split()) for start, end in spans]

    return Record(
        NEVER_TRAINED if path.parent.name == NEVER_TRAINED else source,
        source[:2],
        story.headline if row["has_headline"] else None,
        story.text,
        [" ".join(texts(sorted(own["keep"]))) for own in labellings],
        best=[texts(own["keep"])[0] for own in labellings],
        phrases=[texts(own["terms"]) for own in labellings],
    )


@cache
def _own_records() -> list[Record]:
    rows = LABELS.read_text(encoding="utf-8").splitlines()
    return [labelled_record(row) for row in map(json.loads, rows)]


def unlabelled_records() -> list[Record]:
    """Return the stories that are kept from all training, for their summaries to be read."""
    return [record for record in _own_records() if not record.references]


def all_records() -> list[Record]:
    """Return every labelled story that is in no test set."""
    sets = [record for name in (NEWSPAPERS, *BANGLA) for record in read_records(name)]
    return [*sets, *(record for record in _own_records() if record.references)]


def training_records(held_out: int | None = None) -> list[Record]:
    """Return the stories that a model may learn from, without those of one fold."""
    return [r for r in all_records() if r.source != NEVER_TRAINED and r.fold != held_out]
