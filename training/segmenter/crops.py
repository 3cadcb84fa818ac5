"""Cut training examples from sheets, as a scanner, a phone or the first look at a page would see them."""

import random
from dataclasses import dataclass

import cv2
import numpy as np

from core.preprocess.survey import stretch_contrast
from core.segment.maps import BAND_STRIDE, STRIDE, WORKING_CORE, core_height, network_input
from training.segmenter.damage import harm, with_coloured_marks, with_hard_shadow, with_show_through
from training.segmenter.sheets import UNIT_WEIGHT, Sheet
from training.synth.capture import View, expose, random_view, wear

CROP = 384
# The shares of crops that show a page before its scale, skew and turn are known, and shrunk for
# the pass that finds large type.
FIRST_LOOK_SHARE, COARSE_SHARE = 0.17, 0.17
# The share of crops round a heading's end, a drop cap or a page number.
HARD_SHARE = 0.55
# In pixels: lines of a smaller core cannot be told apart, and larger ones are the other pass's.
MIN_CORE, MAX_CORE = 4.0, 90.0


@dataclass(frozen=True)
class Crop:
    """The network's input, and its targets from 0 to 1 with the weight of each in the loss."""

    cells: np.ndarray
    band: np.ndarray
    band_weight: np.ndarray
    # By the names of the network's other maps.
    targets: dict[str, np.ndarray]
    weights: dict[str, np.ndarray]


def random_crop(sheet: Sheet, rng: random.Random) -> Crop:
    """Return a part of the sheet."""
    dice = rng.random()
    is_first_look, is_coarse = dice < FIRST_LOOK_SHARE, dice > 1 - COARSE_SHARE
    zoom = 2 ** rng.uniform(-0.9, 1.5) if is_first_look else rng.lognormvariate(0, 0.13)
    scale = WORKING_CORE / sheet.core * zoom
    if is_coarse:
        sheet = sheet.coarse
        scale *= 1 if sheet.is_real else rng.uniform(1, 1.7)
    turns = rng.choices([0, 1, 2, 3], [3, 1, 2, 1])[0] if is_first_look else 0
    is_phone = rng.random() < (0.2 if sheet.is_real else 0.35)
    is_askew = is_first_look and rng.random() < 0.4
    degrees = rng.uniform(-17, 17) if is_askew else rng.gauss(0, 1.8 if is_phone else 0.3)
    centre = _random_centre(sheet, CROP / scale, rng)
    is_untouched = sheet.is_real and not (is_first_look or is_phone) and rng.random() < 0.5
    if is_untouched:
        scale, degrees, centre = 1, 0, (round(centre[0]), round(centre[1]))
    view = random_view((CROP, CROP), centre, scale, degrees + 90 * turns, is_phone, rng)
    if is_untouched or (is_coarse and rng.random() < 0.7):
        grey = view.of(sheet.grey, 250)
    else:
        grey = expose(
            sheet.grey, view, is_phone, rng, harsh=not sheet.is_real or rng.random() < 0.3
        )
        # Reading stretches a page's contrast, so faint print is rare beside faint show-through.
        if rng.random() < 0.85:
            grey = stretch_contrast(grey)
    planes = _planes_in(view, sheet, scale)
    colour = _recoloured(view.at(BAND_STRIDE, 2).of(sheet.colour, (255,) * 3), rng)
    if rng.random() < 0.17:
        behind = _random_centre(sheet, CROP / scale, rng)
        back = random_view((CROP, CROP), behind, scale, 90 * turns, False, rng)
        grey = with_show_through(grey, back.of(sheet.grey, 255), rng)
    if not is_coarse:
        grey, colour = _worn(grey, colour, rng)
    if not turns and not is_first_look and rng.random() < 0.23:
        grey = harm(grey, planes, rng)
    cells = network_input(grey, colour if rng.random() < 0.75 else None)
    band = view.at(BAND_STRIDE).of(sheet.band)
    band_weight = view.at(BAND_STRIDE, 2).of(sheet.planes["weight"], (UNIT_WEIGHT,))
    # Real labels have no drop caps, though their pages do.
    planes["caps_known"] = np.full_like(planes["known"], 25 if sheet.is_real else 255)
    return _crop(
        cells, band / np.float32(255), band_weight / np.float32(UNIT_WEIGHT), planes, turns
    )


def _random_centre(sheet: Sheet, side: float, rng: random.Random) -> tuple[float, float]:
    """Return the middle of a crop that is `side` of the sheet's pixels across."""
    height, width = sheet.grey.shape
    x, y = rng.uniform(0, width), rng.uniform(0, height)
    if len(sheet.points) and rng.random() < HARD_SHARE:
        x, y = rng.choice(sheet.points) + [rng.uniform(-0.25, 0.25) * side for _ in range(2)]
    # Less is learnt from what lies beyond the sheet.
    margin = rng.choice([0.4, 0.4, 0.4, 0.4, 0.1]) * side
    across, down = (min(margin, length / 2) for length in (width, height))
    return float(np.clip(x, across, width - across)), float(np.clip(y, down, height - down))


def _planes_in(view: View, sheet: Sheet, scale: float) -> dict[str, np.ndarray]:
    cells = view.at(STRIDE, 2)
    planes = {name: cells.of(plane) for name, plane in sheet.planes.items()}
    planes["known"] = cells.of(sheet.planes["known"], (255,))
    planes["size"] = np.clip(planes["size"] + 40 * np.log2(scale, dtype=np.float32), 0, 255)
    return planes | {name: np.zeros_like(planes["text"]) for name in ("damaged", "unsure", "gone")}


def _recoloured(colour: np.ndarray, rng: random.Random) -> np.ndarray:
    """Return the colours changed, on paper or under light of some tint."""
    mixing = np.eye(3)[rng.sample(range(3), 3)] if rng.random() < 0.5 else np.eye(3)
    strength = rng.uniform(0.5, 1.4)
    mixing = strength * mixing + (1 - strength) / 3
    if rng.random() < 0.3:
        mixing *= [[rng.uniform(0.85, 1)], [rng.uniform(0.85, 1)], [rng.uniform(0.65, 1)]]
    return cv2.transform(colour, mixing)


def _worn(
    grey: np.ndarray, colour: np.ndarray, rng: random.Random
) -> tuple[np.ndarray, np.ndarray]:
    if rng.random() < 0.06:
        grey = wear(grey, rng, "yellowed")
    if rng.random() < 0.07:
        grey, colour = with_coloured_marks(grey, colour, rng)
    if rng.random() < 0.07:
        grey = with_hard_shadow(grey, rng)
    return grey, colour


def _crop(
    cells: np.ndarray,
    band: np.ndarray,
    band_weight: np.ndarray,
    planes: dict[str, np.ndarray],
    turns: int,
) -> Crop:
    """Return the targets and weights for planes that show a sheet turned by quarter turns."""
    cores = core_height(cv2.dilate(planes["size"], np.ones((3, 3), np.uint8)))
    level = {name: plane / np.float32(255) for name, plane in planes.items()}
    text, is_across = level["text"] * (1 - level["gone"]), turns % 2 == 0
    near_text = cv2.dilate(text, np.ones((3, 3), np.uint8)) > 0.1
    in_range = np.where(near_text & (cores < MIN_CORE), 0.1, np.where(cores > MAX_CORE, 0.2, 1))
    known = (level["known"] * in_range).astype(np.float32)
    # Harmed text may be traced or not, but nothing is where the paper is torn away.
    sure = known * (1 - level["unsure"])
    on_text = (text > 0.6) * level["known"] * (1 - level["unsure"]) * is_across
    targets = level | {
        "upside_down": np.full_like(text, turns == 2),
        "sideways": text * (not is_across),
        "line_end": level["line_end"] * is_across,
        "drop_cap": level["drop_cap"] * (turns == 0),
    }
    whole = 1 - level["unsure"]
    weights = {
        "size": on_text * np.minimum(planes["weight"] / UNIT_WEIGHT, 2) ** 2,
        "reversed": on_text,
        "upside_down": on_text,
        "sideways": sure,
        "picture": whole * level["known"],
        "rule": whole,
        "advert": whole,
        "line_end": sure * np.where(cores > 1.3 * WORKING_CORE, 2, 1),
        "drop_cap": sure * level["caps_known"] * (1 + 4 * level["drop_cap"]) * (turns != 2),
        "damaged": np.maximum(level["known"], 3 * level["damaged"]),
    }
    gone, sure = (cv2.resize(plane, band.shape) for plane in (level["gone"], sure))
    return Crop(cells, band * (1 - gone) * is_across, band_weight * sure + gone, targets, weights)
