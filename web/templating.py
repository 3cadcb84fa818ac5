"""What templates can use: addresses and a few formats."""

import datetime
from collections.abc import Iterable
from urllib.parse import urlencode

from flask import Flask, request

from core.document import Box


def with_query(path: str | None = None, **changes: object) -> str:
    """Return the current address or another, with the current query and these changes."""
    query = {name: value for name, value in (request.args.to_dict() | changes).items() if value}
    return f"{path or request.script_root + request.path}?{urlencode(query)}"


def _iso_time(seconds: float) -> str:
    return datetime.datetime.fromtimestamp(seconds, datetime.UTC).isoformat(timespec="seconds")


def _boxes(boxes: Iterable[Box]) -> str:
    return " ".join(",".join(map(str, box)) for box in boxes)


def install(app: Flask) -> None:
    """Give templates `with_query`, and the filters `moment` and `boxes`."""
    app.jinja_env.globals.update(with_query=with_query)
    app.jinja_env.filters.update(moment=_iso_time, boxes=_boxes)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
