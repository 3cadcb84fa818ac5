"""What the story network knows of each block alone. Lengths are in body core heights."""

from collections import Counter

import numpy as np

from core.articles.block_table import BlockTable
from core.articles.cues import starts_with_place
from core.articles.features import Features, compress, nearness, prefixed
from core.articles.graphics import around, free_runs
from core.articles.line_table import own_style

# Longer distances than this count as this.
FAR = 80
_SIDES = ("left", "top", "right", "bottom")
_OUTWARDS = np.array([-1, -1, 1, 1])


def block_features(blocks: BlockTable) -> Features:
    """Return columns with a row for each block."""
    return (
        prefixed("type", own_style(blocks.style) | _first_line_style(blocks))
        | prefixed("shape", _shape(blocks))
        | prefixed("place", _place_on_page(blocks))
        | prefixed("grid", _fit_to_grid(blocks))
        | prefixed("rule", _rules_around(blocks))
        | prefixed("picture", _pictures_around(blocks))
        | prefixed("text", _wording(blocks))
        | prefixed("page", {n: np.full(len(blocks), v) for n, v in _whole_page(blocks).items()})
    )


def _first_line_style(blocks: BlockTable) -> Features:
    lines, sizes = blocks.lines, np.sort(blocks.style["size"][blocks.is_heading])
    return {
        "leading": np.tanh(4 * blocks.leading),
        "bold_first_line": np.tanh(
            3 * (blocks.of_first(lines.style["weight"]) - blocks.style["weight"])
        ),
        "bold_lead": np.tanh(3 * blocks.of_first(lines.lead_boldness)),
        "larger_headings": np.log1p(
            len(sizes) - np.searchsorted(sizes, blocks.style["size"] + 0.1)
        ),
    }


def _shape(blocks: BlockTable) -> Features:
    lines, unit = blocks.lines, blocks.lines.body_core
    column = np.average(np.log(lines.width), weights=lines.prose_weights / lines.width)
    last_room = (blocks.right - lines.right[blocks.last]) * ~blocks.is_picture / unit
    indent = (lines.left[blocks.first] - blocks.left) * ~blocks.is_picture / unit
    room_left, room_right = (np.abs(blocks.spans - blocks.boxes[:, [0, 2]]) / unit).T
    return {
        "is_picture": blocks.is_picture,
        "is_table": blocks.is_table,
        "one_line": blocks.line_count == 1,
        "lines": np.log1p(blocks.line_count),
        "width": np.log(blocks.width / unit),
        "height": np.log(blocks.height / unit),
        "width_in_columns": np.tanh(np.log(blocks.width) - column),
        "fill": blocks.mean(lines.width) / blocks.width,
        "ragged_left": blocks.share_of_steps(lines.left),
        "ragged_right": blocks.share_of_steps(lines.right),
        "ragged_centre": blocks.share_of_steps((lines.left + lines.right) / 2),
        "last_line_room": np.tanh(last_room / 3),
        "room_left": compress(room_left / 3),
        "room_right": compress(room_right / 3),
        "centred_in_room": nearness(room_left - room_right, 3) * np.tanh(room_left / 3),
        "first_line_indent": np.tanh(indent / 3),
    }


def _place_on_page(blocks: BlockTable) -> Features:
    unit, graphics = blocks.lines.body_core, blocks.graphics
    inside_print = (around(blocks.boxes) - blocks.boxes) * _OUTWARDS / unit
    inside_image = ((0, 0, graphics.width, graphics.height) - blocks.boxes) * _OUTWARDS / unit
    is_prose = blocks.is_prose
    prose_top = blocks.top[is_prose].min() if is_prose.any() else blocks.top.max()
    features = {
        "under_first_prose": compress(np.clip((blocks.top - prose_top) / unit, -FAR, 30) / 4)
    }
    for n, side in enumerate(_SIDES):
        features[f"from_{side}"] = compress(np.minimum(inside_print[:, n], FAR / 2) / 4)
        features[f"cut_at_{side}"] = nearness(np.maximum(inside_image[:, n], 0), 0.8)
    return features


def _fit_to_grid(blocks: BlockTable) -> Features:
    """Say whether a block's edges are those of the page's columns, and how far the gaps by it run.

    The gap over a story runs on across the story's columns. That over a crosshead does not.
    """
    lines, unit = blocks.lines, blocks.lines.body_core
    features = {}
    for side, of_lines, own in (
        ("left", lines.left, blocks.left),
        ("right", lines.right, blocks.right),
    ):
        edges = np.sort(of_lines)
        alike = np.searchsorted(edges, own + 0.6 * unit) - np.searchsorted(edges, own - 0.6 * unit)
        features[f"{side}_shared"] = np.log1p(np.maximum(alike - blocks.line_count, 0))
    for side, y in (("above", blocks.top - 0.7 * unit), ("below", blocks.bottom + 0.7 * unit)):
        left, right = free_runs(blocks.left, blocks.right, y, blocks.boxes)
        features[f"gap_{side}_runs_left"] = compress(np.minimum(left / unit, FAR) / 4)
        features[f"gap_{side}_runs_right"] = compress(np.minimum(right / unit, FAR) / 4)
    return features


def _rules_around(blocks: BlockTable) -> Features:
    unit = blocks.lines.body_core
    features: Features = {}
    for n, side in enumerate(_SIDES):
        place, start, end = blocks.rules[side].T
        is_found = end > start
        distance = np.clip((place - blocks.boxes[:, n]) * _OUTWARDS[n] / unit, 0, FAR)
        own_start, own_end = blocks.boxes[:, [1, 3] if side in ("left", "right") else [0, 2]].T
        features |= {
            f"{side}_distance": compress(np.where(is_found, distance, FAR) / 2),
            f"{side}_close": nearness(distance, 2) * is_found,
            f"{side}_runs_before": compress((own_start - start) / unit / 3) * is_found,
            f"{side}_runs_after": compress((end - own_end) / unit / 3) * is_found,
        }
    frame_sides = blocks.frame_boxes[:, 2:] - blocks.frame_boxes[:, :2]
    frame_area = frame_sides.prod(axis=1)
    return features | {
        "frame_share_of_page": frame_area / (blocks.graphics.width * blocks.graphics.height),
        "frame_share_filled": np.minimum(blocks.width * blocks.height / frame_area, 1),
        "frame_blocks": np.log(np.bincount(blocks.frame_numbers)[blocks.frame_numbers]),
    }


def _pictures_around(blocks: BlockTable) -> Features:
    unit, graphics = blocks.lines.body_core, blocks.graphics
    left, top, right, bottom = blocks.boxes.T
    areas = {
        "under": (left, top, right, bottom),
        "just_above": (left, top - 2.5 * unit, right, top - 1.5 * unit),
        "above": (left, top - 7 * unit, right, top - 3 * unit),
        "below": (left, bottom + 1.5 * unit, right, bottom + 4 * unit),
        "left": (left - 4 * unit, top, left - 2 * unit, bottom),
        "right": (right + 2 * unit, top, right + 4 * unit, bottom),
    }
    return {name: graphics.picture.mean(np.column_stack(a)) for name, a in areas.items()} | {
        "advert_under": graphics.advert.mean(blocks.boxes) / 255,
        "advert_around": graphics.advert.mean(blocks.boxes + 7 * unit * _OUTWARDS) / 255,
    }


def _wording(blocks: BlockTable) -> Features:
    lines, cues = blocks.lines, blocks.lines.cues
    words = blocks.total(cues["words"])
    per_word = 1 / np.maximum(words, 1)
    page_latin = np.average(cues["latin"], weights=lines.prose_weights)
    openings = [lines.fluency.firsts[stack[0]] for stack in blocks.stacks]
    repeats = Counter(openings)
    repeated = np.zeros(len(blocks))
    # The same town opens story after story.
    repeated[: len(openings)] = [len(word) > 3 and repeats[word] > 1 for word in openings]
    datelines = set(np.flatnonzero(cues["dateline"]).tolist())
    second_lines = np.zeros(len(blocks))
    second_lines[: len(openings)] = [
        not datelines.isdisjoint(stack[1:3]) for stack in blocks.stacks
    ]
    opens_with_place = np.zeros(len(blocks))
    opens_with_place[: len(openings)] = [
        starts_with_place(lines.texts[stack[0]], lines.languages[stack[0]])
        for stack in blocks.stacks
    ]
    opening_cues = (
        "dateline",
        "lead_in",
        "byline_words",
        "bullet",
        "numbered",
        "colon",
        "small_letter",
        "quotation_mark",
    )
    kinds = ("masthead_words", "selling_words", "notice_words", "caption_words")
    return {
        **{f"opens_with_{name}": blocks.of_first(cues[name]) for name in opening_cues},
        **{name: blocks.mean(cues[name]) for name in ("bullet", "colon", "capitals", "digits")},
        **{n: np.sqrt(blocks.mean(cues[n])) for n in (*kinds, "contact", "reference")},
        "opens_with_place": opens_with_place,
        "by_pointer_back": np.minimum(blocks.total(blocks.text.is_by_pointer_back), 1),
        "by_pointer_onward": blocks.of_last(blocks.text.is_by_pointer_onward),
        "ends_with_dots": blocks.of_last(cues["ends_with_dots"]),
        "ends_with_hyphen": blocks.of_last(cues["hyphen"]),
        "ends_with_sign_off": blocks.of_last(cues["sign_off"]),
        "masthead_by_rule": blocks.mean(blocks.text.is_masthead),
        "dateline_follows": second_lines,
        "opening_repeats": repeated,
        "opens_sentence": blocks.of_first(lines.opens_sentence),
        "ends_sentence": blocks.of_last(cues["ends_sentence"]),
        "ends_with_byline": blocks.of_last(cues["byline_words"]),
        "words": np.log1p(words),
        "stop_words": blocks.total(cues["stop_words"]) * per_word,
        "sentence_marks": np.minimum(blocks.total(cues["sentence_marks"]) * per_word, 0.12),
        "other_script": np.abs(blocks.mean(cues["latin"]) - page_latin) * ~blocks.is_picture,
        "illegible": blocks.mean(lines.confidence < 0.6),
    }


def _whole_page(blocks: BlockTable) -> dict[str, float]:
    lines = blocks.lines
    return {
        "width": float(np.log((blocks.right.max() - blocks.left.min()) / lines.body_core)),
        "largest_type": float(blocks.style["size"].max()),
        "datelines": float(np.tanh(blocks.of_first(lines.cues["dateline"]).sum() / 2)),
    }
