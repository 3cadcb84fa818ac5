"""Turn the four kinds of layout correction that release 0.1.0 stored into `Arrange`.

What each did depended on the page as it then was, so the page's corrections are replayed.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import msgspec

from core.document import ReadPage, Role
from core.errors import AkhbarError
from core.review.corrections import Arrange, Correction, Cut, Group, apply, parse
from core.review.draft import Draft

OLD_KINDS = ("role", "merge", "split", "move_block")
# This replaces a correction that no longer fits its page. It names no block that exists, so it
# changes nothing, and the page's history shows it as made on an earlier reading.
_LOST = Arrange("release", ("",))


def converted(
    machine: ReadPage, stored: Sequence[tuple[str, float, float | None]]
) -> Iterator[str]:
    """Yield each of a page's corrections in today's form, given its JSON and when it was made and undone."""
    # Undo takes back the latest correction, so those in force at any time form a stack.
    stack: list[tuple[float | None, Draft]] = [(None, Draft(machine))]
    for text, made_at, undone_at in stored:
        while (top := stack[-1][0]) is not None and (top <= made_at or undone_at is None):
            stack.pop()
        old, draft, serial = json.loads(text), stack[-1][1].copy(), len(stack)
        is_old = old["kind"] in OLD_KINDS
        correction: Correction = _LOST if is_old else parse(text)
        # A correction that was undone need not fit a later reading of the page.
        with suppress(AkhbarError):
            if is_old:
                correction = _arrangement(old, draft.copy(), serial)
            apply(draft, correction, serial)
        stack.append((undone_at, draft))
        yield msgspec.json.encode(correction).decode() if is_old else text


def _arrangement(old: dict[str, Any], draft: Draft, serial: int) -> Arrange:
    match old["kind"]:
        case "role":
            return _set_role(draft, old["block"], Role(old["role"]), serial)
        case "merge":
            return _merge(draft, old["article"], old["other"])
        case "split":
            return _split(draft, old["line"], serial)
    return _move_block(draft, old["block"], old["article"], old["position"])


def _set_role(draft: Draft, block_id: str, role: Role, serial: int) -> Arrange:
    if role in (Role.ADVERT, Role.MASTHEAD):
        return Arrange("role", (block_id,), roles={block_id: role}, released=(block_id,))
    groups = []
    if home := draft.article_holding(block_id):
        groups.append(Group(home.id, home.block_ids))
    elif role in (Role.BODY, Role.HEADLINE):
        groups.append(Group(draft.new_id("a", serial), (block_id,), position=len(draft.articles)))
    return Arrange("role", (block_id,), roles={block_id: role}, groups=tuple(groups))


def _merge(draft: Draft, article_id: str, other_id: str) -> Arrange:
    first, other = draft.article(article_id).block_ids, draft.article(other_id).block_ids

    def headlines(block_ids: Sequence[str]) -> list[str]:
        return [n for n in block_ids if draft.block(n).role is Role.HEADLINE]

    roles = dict.fromkeys(headlines(other) if headlines(first) else (), Role.SUBHEAD)
    return Arrange("add", other, roles=roles, groups=(Group(article_id, first + other),))


def _split(draft: Draft, line_id: str, serial: int) -> Arrange:
    block, index = draft.find_line(line_id)
    if (home := draft.article_holding(block.id)) is None:
        return _LOST
    cut = Cut(line_id, draft.new_id("b", serial)) if index else None
    first = cut.block if cut else block.id
    moved = (first, *home.block_ids[home.block_ids.index(block.id) + 1 :])
    group = Group(draft.new_id("a", serial), moved, position=draft.position_of(home.id) + 1)
    return Arrange("split", (first,), cut, groups=(group,))


def _move_block(draft: Draft, block_id: str, article_id: str | None, position: int) -> Arrange:
    if article_id is None:
        return Arrange("release", (block_id,), released=(block_id,))
    block_ids = [other for other in draft.article(article_id).block_ids if other != block_id]
    block_ids.insert(draft.clamp(position), block_id)
    return Arrange("move", (block_id,), groups=(Group(article_id, tuple(block_ids)),))
