"""A page's assembly and the reading under it, packed small enough to keep a million of them.

Words are most of a page. They are stored once, with the assembly, as one list for each field,
which compresses to a fraction of the tree. The reading refers to them by position.
"""

import lzma
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import compress, islice
from typing import TYPE_CHECKING, Any, get_type_hints

import msgspec
import numpy as np
import regex

from core.document import (
    Article,
    Band,
    Box,
    Character,
    Line,
    Page,
    ReadPage,
    Role,
    Word,
    running_text,
)
from core.files.packing import unpack

if TYPE_CHECKING:
    from core.recognize.page_reading import PageReading

_XZ_SIGNATURE = b"\xfd7zXZ"
# A dictionary that holds a whole page. The default one takes longer to set up than a clipping to pack.
_XZ_FILTERS = [{"id": lzma.FILTER_LZMA2, "preset": 6, "dict_size": 1 << 20, "pb": 0}]
# Under this size, as for a clipping, the thorough search is five times as slow and saves about 1 KB.
_SMALL_BYTES, _QUICK_XZ_FILTERS = 128 << 10, [_XZ_FILTERS[0] | {"preset": 2}]
# In a packed reading, these stand for the box and band of the assembly's line of the same id.
_SAME_BOX, _SAME_BAND = Box(-1, -1, -1, -1), Band((), -1.0)
# In a packed assembly, this stands for an article's text if that is just what its body's lines say.
_SAME_TEXT = "\0"
# An i-matra is printed before its consonants. Stored pages depend on this rule, so it never changes.
_I_MATRA = regex.compile("(ि)((?:[क-ह]़?्)*[क-ह]़?)")
_Columns = dict[str, list[Any]]
_field_types = cache(get_type_hints)


class _Words(msgspec.Struct):
    """Words and their characters. A word's `characters` column holds their number."""

    words: _Columns
    characters: _Columns


class _Assembly(msgspec.Struct):
    """A page whose lines are empty, the number of words in each, and all the words in order."""

    page: ReadPage
    line_lengths: list[int]
    words: _Words


class _Reading(msgspec.Struct):
    """A reading whose lines are empty, with each line's words as steps through a list of words.

    That list is the assembly's words, followed by those that the assembly changed or left out.
    """

    reading: bytes
    line_lengths: list[int]
    steps: list[int]
    further_words: _Words


def pack_assembly(read: ReadPage) -> bytes:
    """Return a page with its blocks, articles and items as bytes."""
    lengths = [len(line.words) for line in read.page.lines]
    articles = tuple(
        replace(article, text=_SAME_TEXT) if article.text == text else article
        for article, text in _with_body_text(read)
    )
    empty = _with_words(replace(read, articles=articles), iter([()] * len(lengths)))
    words = _to_columns(list(read.page.words))
    # Nearly every word's id follows from its place, and is then left out.
    ids = zip(words.words["id"], _usual_ids(empty, lengths), strict=True)
    words.words["id"] = [None if given == usual else given for given, usual in ids]
    packed = _Assembly(empty, lengths, words)
    return _compressed(msgspec.json.encode(packed))


# One action on a page needs it several times, and the tree never changes.
@lru_cache(maxsize=2)
def unpack_assembly(data: bytes) -> ReadPage:
    """Return the page that `pack_assembly` packed, or that release 0.1.0 stored."""
    if not data.startswith(_XZ_SIGNATURE):
        return unpack(data, ReadPage)
    packed = msgspec.json.decode(lzma.decompress(data), type=_Assembly)
    ids = zip(packed.words.words["id"], _usual_ids(packed.page, packed.line_lengths), strict=True)
    packed.words.words["id"] = [usual if given is None else given for given, usual in ids]
    read = _with_words(packed.page, _in_runs(_from_columns(packed.words), packed.line_lengths))
    articles = tuple(
        replace(article, text=text) if article.text == _SAME_TEXT else article
        for article, text in _with_body_text(read)
    )
    return replace(read, articles=articles)


def _compressed(data: bytes) -> bytes:
    return lzma.compress(
        data, filters=_XZ_FILTERS if len(data) > _SMALL_BYTES else _QUICK_XZ_FILTERS
    )


def _with_body_text(read: ReadPage) -> Iterator[tuple[Article, str]]:
    """Yield each article with the running text of its body's lines."""
    bodies = {block.id: block.lines for block in read.page.blocks if block.role is Role.BODY}
    for article in read.articles:
        yield article, running_text(line for n in article.block_ids for line in bodies.get(n, ()))


def pack_reading(reading: "PageReading", assembly: ReadPage) -> bytes:
    """Return a reading as bytes that can be unpacked only together with this assembly."""
    known = list(assembly.page.words)
    positions = {word: position for position, word in enumerate(known)}
    lines, further, used = list(_lines_of(reading)), list[Word](), []
    for word in (word for line in lines for word in line.words):
        if word not in positions:
            positions[word] = len(known) + len(further)
            further.append(word)
        used.append(positions[word])
    places = {line.id: (line.box, line.band) for line in assembly.page.lines}
    emptied = (
        replace(line, words=(), box=_SAME_BOX, band=_SAME_BAND)
        if places.get(line.id) == (line.box, line.band)
        else replace(line, words=())
        for line in lines
    )
    packed = _Reading(
        _with_lines(reading, emptied).to_bytes(),
        [len(line.words) for line in lines],
        np.diff([0, *used]).tolist(),
        _to_columns(further),
    )
    return lzma.compress(msgspec.msgpack.encode(packed), filters=_XZ_FILTERS)


def unpack_reading(data: bytes, assembly: ReadPage) -> "PageReading":
    """Return the reading that `pack_reading` packed with this assembly."""
    # Imported late, as it loads the networks' runtime, which the web process never needs for this.
    from core.recognize.page_reading import PageReading

    packed = msgspec.msgpack.decode(lzma.decompress(data), type=_Reading)
    known = [*assembly.page.words, *_from_columns(packed.further_words)]
    words = [known[position] for position in np.cumsum(packed.steps, dtype=int)]
    empty = PageReading.from_bytes(packed.reading)
    assembled, lines = {line.id: line for line in assembly.page.lines}, []
    for line, own in zip(_lines_of(empty), _in_runs(words, packed.line_lengths), strict=True):
        placed = assembled[line.id] if line.band == _SAME_BAND else line
        lines.append(replace(line, words=own, box=placed.box, band=placed.band))
    return _with_lines(empty, iter(lines))


def _usual_ids(read: ReadPage, line_lengths: Sequence[int]) -> Iterator[str]:
    for line, length in zip(read.page.lines, line_lengths, strict=True):
        yield from (f"{line.id}w{place}" for place in range(1, length + 1))


def _in_runs(values: Sequence[Any], lengths: Sequence[int]) -> Iterator[tuple[Any, ...]]:
    remaining = iter(values)
    return (tuple(islice(remaining, length)) for length in lengths)


def _with_words(read: ReadPage, words: Iterator[tuple[Word, ...]]) -> ReadPage:
    blocks = tuple(
        replace(block, lines=tuple(replace(line, words=next(words)) for line in block.lines))
        for block in read.page.blocks
    )
    return replace(read, page=replace(read.page, blocks=blocks))


def _lines_of(reading: "PageReading") -> Iterator[Line]:
    yield from (read.line for read in reading.lines)
    for part in reading.turned:
        yield from _lines_of(part)


def _with_lines(reading: "PageReading", lines: Iterator[Line]) -> "PageReading":
    own = tuple(replace(read, line=next(lines)) for read in reading.lines)
    turned = tuple(_with_lines(part, lines) for part in reading.turned)
    return replace(reading, lines=own, turned=turned)


def _to_columns(words: Sequence[Word]) -> _Words:
    characters = [character for word in words for character in word.characters]
    word_columns, character_columns = _columns_of(words, Word), _columns_of(characters, Character)
    word_columns["characters"] = [len(word.characters) for word in words]
    word_columns["text"] = [None if w.text == _spelt(w.characters) else w.text for w in words]
    # A word's box is nearly that of its characters, so only the difference is kept.
    boxes = np.array([word.box for word in words], int).reshape(-1, 4)
    word_columns["box"] = (boxes - _boxes_round([word.characters for word in words])).T.tolist()
    character_columns["box"] = _as_steps(character_columns["box"])
    return _Words(word_columns, character_columns)


def _from_columns(packed: _Words) -> list[Word]:
    characters = _rows_of(packed.characters, Character, box=_from_steps(packed.characters["box"]))
    runs = list(_in_runs(characters, packed.words["characters"]))
    edges = np.array(packed.words["box"], int) + _boxes_round(runs).T
    texts = [
        _spelt(run) if text is None else text
        for text, run in zip(packed.words["text"], runs, strict=True)
    ]
    return _rows_of(
        packed.words, Word, characters=runs, text=texts, box=list(map(Box, *edges.tolist()))
    )


def _spelt(characters: Sequence[Character]) -> str:
    """Return the text that a word with these characters usually has, which is then not stored."""
    text = "".join([character.text for character in characters])
    return _I_MATRA.sub(r"\2\1", text) if "ि" in text else text


def _boxes_round(runs: Sequence[Sequence[Character]]) -> np.ndarray:
    """Return, as (words, 4), the box from each word's first character to its last, or zeros."""
    corners = [run[0].box[:2] + run[-1].box[2:] if run else (0, 0, 0, 0) for run in runs]
    return np.array(corners, int).reshape(-1, 4)


def _columns_of(rows: Sequence[Any], kind: type) -> _Columns:
    """Return a list for each field."""
    return {name: [getattr(row, name) for row in rows] for name in _field_types(kind)}


def _as_steps(boxes: Sequence[Box]) -> list[list[int]]:
    """Return boxes that follow each other as four lists of small numbers."""
    left, top, right, bottom = np.array(boxes, int).reshape(-1, 4).T
    gaps = left - np.concatenate([[0], right])[:-1]
    steps = gaps, right - left, np.diff(top, prepend=0), np.diff(bottom, prepend=0)
    return [column.tolist() for column in steps]


def _from_steps(steps: Sequence[Sequence[int]]) -> list[Box]:
    gaps, widths, tops, bottoms = np.array(steps, int)
    right = np.cumsum(gaps + widths)
    edges = right - widths, np.cumsum(tops), right, np.cumsum(bottoms)
    return list(map(Box, *(edge.tolist() for edge in edges)))


def _rows_of(columns: _Columns, kind: type, **ready: list[Any]) -> list[Any]:
    """Return the objects. Fields that were added after they were stored take their defaults."""
    fields = [
        ready[name] if name in ready else msgspec.convert(columns[name], list[field])  # type: ignore[valid-type]
        for name, field in _field_types(kind).items()
        if name in columns
    ]
    return list(map(kind, *fields))


def unpack_blocks(data: bytes, block_ids: Collection[str]) -> Page:
    """Return a packed page in which only these blocks are sure to have words, which is far quicker."""
    if not data.startswith(_XZ_SIGNATURE):
        return unpack_assembly(data).page
    packed = msgspec.json.decode(lzma.decompress(data), type=_Assembly)
    words, characters = packed.words.words, packed.words.characters
    of_lines = [block.id in block_ids for block in packed.page.page.blocks for _ in block.lines]
    of_words = np.repeat(np.array(of_lines, bool), packed.line_lengths)
    of_characters = np.repeat(of_words, words["characters"])
    lengths = (np.array(packed.line_lengths, int) * of_lines).tolist()

    def kept(columns: _Columns, is_kept: np.ndarray) -> _Columns:
        flags = is_kept.tolist()
        return {name: list(compress(column, flags)) for name, column in columns.items()}

    gaps, widths, tops, bottoms = np.array(characters["box"], int)
    right = np.cumsum(gaps + widths)
    boxes = np.array([right - widths, np.cumsum(tops), right, np.cumsum(bottoms)]).T[of_characters]
    own = _Words(kept(words, of_words), kept(characters, of_characters))
    own.words["box"] = np.array(words["box"], int)[:, of_words].tolist()
    own.characters["box"] = _as_steps(boxes.tolist())
    ids = zip(own.words["id"], _usual_ids(packed.page, lengths), strict=True)
    own.words["id"] = [usual if given is None else given for given, usual in ids]
    return _with_words(packed.page, _in_runs(_from_columns(own), lengths)).page
