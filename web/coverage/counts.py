"""The coverage that a request asks for, as rows and as a spreadsheet."""

import csv
import io
from dataclasses import asdict, fields
from typing import Any

from flask import Response

from core.export.csv import as_text_cell
from store.reports import coverage
from store.reports.coverage import Counts, Coverage
from web import downloads
from web.context import database, viewer
from web.searching.search_request import requested_source


def requested(by: str) -> Coverage:
    """Return the coverage of the request's search."""
    source = requested_source()
    with database().read() as session:
        return coverage.count(session, viewer(), source.search, by, source.topic)


def figures(counts: Counts) -> dict[str, Any]:
    """Return the counts by name, with the sums rounded."""
    return asdict(counts) | {"pages": round(counts.pages, 2), "area_cm2": round(counts.area_cm2, 1)}


def spreadsheet(counted: Coverage) -> Response:
    """Send a CSV file with a row for each group."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([counted.by, *(field.name for field in fields(Counts))])
    for name, counts in counted.groups.items():
        writer.writerow([as_text_cell(name or ""), *figures(counts).values()])
    # Without a byte-order mark Excel reads UTF-8 as Latin-1.
    data = text.getvalue().encode("utf-8-sig")
    return downloads.send(
        f"coverage-by-{counted.by}.csv", "text/csv", lambda file: file.write(data)
    )
