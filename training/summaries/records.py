"""The labelled articles, and the folds in which whole papers are held out."""

import json
import lzma
from dataclasses import dataclass
from functools import cache, cached_property

from core.summarize.story import Story, parse_story
from training.paths import data_set

NEWSPAPERS = "hi-newspapers-train"
BANGLA = ("bn-bnlpc-train", "bn-mahadi-train")


@dataclass(frozen=True, eq=False)
class Record:
    """An article with its reference summaries and, in some sets, lists of key phrases."""

    id: str
    title: str | None
    text: str
    kind: str
    references: list[str]
    phrases: list[list[str]]

    @cached_property
    def story(self) -> Story:
        return parse_story(self.text, self.title)

    @property
    def paper(self) -> str:
        """The paper of a `hi-newspapers` article. All clippings count as one paper."""
        if self.id.startswith("clip"):
            return "clippings"
        # Ids are hi-PAPER-…, and Dainik Bhaskar's photographs are hi-bhaskar-photo-….
        return "bhaskar" if "bhaskar" in self.id else self.id.split("-")[1]


@cache
def read_records(name: str) -> list[Record]:
    """Return the articles of a set in the data folder's `summaries`."""
    with lzma.open(data_set(f"summaries/{name}.jsonl.xz"), "rt", encoding="utf-8") as lines:
        return [
            Record(
                row["id"],
                row.get("title") or None,
                row["text"],
                row["kind"],
                row["summaries"],
                row.get("phrases", []),
            )
            for row in map(json.loads, lines)
        ]


def paper_folds() -> list[tuple[list[Record], list[Record]]]:
    """Return, for each paper of `hi-newspapers`, the other papers' articles and its own."""
    records = read_records(NEWSPAPERS)
    return [
        ([r for r in records if r.paper != paper], [r for r in records if r.paper == paper])
        for paper in sorted({record.paper for record in records})
    ]
