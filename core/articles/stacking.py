"""Lines into blocks: is the line below the next line of the same text?"""

from dataclasses import dataclass

import numpy as np

from core.articles.features import Features, compress, nearness, prefixed
from core.articles.graphics import Graphics
from core.articles.line_table import LineTable, own_style, style_differences
from core.articles.page_text import PageText
from core.runs import pairs_in_ranges

# The widest leading that still makes a block, in core heights.
MAX_LEADING = 4.2
# Lines of one block share at least this much of the narrower one's width.
MIN_OVERLAP = 0.25
# Lines are joined only at these log odds. The story network can mend a cut, but not a false join.
MIN_JOINING_ODDS = 2.0
_CUES = (
    "ends_sentence",
    "dateline",
    "lead_in",
    "byline_words",
    "bullet",
    "digits",
    "ends_with_dots",
    "colon",
    "small_letter",
    "hyphen",
    "sign_off",
)


@dataclass(frozen=True)
class LinePairs:
    """Indexes of lines that stand one over the other, and the distance between their middles."""

    upper: np.ndarray
    lower: np.ndarray
    pitch: np.ndarray


def adjacent_lines(text: PageText) -> LinePairs:
    """Return the pairs of loose lines that overlap sideways, with no other line between them."""
    lines = text.lines
    order = np.argsort(lines.y)
    ys = lines.y[order]
    starts = np.arange(1, len(ys) + 1)
    ends = np.searchsorted(ys, ys + (MAX_LEADING + 1) * lines.core[order])
    upper, lower = (order[places] for places in pairs_in_ranges(starts, ends))
    left = np.maximum(lines.left[upper], lines.left[lower])
    right = np.minimum(lines.right[upper], lines.right[lower])
    pitch = lines.y_at(lower, (left + right) / 2) - lines.y_at(upper, (left + right) / 2)
    smaller = np.minimum(lines.core[upper], lines.core[lower])
    is_near = (
        (right - left > MIN_OVERLAP * np.minimum(lines.width[upper], lines.width[lower]))
        & (pitch > smaller)
        & (pitch < MAX_LEADING * lines.core[upper])
    )
    upper, lower, pitch, smaller = (v[is_near] for v in (upper, lower, pitch, smaller))
    is_nearest = (pitch < _least(upper, pitch, len(lines))[upper] + smaller) & (
        pitch < _least(lower, pitch, len(lines))[lower] + smaller
    )
    is_nearest &= np.maximum(upper, lower) < text.loose_count
    return LinePairs(upper[is_nearest], lower[is_nearest], pitch[is_nearest])


def _least(index: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    least = np.full(count, np.inf)
    np.minimum.at(least, index, values)
    return least


def line_pair_features(text: PageText, pairs: LinePairs) -> Features:
    """Describe each pair, with the line over it and the line under it."""
    lines, upper, lower, pitch = text.lines, pairs.upper, pairs.lower, pairs.pitch
    core = (lines.core[upper] + lines.core[lower]) / 2
    above, below = np.arange(len(lines)), np.arange(len(lines))
    above[lower], below[upper] = upper, lower
    style = own_style(lines.style)

    def change(first: np.ndarray, second: np.ndarray) -> Features:
        left = (lines.left[second] - lines.left[first]) / core
        right = (lines.right[second] - lines.right[first]) / core
        shifts = {"left": left, "right": right, "centre": (left + right) / 2, "width": right - left}
        return (
            {name: compress(shift) for name, shift in shifts.items()}
            | {f"same_{name}": nearness(shift, 0.6) for name, shift in shifts.items()}
            | style_differences(lines.style, first, second)
        )

    def own(line: np.ndarray) -> Features:
        return (
            {name: values[line] for name, values in style.items()}
            | {name: lines.cues[name][line] for name in _CUES}
            | {"masthead": text.is_masthead[line], "by_pointer": text.is_by_pointer_back[line]}
            | {"length": np.log(lines.width[line] / core), "bold_lead": lines.lead_boldness[line]}
        )

    return (
        _spacing(lines, pairs)
        | _graphics_between(lines, text.graphics, pairs)
        | prefixed("change", change(upper, lower))
        | prefixed("change_above", change(above[upper], upper))
        | prefixed("change_below", change(lower, below[lower]))
        | prefixed("upper", own(upper))
        | prefixed("lower", own(lower))
        | {
            "pitch": pitch / core,
            "opens_sentence": lines.opens_sentence[lower],
            "fluency": lines.fluency.between(upper, lower),
        }
    )


def _spacing(lines: LineTable, pairs: LinePairs) -> Features:
    upper, lower, pitch, count = pairs.upper, pairs.lower, pairs.pitch, len(lines)
    leading = 2 * pitch / (lines.core[upper] + lines.core[lower])
    is_ordinary = np.abs(lines.style["size"][upper]) + np.abs(lines.style["size"][lower]) < 0.25
    usual = np.median(leading[is_ordinary]) if is_ordinary.any() else 2.0
    features = {
        "pitch_against_page": np.tanh(3 * np.log(leading / usual)),
        "upper_has_several": np.bincount(upper, minlength=count)[upper] > 1,
        "lower_has_several": np.bincount(lower, minlength=count)[lower] > 1,
    }
    for side, other in (
        ("above", _least(lower, pitch, count)[upper]),
        ("below", _least(upper, pitch, count)[lower]),
    ):
        features[f"line_{side}"] = np.isfinite(other)
        ratio = pitch / np.where(np.isfinite(other), other, pitch)
        features[f"pitch_against_{side}"] = np.tanh(4 * np.log(ratio))
    return features


def _graphics_between(lines: LineTable, graphics: Graphics, pairs: LinePairs) -> Features:
    left = np.maximum(lines.left[pairs.upper], lines.left[pairs.lower])
    right = np.minimum(lines.right[pairs.upper], lines.right[pairs.lower])
    y, core = lines.y_at(pairs.upper, (left + right) / 2), lines.core[pairs.upper]

    def band(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
        return np.column_stack([left, y + top, right, y + bottom])

    between = band(0.1 * pairs.pitch, 0.8 * pairs.pitch)
    # A frame or a tint often shows best at the lines' ends.
    ends = {
        "upper": (lines.left[pairs.upper], lines.right[pairs.upper], y),
        "lower": (lines.left[pairs.lower], lines.right[pairs.lower], y + pairs.pitch),
    }
    flanked = {
        name: sum(
            graphics.upright_rules.count_in(
                np.column_stack([level - core / 2, a, level + core / 2, b])
            )
            > 0.5
            for a, b in ((start - 1.6 * core, start), (end, end + 1.6 * core))
        )
        for name, (start, end, level) in ends.items()
    }
    return {
        "rule_between": np.minimum(graphics.level_rules.count_in(between), 1),
        "rules_beside_differ": np.abs(flanked["upper"] - flanked["lower"]),
        "picture_two_above": graphics.picture.mean(band(-4.4 * core, -3.8 * core)),
        "picture_above": graphics.picture.mean(band(-2.2 * core, -1.6 * core)),
        "in_picture": graphics.picture.mean(between),
    }


def stack_lines(count: int, pairs: LinePairs, log_odds: np.ndarray) -> list[list[int]]:
    """Join lines into blocks, surest pair first, so that no line has two lines after it."""
    following, has_previous = {}, set()
    order = np.argsort(-log_odds, kind="stable")[: np.count_nonzero(log_odds > 0)]
    for upper, lower in zip(pairs.upper[order].tolist(), pairs.lower[order].tolist(), strict=True):
        if upper not in following and lower not in has_previous:
            following[upper] = lower
            has_previous.add(lower)
    stacks = [[line] for line in range(count) if line not in has_previous]
    for stack in stacks:
        while stack[-1] in following:
            stack.append(following[stack[-1]])
    return stacks
