"""A page that has been read, and perhaps corrected, as a labelled page."""

from collections.abc import Container, Iterable
from typing import cast

from core.document import Block, ReadPage, Role
from core.labels.page import Kind, LabelledItem, LabelledLine, LabelledPage, LabelledPart, PartRole

_ROLES_WITHOUT_A_PART = (Role.MASTHEAD, Role.ADVERT, Role.PICTURE)
_KIND_OF_LOOSE_BLOCK: dict[Role, Kind] = {
    Role.MASTHEAD: "masthead",
    Role.ADVERT: "advert",
    Role.TABLE: "table",
    Role.PICTURE: "photo",
    Role.CAPTION: "photo",
}


def label_page(read: ReadPage, verified_line_ids: Container[str] = ()) -> LabelledPage:
    """Return the page's stories, roles and order as labels for its upright image."""
    page = read.page
    unclaimed = {block.id: block for block in page.blocks}

    def claim(block_ids: Iterable[str]) -> tuple[LabelledPart, ...]:
        blocks = [unclaimed.pop(block_id) for block_id in block_ids]
        return tuple(_label_block(block, verified_line_ids) for block in blocks)

    items = [LabelledItem("article", claim(a.block_ids), a.headline) for a in read.articles]
    items += [
        LabelledItem(cast(Kind, item.kind.value), claim(item.block_ids)) for item in read.items
    ]
    items += [
        LabelledItem(_KIND_OF_LOOSE_BLOCK.get(block.role, "ignore"), claim([block.id]))
        for block in list(unclaimed.values())
    ]
    return LabelledPage(page.width, page.height, tuple(items), page.title, page.date, page.label)


def _label_block(block: Block, verified_line_ids: Container[str]) -> LabelledPart:
    lines = tuple(
        LabelledLine(
            line.text, line.band.points, line.band.height, verified=line.id in verified_line_ids
        )
        for line in block.lines
    )
    role = "other" if block.role in _ROLES_WITHOUT_A_PART else block.role.value
    areas = (block.box,) if block.role is Role.PICTURE else ()
    return LabelledPart(cast(PartRole, role), lines, areas)
