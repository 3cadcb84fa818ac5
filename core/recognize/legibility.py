"""Which blocks of a page can be read and, where one cannot, why."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from core.document import Notice
from core.preprocess import Prepared, sharpness
from core.recognize.labelled_strips import LabelledStrip, confidence_of
from core.recognize.slivers import find_slivers
from core.segment.blocks import group_into_blocks
from core.segment.layout import Layout
from core.segment.maps import STRIDE
from core.segment.untraced import untraced_share

# In core heights: less text than this, about two lines, is too little to be judged alone.
MIN_PASSAGE = 45
# On an illegible page, fewer characters than this can read well by chance.
MIN_HEADING = 8
# Every page has a few illegible scraps, such as logos. More than this share of it is lost text.
MAX_SCRAPS = 0.15
# A page was not read if this share of its fine detail lies outside every line, picture and rule.
MAX_UNTRACED = 0.5
# Letters with a smaller core than this, in pixels, have lost strokes that tell them apart.
MIN_CORE = 7.0
# The steepest edges of sharp print climb more than this share of the contrast in a working pixel.
SOFT_EDGE = 0.25
# A blank scan still has specks and show-through on this share of its area.
BLANK_INK = 0.002

BLANK = Notice("blank", "The page is blank.")
PICTURE = Notice("picture_only", "The page holds only pictures, with no text.")
TOO_SMALL = Notice(
    "too_small", "The print is too small to read well. Scan at 300 dpi, or photograph from closer."
)
BLURRED = Notice(
    "blurred",
    "The page is too blurred to read well. Scan it, or photograph it again in good light.",
)
UNFAMILIAR = Notice(
    "unfamiliar",
    "The text could not be read well. It may be handwritten,"
    " damaged, or in a script other than Devanagari or Latin.",
)
PARTLY_TOO_SMALL = Notice(
    "partly_read",
    "Some of the print is too small to read, and is left out or may be wrong. The rest was read.",
)
PARTLY_UNFAMILIAR = Notice(
    "partly_read",
    "Some of the text is blurred, damaged, handwritten or in another script,"
    " and is left out or may be wrong. The rest was read.",
)
CUT_OFF = Notice("cut_off", "Text that is cut off by the edge of the image is left out.")


@dataclass(frozen=True)
class Standard:
    """The confidence below which a model's text is flagged, and that below which it is noise."""

    poor: float
    hopeless: float

    @property
    def clear(self) -> float:
        """The confidence above which text is surely text."""
        return (1 + self.poor) / 2


STANDARDS = {"print": Standard(0.72, 0.45), "handwriting": Standard(0.5, 0.3)}


@dataclass
class Verdict:
    """A page's strips by what becomes of them."""

    kept: list[LabelledStrip] = field(default_factory=list)
    # Blocks that are left out as noise, and blocks among the kept strips that read poorly.
    unread: list[list[LabelledStrip]] = field(default_factory=list)
    poor: list[list[LabelledStrip]] = field(default_factory=list)
    cut_off: list[LabelledStrip] = field(default_factory=list)


def mean_confidence(labelled: Iterable[LabelledStrip]) -> float:
    """Return the confidence of all the strips' characters together."""
    return confidence_of([p for strip in labelled for p in strip.probabilities])


def count_characters(labelled: Iterable[LabelledStrip]) -> int:
    """Return how many characters the strips hold."""
    return sum(len(strip.probabilities) for strip in labelled)


def judge_blocks(
    page: Prepared, layout: Layout, labelled: Sequence[LabelledStrip], standard: Standard
) -> Verdict:
    """Decide, block by block, which strips are worth decoding. The kept ones stay in order."""
    blocks = _blocks_of(labelled)
    verdict = Verdict(cut_off=find_slivers(page, blocks))
    left_out = set(map(id, verdict.cut_off))
    blocks = [own for block in blocks if (own := [s for s in block if id(s) not in left_out])]
    # A page with no legible passage has no legible headings either, unless they read very well.
    is_hopeless = mean_confidence(
        _outside_pictures(layout, labelled)
    ) < standard.hopeless and not any(
        _length(block) >= MIN_PASSAGE and mean_confidence(block) >= standard.poor
        for block in blocks
    )
    scraps: list[LabelledStrip] = []
    for block in blocks:
        confidence, is_passage = mean_confidence(block), _length(block) >= MIN_PASSAGE
        if is_hopeless:
            is_unread = confidence < standard.clear or count_characters(block) < MIN_HEADING
        else:
            is_unread = is_passage and confidence < standard.hopeless
        if is_unread:
            left_out.update(map(id, block))
        if (confidence >= standard.poor and not is_unread) or not _outside_pictures(layout, block):
            continue
        if is_unread:
            verdict.unread.append(block)
        elif is_passage:
            verdict.poor.append(block)
        elif confidence < standard.hopeless:
            scraps += block
    if _length(scraps) > MAX_SCRAPS * _length(labelled):
        verdict.poor.append(scraps)
    verdict.kept = [s for s in labelled if id(s) not in left_out and s.probabilities]
    return verdict


def _blocks_of(labelled: Sequence[LabelledStrip]) -> list[list[LabelledStrip]]:
    blocks: dict[int, list[LabelledStrip]] = defaultdict(list)
    for strip, block in zip(labelled, group_into_blocks([s.track for s in labelled]), strict=True):
        blocks[block].append(strip)
    return list(blocks.values())


def _length(labelled: Iterable[LabelledStrip]) -> float:
    """Return the lines' length in core heights, which illegible print has as much of as any."""
    return sum((strip.track.right - strip.track.left) / strip.track.core for strip in labelled)


def _outside_pictures(layout: Layout, labelled: Iterable[LabelledStrip]) -> list[LabelledStrip]:
    return [strip for strip in labelled if not layout.is_in_picture(strip.track)]


def notice_for(
    page: Prepared, layout: Layout, verdict: Verdict, standard: Standard
) -> Notice | None:
    """Return what a user must know about the text that a page lacks, or has but should not trust."""
    kept = _outside_pictures(layout, verdict.kept)
    unread = [strip for block in verdict.unread for strip in block]
    if mean_confidence(kept) < standard.poor or _length(kept) < min(MIN_PASSAGE, _length(unread)):
        return _cause(page, layout, [strip for strip in kept + unread if strip.probabilities])
    lost = unread + [strip for block in verdict.poor for strip in block]
    if lost and _is_too_small(page, lost):
        # Headlines stay legible at sizes where the stories under them are lost.
        return TOO_SMALL if _length(unread) > _length(kept) else PARTLY_TOO_SMALL
    if lost or untraced_share(page.working, layout) > MAX_UNTRACED:
        return BLURRED if page.sharpness < SOFT_EDGE / 2 else PARTLY_UNFAMILIAR
    return CUT_OFF if verdict.cut_off else None


def _is_too_small(page: Prepared, labelled: list[LabelledStrip]) -> bool:
    core = np.median([strip.track.core for strip in labelled])
    return bool(core * np.hypot(*page.to_page[:, 1]) < MIN_CORE)


def _cause(page: Prepared, layout: Layout, labelled: list[LabelledStrip]) -> Notice:
    """Return why a whole page gave no good text. `labelled` is all that was found outside pictures."""
    if labelled and _is_too_small(page, labelled):
        return TOO_SMALL
    if not labelled:
        sampled = page.working[::STRIDE, ::STRIDE]
        inked = sampled < float(np.percentile(sampled, 80)) - 45
        if inked.mean() < BLANK_INK:
            return BLANK
        is_sharp = layout.picture.size > 1 and page.sharpness >= SOFT_EDGE / 2
        if is_sharp and np.mean(layout.picture[inked] > 128) > 0.7:
            return PICTURE
    return BLURRED if _is_blurred(page) else UNFAMILIAR


def _is_blurred(page: Prepared) -> bool:
    return page.sharpness < SOFT_EDGE / 2 or sharpness(page.working) < SOFT_EDGE
