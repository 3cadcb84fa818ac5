"""Which blocks of a page can be read."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from core.preprocess import Prepared
from core.recognize.labelled_strips import LabelledStrip, confidence_of
from core.recognize.slivers import find_slivers
from core.segment.blocks import group_into_blocks
from core.segment.layout import Layout

# In core heights: less text than this, about two lines, is too little to be judged alone.
MIN_PASSAGE = 45
# On an illegible page, fewer characters than this can read well by chance.
MIN_HEADING = 8
# Every page has a few illegible scraps, such as logos. More than this share of it is lost text.
MAX_SCRAPS = 0.15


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
class SortedStrips:
    """A page's strips by what becomes of them."""

    kept: list[LabelledStrip] = field(default_factory=list)
    # Blocks that are left out as noise, and blocks among the kept strips that read poorly.
    unread: list[list[LabelledStrip]] = field(default_factory=list)
    poor: list[list[LabelledStrip]] = field(default_factory=list)
    cut_off: list[LabelledStrip] = field(default_factory=list)

    def add_losses_of(self, other: "SortedStrips") -> None:
        """Count what another part of the page lacks, or reads poorly, as this one's too."""
        self.unread += other.unread
        self.poor += other.poor
        self.cut_off += other.cut_off


def mean_confidence(labelled: Iterable[LabelledStrip]) -> float:
    """Return the confidence of all the strips' characters together."""
    return confidence_of([p for strip in labelled for p in strip.probabilities])


def count_characters(labelled: Iterable[LabelledStrip]) -> int:
    """Return how many characters the strips hold."""
    return sum(len(strip.probabilities) for strip in labelled)


def judge_blocks(
    page: Prepared, layout: Layout, labelled: Sequence[LabelledStrip], standard: Standard
) -> SortedStrips:
    """Decide, block by block, which strips are worth decoding. The kept ones stay in order."""
    blocks = _blocks_of(labelled)
    verdict = SortedStrips(cut_off=find_slivers(page, blocks))
    left_out = set(map(id, verdict.cut_off))
    blocks = [own for block in blocks if (own := [s for s in block if id(s) not in left_out])]
    # A page with no legible passage has no legible headings either, unless they read very well.
    is_hopeless = mean_confidence(
        outside_pictures(layout, labelled)
    ) < standard.hopeless and not any(
        length_in_cores(block) >= MIN_PASSAGE and mean_confidence(block) >= standard.poor
        for block in blocks
    )
    scraps: list[LabelledStrip] = []
    for block in blocks:
        confidence, is_passage = mean_confidence(block), length_in_cores(block) >= MIN_PASSAGE
        if is_hopeless:
            is_unread = confidence < standard.clear or count_characters(block) < MIN_HEADING
        else:
            is_unread = is_passage and confidence < standard.hopeless
        if is_unread:
            left_out.update(map(id, block))
        if (confidence >= standard.poor and not is_unread) or not outside_pictures(layout, block):
            continue
        if is_unread:
            verdict.unread.append(block)
        elif is_passage:
            verdict.poor.append(block)
        elif confidence < standard.hopeless:
            scraps += block
    if length_in_cores(scraps) > MAX_SCRAPS * length_in_cores(labelled):
        verdict.poor.append(scraps)
    verdict.kept = [s for s in labelled if id(s) not in left_out and s.probabilities]
    return verdict


def _blocks_of(labelled: Sequence[LabelledStrip]) -> list[list[LabelledStrip]]:
    blocks: dict[int, list[LabelledStrip]] = defaultdict(list)
    for strip, block in zip(labelled, group_into_blocks([s.track for s in labelled]), strict=True):
        blocks[block].append(strip)
    return list(blocks.values())


def length_in_cores(labelled: Iterable[LabelledStrip]) -> float:
    """Return the lines' length in core heights, which illegible print has as much of as any."""
    return sum((strip.track.right - strip.track.left) / strip.track.core for strip in labelled)


def outside_pictures(layout: Layout, labelled: Iterable[LabelledStrip]) -> list[LabelledStrip]:
    """Return the strips that are not lettering in a picture."""
    return [strip for strip in labelled if not layout.is_in_picture(strip.track)]
