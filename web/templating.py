"""What templates can use: addresses and a few formats."""

import datetime
from collections.abc import Iterable
from urllib.parse import urlencode

from babel.dates import format_date
from flask import Flask, request
from flask_babel import gettext

from core.document import Box
from web.translation import language


def with_query(path: str | None = None, **changes: object) -> str:
    """Return the current address or another, with the current query and these changes."""
    query = {name: value for name, value in (request.args.to_dict() | changes).items() if value}
    return f"{path or request.script_root + request.path}?{urlencode(query)}"


def _iso_time(seconds: float) -> str:
    return datetime.datetime.fromtimestamp(seconds, datetime.UTC).isoformat(timespec="seconds")


def _long_date(date: str | None) -> str:
    """Return a day, a month or a year in words."""
    if not date:
        return gettext("No date")
    pattern = ("y", "MMMM y", "d MMMM y")[date.count("-")]
    return format_date(datetime.date.fromisoformat(f"{date}-01-01"[:10]), pattern, language())


def _boxes(boxes: Iterable[Box]) -> str:
    return " ".join(",".join(map(str, box)) for box in boxes)


def install(app: Flask) -> None:
    """Give templates `with_query`, and the filters `moment`, `long_date` and `boxes`."""
    app.jinja_env.globals.update(with_query=with_query)
    app.jinja_env.filters.update(moment=_iso_time, long_date=_long_date, boxes=_boxes)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
