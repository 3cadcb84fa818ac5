"""Tell a paper's front page, which seldom prints its number, from an inner page or a clipping.

An inner page has no large nameplate with a line of volume, issue or price beside it. A clipping is
often pasted under both, so it is told by its size and its stories. In doubt, the answer is no.
"""

from collections.abc import Sequence
from statistics import median

import regex

from core.document import Box, Line, ReadPage, Role
from core.furniture.dates import ISSUE_DETAILS

# The nameplate and the issue line start within this share of the text's width from its top.
MASTHEAD_DEPTH = 0.35
# A nameplate spans this share of the text's width. The name in a folio spans under a quarter.
MIN_NAMEPLATE_WIDTH = 1 / 3
# One kind of detail is not enough for an issue line, since teasers also print "page 5".
MIN_KINDS_OF_DETAIL = 2
# The text of a full sheet, in heights of a line's core. That of a daily is over 210 high, and that
# of a long clipping reaches 130.
MIN_SHEET_WIDTH, MIN_SHEET_HEIGHT = 100, 180
# A nameplate's size, in the same heights. A full sheet's section titles reach 6.
MIN_NAMEPLATE_ON_SHEET, MIN_NAMEPLATE_ON_SMALL_PAGE = 7, 3.5
# A smaller page needs this many stories, each with a headline and this many words. The edge of a
# clipping's neighbour has fewer.
MIN_STORIES, MIN_STORY_WORDS = 2, 30
# A clipping is cut to its story's width, so its headline is a banner, which spans this share of the
# text. Only a full sheet with this many stories may have one.
MIN_BANNER_WIDTH, MANY_STORIES = 0.75, 4
# A pasted nameplate is mostly scaled to fill its clipping. A small page's spans at most this share.
MAX_NAMEPLATE_WIDTH = 0.55
# In a collage, a nameplate's middle is further off centre than this share.
MAX_OFF_CENTRE = 0.1

_FIRST_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")


def is_front_page(read: ReadPage) -> bool:
    """Return whether a page is plainly the front page of an issue."""
    lines = list(read.page.lines)
    if not lines:
        return False
    text, core = Box.around(line.box for line in lines), median(line.band.height for line in lines)
    masthead_end = text.top + MASTHEAD_DEPTH * text.width

    def at_top(*roles: Role) -> list[Line]:
        return [line for line in _lines_of(read, *roles) if line.box.top < masthead_end]

    nameplate = max(at_top(Role.MASTHEAD), key=lambda line: line.band.height, default=None)
    if nameplate is None or nameplate.box.width < MIN_NAMEPLATE_WIDTH * text.width:
        return False
    # An issue line that stands close over a story is often taken for its subhead.
    if not _has_issue_line(at_top(Role.MASTHEAD, Role.SUBHEAD)):
        return False
    # A second issue line belongs to another clipping of a collage.
    if _has_issue_line([line for line in lines if line.box.top >= masthead_end]):
        return False
    return _is_laid_out_as_page(read, nameplate, text, core)


def _is_laid_out_as_page(read: ReadPage, nameplate: Line, text: Box, core: float) -> bool:
    """Return whether an image with a nameplate has the size and stories of a page, not a clipping's.

    `text` is the box round all its lines, and `core` is their usual height.
    """
    stories = sum(len(a.text.split()) >= MIN_STORY_WORDS for a in read.articles if a.headline)
    headlines = _lines_of(read, Role.HEADLINE)
    has_banner = any(line.box.width > MIN_BANNER_WIDTH * text.width for line in headlines)
    size, box = nameplate.band.height / core, nameplate.box
    if text.width >= MIN_SHEET_WIDTH * core and text.height >= MIN_SHEET_HEIGHT * core:
        return size >= MIN_NAMEPLATE_ON_SHEET and (not has_banner or stories >= MANY_STORIES)
    off_centre = abs(box.left + box.right - text.left - text.right) / 2
    return (
        size >= MIN_NAMEPLATE_ON_SMALL_PAGE
        and stories >= MIN_STORIES
        and not has_banner
        and box.width <= MAX_NAMEPLATE_WIDTH * text.width
        and off_centre <= MAX_OFF_CENTRE * text.width
    )


def _lines_of(read: ReadPage, *roles: Role) -> list[Line]:
    return [line for block in read.page.blocks if block.role in roles for line in block.lines]


def _has_issue_line(lines: Sequence[Line]) -> bool:
    """Return whether a row of these lines has several kinds of detail, such as volume and price."""
    details = [
        (line.box, word[0].casefold())
        for line in lines
        for detail in ISSUE_DETAILS.finditer(line.text)
        if (word := _FIRST_WORD.search(detail[0]))
    ]

    def kinds_beside(box: Box) -> set[str]:
        return {kind for at, kind in details if box.top <= (at.top + at.bottom) / 2 <= box.bottom}

    return any(len(kinds_beside(box)) >= MIN_KINDS_OF_DETAIL for box, _ in details)
