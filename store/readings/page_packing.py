"""A page's assembly and the reading under it, packed small enough to keep a million of them.

Words are most of a page, so they are stored once, with the assembly. The reading refers to them by
their places in it. A word's characters stay packed until something looks at them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import accumulate, chain, compress, islice, pairwise
from typing import Any

import numpy as np
import regex

from core.document import Article, Band, Box, Character, Line, ReadPage, Role, Word, running_text
from core.recognize.page_reading import PageReading
from store.readings.columns import Columns, from_columns, in_runs, numbers, pack, to_columns, unpack

# In a packed reading, these stand for the box and band of the assembly's line of the same id.
_SAME_BOX, _SAME_BAND = Box(-1, -1, -1, -1), Band((), -1.0)
# In a packed assembly, these stand for an article's text if that is just what its body's lines say,
# and for a word's id if that is its line's id, "w" and its place in the line.
_SAME_TEXT, _USUAL_ID = "\0", ""
# An i-matra is printed before its consonants. Stored pages depend on this rule, so it never changes.
_I_MATRA = regex.compile("((?:[क-ह]़?्)*[क-ह]़?)(ि)")


class _PageCharacters:
    """All the characters of a packed page, which are unpacked together on first use."""

    def __init__(self, words: Columns) -> None:
        self._columns, self._texts = words["characters"], words["text"]
        self._word_gaps = words["box"]["gap"]
        self.counts = numbers(self._columns["extra"]) + list(map(len, self._texts))

    @cached_property
    def unpacked(self) -> tuple[Character, ...]:
        """Every character of the page, with the text and gaps that `_shorten_characters` left out."""
        items, is_spelt = dict(self._columns["items"]), numbers(self._columns["is_spelt"])
        if not items:
            return ()
        others = iter(from_columns(items["text"], str, self.counts[is_spelt == 0].sum()))
        words = zip(_as_printed(self._texts), self.counts.tolist(), is_spelt.tolist(), strict=True)
        items["text"] = list(
            chain.from_iterable(text if spelt else islice(others, n) for text, n, spelt in words)
        )
        gaps = numbers(items["box"]["gap"])
        gaps += _on_first_characters(numbers(self._word_gaps), self.counts)
        items["box"] = items["box"] | {"gap": gaps}
        return tuple(from_columns(items, Character, len(gaps)))


class _WordCharacters(Sequence[Character]):
    """The characters of a stored word. It behaves as their tuple, and is equal to that."""

    __slots__ = ("_end", "_page", "_start")

    def __init__(self, page: _PageCharacters, start: int, end: int) -> None:
        self._page, self._start, self._end = page, start, end

    def __len__(self) -> int:
        return self._end - self._start

    def __iter__(self) -> Iterator[Character]:
        return iter(self._page.unpacked[self._start : self._end])

    def __getitem__(self, index: Any) -> Any:  # noqa: ANN401
        return tuple(self)[index]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, tuple | _WordCharacters) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __add__(self, other: Sequence[Character]) -> tuple[Character, ...]:
        return (*self, *other)

    def __radd__(self, other: Sequence[Character]) -> tuple[Character, ...]:
        return (*other, *self)

    def __repr__(self) -> str:
        return repr(tuple(self))


def pack_assembly(read: ReadPage) -> bytes:
    """Return a page with its blocks, articles and items as bytes."""
    articles = tuple(
        replace(article, text=_SAME_TEXT) if article.text == text else article
        for article, text in _with_body_text(read)
    )
    return pack_assembly_columns(to_columns([replace(read, articles=articles)], ReadPage))


def pack_assembly_columns(columns: Columns) -> bytes:
    """Return the columns of one `ReadPage` as bytes, without the ids and letters that can be rebuilt."""
    lines = line_columns(columns)
    if words := lines.get("words", {}).get("items"):
        usual = usual_word_ids(lines["id"], lines["words"]["counts"].tolist())
        words["id"] = [_USUAL_ID if a == b else a for a, b in zip(words["id"], usual, strict=True)]
        words["characters"] = _shorten_characters(words)
    return pack(columns)


# One action on a page needs it several times, and the tree never changes.
@lru_cache(maxsize=2)
def unpack_assembly(data: bytes) -> ReadPage:
    """Return the page that `pack_assembly` packed."""
    columns = unpack(data)
    lines = line_columns(columns)
    if words := lines.get("words", {}).get("items"):
        counts = numbers(lines["words"]["counts"]).tolist()
        lines["id"] = from_columns(lines["id"], str, len(counts))
        ids = zip(
            from_columns(words["id"], str, sum(counts)),
            usual_word_ids(lines["id"], counts),
            strict=True,
        )
        words["id"] = [usual if own == _USUAL_ID else own for own, usual in ids]
        words["text"] = from_columns(words["text"], str, sum(counts))
        characters = _PageCharacters(words)
        ends = pairwise(accumulate(characters.counts.tolist(), initial=0))
        words["characters"] = [_WordCharacters(characters, start, end) for start, end in ends]
    [read] = from_columns(columns, ReadPage, 1)
    articles = tuple(
        replace(article, text=text) if article.text == _SAME_TEXT else article
        for article, text in _with_body_text(read)
    )
    return ReadPage(read.page, articles, read.items)


def pack_reading(reading: PageReading, assembly: ReadPage) -> bytes:
    """Return a reading as bytes that can be unpacked only together with this assembly.

    Each word is stored as its place in a list: the assembly's words, followed by those that the
    assembly changed or left out.
    """
    known = list(assembly.page.words)
    place_of_id = {word.id: place for place, word in enumerate(known)}
    lines, further, places = list(_lines_of(reading)), list[Word](), []
    for word in (word for line in lines for word in line.words):
        place = place_of_id.get(word.id)
        if place is None or not (known[place] is word or known[place] == word):
            place = len(known) + len(further)
            further.append(word)
        places.append(place)
    shapes = {line.id: (line.box, line.band) for line in assembly.page.lines}
    emptied = (
        replace(line, words=(), box=_SAME_BOX, band=_SAME_BAND)
        if shapes.get(line.id) == (line.box, line.band)
        else replace(line, words=())
        for line in lines
    )
    return pack(
        {
            "reading": to_columns([_with_lines(reading, emptied)], PageReading),
            "word_counts": np.array([len(line.words) for line in lines], int),
            "word_places": np.array(places, int),
            "further_words": to_columns([further], tuple[Word, ...]),
        }
    )


def unpack_reading(data: bytes, assembly: ReadPage) -> PageReading:
    """Return the reading that `pack_reading` packed with this assembly."""
    columns = unpack(data)
    [empty] = from_columns(columns["reading"], PageReading, 1)
    [further] = from_columns(columns["further_words"], tuple[Word, ...], 1)
    known = [*assembly.page.words, *further]
    words = tuple(known[place] for place in numbers(columns["word_places"]).tolist())
    runs = in_runs(words, numbers(columns["word_counts"]).tolist())
    assembled, lines = {line.id: line for line in assembly.page.lines}, []
    for line, own in zip(_lines_of(empty), runs, strict=True):
        placed = assembled[line.id] if line.band == _SAME_BAND else line
        lines.append(replace(line, words=own, box=placed.box, band=placed.band))
    return _with_lines(empty, iter(lines))


def line_columns(columns: Columns) -> Columns:
    """Return the columns of a page's lines, which are empty if it has none."""
    return columns["page"]["blocks"]["items"].get("lines", {}).get("items", {})


def _shorten_characters(words: Columns) -> Columns:
    """Return the columns of the words' characters, without what the words already say.

    Most words are spelt by their characters, a letter each, and begin where the first one does.
    """
    counts, items = words["characters"]["counts"], words["characters"]["items"]
    runs = in_runs(items.get("text", []), counts.tolist())
    spellings = zip(runs, _as_printed(words["text"]), strict=True)
    is_spelt = np.array([run == list(text) for run, text in spellings])
    if items:
        items["text"] = list(chain.from_iterable(compress(runs, ~is_spelt)))
        items["box"]["gap"] -= _on_first_characters(words["box"]["gap"], counts)
    return {"extra": counts - list(map(len, words["text"])), "is_spelt": is_spelt, "items": items}


def _as_printed(texts: Sequence[str]) -> list[str]:
    """Return words with their letters in the order in which they are printed."""
    return in_runs(_I_MATRA.sub(r"\2\1", "".join(texts)), list(map(len, texts)))


def _on_first_characters(of_words: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Return for each character its word's value if it is that word's first, and else 0."""
    values = np.zeros(counts.sum(), int)
    values[(counts.cumsum() - counts)[counts > 0]] = of_words[counts > 0]
    return values


def _with_body_text(read: ReadPage) -> Iterator[tuple[Article, str]]:
    """Yield each article with the running text of its body's lines."""
    bodies = {block.id: block.lines for block in read.page.blocks if block.role is Role.BODY}
    for article in read.articles:
        yield article, running_text(line for n in article.block_ids for line in bodies.get(n, ()))


def usual_word_ids(line_ids: Sequence[str], word_counts: Sequence[int]) -> list[str]:
    """Return the ids that the engine gives to the words of these lines."""
    lines = zip(line_ids, word_counts, strict=True)
    return [f"{line_id}w{place}" for line_id, count in lines for place in range(1, count + 1)]


def _lines_of(reading: PageReading) -> Iterator[Line]:
    yield from (read.line for read in reading.lines)
    for part in reading.turned:
        yield from _lines_of(part)


def _with_lines(reading: PageReading, lines: Iterator[Line]) -> PageReading:
    own = tuple(replace(read, line=next(lines)) for read in reading.lines)
    turned = tuple(_with_lines(part, lines) for part in reading.turned)
    return replace(reading, lines=own, turned=turned)
