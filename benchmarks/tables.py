"""Tables on generated clippings, as drawn and as scanned or photographed."""

import io
import random
from collections import Counter
from typing import IO

import cv2

from benchmarks.table_pages import random_table_page
from core.intake import open_pages
from core.options import Mode
from core.readers import reader_for
from core.tables.detection import find_tables
from training.synth.capture import capture

PAGES = 100


def read_tables(file: IO[bytes]) -> list[list[list[str]]]:
    """Return the rows of each table that is found on a file's first page."""
    reader = reader_for(Mode.of("page", None))
    prepared = reader.preprocess(open_pages(file), 1)
    reading = reader.recognize(prepared, reader.segment(prepared), 1)
    return [table.block.rows for table in find_tables(reading.lines, reading.layout)[1]]


def run() -> None:
    counts: Counter[str] = Counter()
    for n in range(PAGES):
        rng = random.Random(f"benchmark {n}")
        page = random_table_page(rng)
        grey = capture(page.grey, rng)[0] if n % 2 else page.grey
        tables = read_tables(io.BytesIO(cv2.imencode(".bmp", grey)[1].tobytes()))
        shapes = [(len(rows), len(rows[0])) for rows in tables]
        counts["right shape"] += shapes == [(len(page.rows), len(page.rows[0]))]
        counts["exact"] += tables == [page.rows]
        read = {
            (r, c): cell
            for rows in tables[:1]
            for r, row in enumerate(rows)
            for c, cell in enumerate(row)
        }
        for r, row in enumerate(page.rows):
            for c, cell in enumerate(row):
                kind = "single digits" if len(cell) == 1 else "other cells"
                counts[kind] += 1
                counts[f"{kind} right and in place"] += read.get((r, c)) == cell
    print(f"{PAGES} tables:", dict(counts))
