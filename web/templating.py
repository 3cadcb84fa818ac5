"""What templates can use: the interface's language, and a few formats."""

import datetime
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib import resources
from urllib.parse import urlencode

from flask import Flask, request

from core.document import Box

LANGUAGES = ("en", "hi")


def language() -> str:
    chosen = request.cookies.get("language")
    return chosen if chosen in LANGUAGES else request.accept_languages.best_match(LANGUAGES, "en")


@cache
def hindi() -> dict[str, str]:
    return tomllib.loads(resources.files("web").joinpath("hindi.toml").read_text("utf-8"))


def translate(text: str, **values: object) -> str:
    """Plain text, which the template then escapes along with the values."""
    text = hindi().get(text, text) if language() == "hi" else text
    return text.format(**values) if values else text


def with_query(path: str | None = None, **changes: object) -> str:
    """The current address or another, with the current query and these changes."""
    query = {name: value for name, value in (request.args.to_dict() | changes).items() if value}
    return f"{path or request.script_root + request.path}?{urlencode(query)}"


def _moment(seconds: float) -> str:
    return datetime.datetime.fromtimestamp(seconds, datetime.UTC).isoformat(timespec="seconds")


def _boxes(boxes: Iterable[Box]) -> str:
    return " ".join(",".join(map(str, box)) for box in boxes)


def install(app: Flask) -> None:
    app.jinja_env.globals.update(_=translate, language=language, with_query=with_query)
    app.jinja_env.filters.update(moment=_moment, boxes=_boxes)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
