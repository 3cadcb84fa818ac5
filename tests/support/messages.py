"""Finds the English that the portal can show.

`python -m tests.support.messages [PATH...]` prints .po entries for what has no Hindi yet.
"""

import ast
import json
import re
import sys
from pathlib import Path

from jinja2 import Environment
from jinja2.ext import extract_from_ast

from core.document import ItemKind, Role
from core.summarize.features import GROUPS
from store.job_queue.jobs import Stage
from store.reviewing.review import VERDICTS
from store.tables import Status
from web.translation import catalogue

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = ("core", "store", "web", "workers")
# These speak only to the command line or to programs, which are in English.
ENGLISH_ONLY = (
    "core/characters/evaluation",
    "core/characters/folders",
    "core/characters/svm",
    "core/characters/user_models",
    "core/evaluation/",
    "core/labels/",
    "core/models/",
    "store/backup",
    "store/originals/moving",
    "store/database",
    "store/long_migrations",
    "store/mail_settings",
    "store/saving/assembly",
    "store/schema",
    "store/settings",
    "store/catalogue/request_keys",
    "store/upgrade_copies",
    "web/api/",
    "web/server",
    "workers/broker",
)
PLACEHOLDER = re.compile(r"%\((\w+)\)[-+ #0-9.]*[a-z]")
MARKS = ("_", "gettext", "ngettext", "translatable")
# What is translated though it is no literal: through the filter, or as an error's value.
NAMES = (
    *Role,
    *ItemKind,
    *Status,
    *GROUPS,
    *VERDICTS,
    *Stage,
    "title",
    "collection",
    "edition",
    "admin",
    "disabled",
    "in use",
)


def _name(node):
    return getattr(node, "id", None) or getattr(node, "attr", None)


def _error_classes(trees):
    classes = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]
    names = {"AkhbarError"}
    while more := {c.name for c in classes if names & set(map(_name, c.bases))} - names:
        names |= more
    return names


def message_arguments():
    """Yield the file and the expression of each message in the Python source."""
    paths = [path for package in PACKAGES for path in sorted((ROOT / package).rglob("*.py"))]
    trees = {path.relative_to(ROOT).as_posix(): ast.parse(path.read_bytes()) for path in paths}
    positions = dict.fromkeys((*MARKS, *_error_classes(trees.values())), 0) | {"Notice": 1}
    for path, tree in trees.items():
        if path.startswith(ENGLISH_ONLY):
            continue
        for call in ast.walk(tree):
            position = positions.get(_name(call.func)) if isinstance(call, ast.Call) else None
            if position is not None and len(call.args) > position:
                argument = call.args[position]
                is_choice = isinstance(argument, ast.IfExp)
                for one in (argument.body, argument.orelse) if is_choice else (argument,):
                    yield path, one


def messages():
    """Return each English message with a file that holds it."""
    found = dict.fromkeys(map(str, NAMES), "web/templates")
    for path, argument in message_arguments():
        if isinstance(argument, ast.Constant) and PLACEHOLDER.sub("", argument.value):
            found[argument.value] = path
    jinja = Environment(extensions=["jinja2.ext.i18n"])
    for path in sorted((ROOT / "web/templates").rglob("*.html")):
        for _, _, strings in extract_from_ast(jinja.parse(path.read_text("utf-8"))):
            if text := strings if isinstance(strings, str) else strings[0]:
                found[text] = path.relative_to(ROOT).as_posix()
    return found


def untranslated():
    hindi = catalogue("hi")
    return {
        text: path
        for text, path in messages().items()
        if not (text in hindi and hindi[text].string)
    }


if __name__ == "__main__":
    for text, path in untranslated().items():
        if path.startswith(tuple(sys.argv[1:]) or ""):
            print(f'# {path}\nmsgid {json.dumps(text, ensure_ascii=False)}\nmsgstr ""\n')
