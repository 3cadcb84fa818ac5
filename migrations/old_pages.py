"""Read pages as releases 0.1.0 and 0.2.0 stored them, and return them as they are packed now.

Words and characters are copied from the old columns to the new ones, because making an object of
each would take longer than all the rest.
"""

import bz2
import lzma
import zlib
from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np
import regex

from core.document import Choice, ReadPage
from core.errors import AkhbarError
from core.recognize.page_reading import PageReading
from store.readings import columns, page_packing
from store.readings.columns import Columns, to_columns

_XZ_SIGNATURE = b"\xfd7zXZ"
_I_MATRA = regex.compile("(ि)((?:[क-ह]़?्)*[क-ह]़?)")


class _CharacterColumns(msgspec.Struct):
    text: list[str]
    # Four lists: the gap from the box before, the width, and the steps of the top and the bottom.
    box: list[list[int]]
    confidence: list[float]
    alternatives: list[tuple[Choice, ...]]


class _WordColumns(msgspec.Struct):
    # None stands for the usual id, and for the text that the word's characters spell.
    id: list[str | None]
    text: list[str | None]
    # Four lists: how far each edge is from the box that reaches from its first character to its last.
    box: list[list[int]]
    confidence: list[float]
    # The number of characters in each word.
    characters: list[int]
    alternatives: list[tuple[Choice, ...]]
    corrected: list[bool]


class _Words(msgspec.Struct):
    words: _WordColumns
    characters: _CharacterColumns


class _Assembly(msgspec.Struct):
    """A page whose lines are empty, the number of words in each, and all the words in order."""

    page: ReadPage
    line_lengths: list[int]
    words: _Words


class _Reading(msgspec.Struct):
    """A reading whose lines are empty, the number of words in each, and which words those are."""

    reading: bytes
    line_lengths: list[int]
    # Each word's index in the assembly's words followed by `further_words`, minus the index before.
    steps: list[int]
    further_words: _Words


def repacked_page(row: dict[str, Any]) -> dict[str, Any]:
    """Return a row of `pages` with its `machine` and `reading` in today's form."""
    try:
        machine = _repacked_assembly(row["machine"])
        reading = row["reading"] and _repacked_reading(row["reading"])
    except (ValueError, TypeError, zlib.error, lzma.LZMAError, msgspec.DecodeError) as error:
        raise AkhbarError(
            "Page %(number)s of document %(id)s is damaged in the database (%(cause)s), so the"
            " archive was not upgraded. With the earlier release, delete that document or restore"
            " a backup.",
            number=row["number"],
            id=row["document_id"],
            cause=str(error),
        ) from error
    return row | {"machine": machine, "reading": reading}


def _repacked_assembly(data: bytes) -> bytes:
    if not data.startswith(_XZ_SIGNATURE):
        return page_packing.pack_assembly(msgspec.json.decode(zlib.decompress(data), type=ReadPage))
    old = msgspec.json.decode(lzma.decompress(data), type=_Assembly)
    page = to_columns([old.page], ReadPage)
    if lines := page_packing.line_columns(page):
        usual = page_packing.usual_word_ids(lines["id"], old.line_lengths)
        lines["words"] = {"counts": np.array(old.line_lengths), "items": _words(old.words, usual)}
    return page_packing.pack_assembly_columns(page)


def _repacked_reading(data: bytes) -> bytes:
    old = msgspec.msgpack.decode(lzma.decompress(data), type=_Reading)
    empty = msgspec.msgpack.decode(bz2.decompress(old.reading), type=PageReading, dec_hook=_array)
    count = len(old.further_words.words.id)
    further = {"counts": np.array([count]), "items": _words(old.further_words, [""] * count)}
    return columns.pack(
        {
            "reading": to_columns([empty], PageReading),
            "word_counts": np.array(old.line_lengths, int),
            "word_places": np.cumsum(old.steps, dtype=int),
            "further_words": further,
        }
    )


def _array(_: type, packed: tuple[str, list[int], bytes]) -> np.ndarray:
    dtype, shape, data = packed
    return np.frombuffer(data, dtype).reshape(shape)


def _words(old: _Words, usual_ids: Sequence[str]) -> Columns:
    """Return old columns of words as `to_columns` would make them from the words themselves."""
    words, characters = old.words, old.characters
    if not words.id:
        return {}
    gaps, widths, tops, bottoms = np.array(characters.box, int)
    right = np.cumsum(gaps + widths)
    boxes = np.array([right - widths, np.cumsum(tops), right, np.cumsum(bottoms)]).T
    counts = np.array(words.characters)
    ends, has_any = counts.cumsum(), counts > 0
    word_boxes = np.array(words.box, int).T
    word_boxes[has_any, :2] += boxes[(ends - counts)[has_any], :2]
    word_boxes[has_any, 2:] += boxes[ends[has_any] - 1, 2:]
    runs = columns.in_runs(characters.text, words.characters)
    of_characters = {
        "text": characters.text,
        "box": columns.box_columns(boxes),
        "confidence": np.array(characters.confidence),
        "alternatives": to_columns(characters.alternatives, tuple[Choice, ...]),
    }
    return {
        "id": [
            usual if own is None else own for own, usual in zip(words.id, usual_ids, strict=True)
        ],
        "text": [
            _spelt(run) if own is None else own for own, run in zip(words.text, runs, strict=True)
        ],
        "box": columns.box_columns(word_boxes),
        "confidence": np.array(words.confidence),
        "characters": {"counts": counts, "items": of_characters if characters.text else {}},
        "alternatives": to_columns(words.alternatives, tuple[Choice, ...]),
        "corrected": np.array(words.corrected),
    }


def _spelt(characters: Sequence[str]) -> str:
    """Return the word that these characters spell, with each i-matra moved behind its consonants."""
    text = "".join(characters)
    return _I_MATRA.sub(r"\2\1", text) if "ि" in text else text
