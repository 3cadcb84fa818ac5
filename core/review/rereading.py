"""What is stored when a page that has corrections is read again."""

from collections.abc import Sequence

from core.document import ReadPage
from core.review.corrections import Correction, Verdict, corrected
from core.review.retyping import reread


def keep_corrections(
    old: ReadPage, new: ReadPage, changes: Sequence[Correction], keep_layout: bool = False
) -> ReadPage:
    """Return the machine's reading to store, to which the corrections still apply.

    That is the new one, unless corrections or `keep_layout` need the old one's layout and ids.
    """
    if not keep_layout and all(isinstance(change, Verdict) for change in changes):
        return new
    words_now = {line.id: line.words for line in corrected(old, changes).page.lines}
    retyped = {line.id for line in old.page.lines if line.words != words_now[line.id]}
    return reread(old, new, retyped)
