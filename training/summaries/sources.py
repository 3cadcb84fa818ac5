"""The stories that summary labels refer to, rebuilt from the data sets.

Labels are character positions in these texts. A change to how a text is built breaks its labels,
which the checksum beside each label then shows.
"""

import ctypes
import json
import lzma
import unicodedata
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import pypdfium2
import pypdfium2.raw as pdfium

from training.paths import data_set
from training.recognizer.real.kruti_dev import decode_word

_END_MARKS = tuple("।.?!\"'’”)")
_MAX_HEADLINE_WORDS = 24
# Sizes and distances in an issue of Prayag Darpan, in points.
_MAX_BODY_SIZE = 13
_HEADLINE_ASIDE = 45
_HEADLINE_ABOVE = 110
# Keys that `decode_word` does not know, as keys that it does.
_RARE_KEYS = str.maketrans({"î": "~;", "å": "-", "Ó": "*", "\x02": "&"})


@dataclass(frozen=True)
class SourceStory:
    """A story's headline and text, as its data set has them."""

    headline: str | None
    text: str

    @property
    def whole(self) -> str:
        """The headline, a line break and the text, in which labels count their positions."""
        return f"{self.headline or ''}\n{self.text}"

    @property
    def checksum(self) -> int:
        return zlib.crc32(self.whole.encode())


@dataclass
class _Run:
    """Text that follows on in one size of type, and the point where it starts."""

    size: int
    x: float
    y: float
    keys: str = ""


@cache
def read_stories(file: str) -> list[SourceStory]:
    """Return the stories of a labelled page, a PDF issue or a corpus in the data folder."""
    reader = {"json": _page_stories, "pdf": _issue_stories, "xz": _corpus_stories}
    return list(reader[file.rpartition(".")[2]](file))


def _page_stories(file: str) -> Iterator[SourceStory]:
    for item in json.loads(data_set(file).read_text(encoding="utf-8"))["items"]:
        if item["kind"] == "article":
            body = [part for part in item["parts"] if part["role"] == "body"]
            lines = [line["text"] for part in body for line in part["lines"] if line["text"]]
            yield SourceStory(item["headline"], " ".join(lines))


def _corpus_stories(file: str) -> Iterator[SourceStory]:
    with lzma.open(data_set(file), "rt", encoding="utf-8") as corpus:
        articles = corpus.read().strip().split("\n\n")
    for article in articles:
        lines = article.split("\n")
        headline = lines.pop(0) if _is_heading(lines[0]) else None
        # An entry of this corpus is a day's stories, each under its headline. The first is taken.
        if "covidnews" in file:
            headings = (n for n, line in enumerate(lines) if n and _is_heading(line))
            lines = lines[: next(headings, None)]
        ends = ["\n" if _is_heading(line) else " " for line in lines]
        yield SourceStory(headline, "".join(map(str.__add__, lines, ends)).strip())


def _is_heading(line: str) -> bool:
    return not line.endswith(_END_MARKS) and len(line.split()) <= _MAX_HEADLINE_WORDS


def _issue_stories(file: str) -> Iterator[SourceStory]:
    """Yield each run of body type in a Kruti Dev text layer, under the heading above its start."""
    for page in pypdfium2.PdfDocument(data_set(file)):
        runs = _runs(page.get_textpage())
        headings = [run for run in runs if run.size > _MAX_BODY_SIZE]
        for body in (run for run in runs if run.size <= _MAX_BODY_SIZE):
            above = [
                run
                for run in headings
                if abs(run.x - body.x) < _HEADLINE_ASIDE and 0 < run.y - body.y < _HEADLINE_ABOVE
            ]
            heading = max(above, key=lambda run: (run.size, -run.y), default=None)
            yield SourceStory(_decode(heading.keys) if heading else None, _decode(body.keys))


def _runs(layer: pypdfium2.PdfTextPage) -> list[_Run]:
    runs: list[_Run] = []
    last_y = 0.0
    for key, size, x, y in _keys(layer):
        if not key.isspace():
            is_other_type = not runs or size != runs[-1].size
            # "A" is the danda. Text that moves elsewhere after one is another story.
            has_ended = bool(runs) and runs[-1].keys.rstrip().endswith("A")
            if is_other_type or (has_ended and not -1 < last_y - y < 2 * size):
                runs.append(_Run(size, x, y))
            last_y = y
        if runs:
            runs[-1].keys += key
    return runs


def _keys(layer: pypdfium2.PdfTextPage) -> Iterator[tuple[str, int, float, float]]:
    """Yield each key with its size and place. Bold type is printed several times, and comes once."""
    matrix, x, y = pdfium.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    printed: set[tuple[str, int, int]] = set()
    for n in range(layer.count_chars()):
        key = chr(pdfium.FPDFText_GetUnicode(layer, n))
        pdfium.FPDFText_GetMatrix(layer, n, matrix)
        pdfium.FPDFText_GetCharOrigin(layer, n, x, y)
        column, row = round(x.value), round(y.value)
        near = {(key, column + dx, row + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)}
        if key.isspace() or not near & printed:
            printed.add((key, column, row))
            size = round(pdfium.FPDFText_GetFontSize(layer, n) * matrix.d)
            yield key, max(size, _MAX_BODY_SIZE), x.value, y.value


def _decode(keys: str) -> str:
    words = (decode_word(word) or "" for word in keys.translate(_RARE_KEYS).split())
    return unicodedata.normalize("NFC", " ".join(filter(None, words)))
