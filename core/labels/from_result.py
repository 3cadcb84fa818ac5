"""A page that has been read, and perhaps corrected, as a labelled page."""

from collections.abc import Container, Iterable
from dataclasses import replace
from typing import cast

from core.document import Block, ReadPage, Role
from core.labels.page import Kind, LabelledItem, LabelledLine, LabelledPage, LabelledPart, PartRole

_KIND_OF_LOOSE_BLOCK: dict[Role, Kind] = {
    Role.MASTHEAD: "masthead",
    Role.ADVERT: "advert",
    Role.TABLE: "table",
    Role.PICTURE: "photo",
    Role.CAPTION: "photo",
}


def label_page(
    read: ReadPage, verified_line_ids: Container[str] = (), is_checked: bool = False
) -> LabelledPage:
    """Return the page's stories, roles and order as labels for its upright image.

    Its title, date and number are left out, as checking a page does not check those.
    """
    page = read.page
    unclaimed = {block.id: block for block in page.blocks}

    def claim(block_ids: Iterable[str]) -> tuple[LabelledPart, ...]:
        blocks = [unclaimed.pop(block_id) for block_id in block_ids]
        parts = [_label_block(block, verified_line_ids) for block in blocks]
        # A subhead between two blocks of the text is a crosshead.
        body = [n for n, part in enumerate(parts) if part.role == "body"] or [0]
        return tuple(
            replace(part, role="crosshead")
            if part.role == "subhead" and body[0] < n < body[-1]
            else part
            for n, part in enumerate(parts)
        )

    items = [LabelledItem("article", claim(a.block_ids), a.headline) for a in read.articles]
    items += [
        LabelledItem(cast(Kind, item.kind.value), claim(item.block_ids)) for item in read.items
    ]
    items += [
        LabelledItem(_KIND_OF_LOOSE_BLOCK.get(block.role, "ignore"), claim([block.id]))
        for block in list(unclaimed.values())
    ]
    return LabelledPage(page.width, page.height, tuple(items), is_checked=is_checked)


def _label_block(block: Block, verified_line_ids: Container[str]) -> LabelledPart:
    lines = tuple(
        LabelledLine(
            line.text, line.band.points, line.band.height, verified=line.id in verified_line_ids
        )
        for line in block.lines
    )
    areas = (block.box,) if block.role is Role.PICTURE else ()
    return LabelledPart(part_role(block.role), lines, areas)


def part_role(role: Role) -> PartRole:
    """Return the labels' name for a block's role."""
    is_other = role in (Role.MASTHEAD, Role.ADVERT, Role.PICTURE)
    return "other" if is_other else cast(PartRole, role.value)
