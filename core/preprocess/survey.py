"""A first look at samples of a page: how large its text is, and which way it runs."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from onnxruntime import InferenceSession

from core.segment import maps
from core.segment.tracing import trace_lines
from core.segment.tracks import Track

# The grey level of paper in the working image.
PAPER = 250
# A large page is judged by a mosaic of tiles, each this many pixels square.
TILE, TILES_ACROSS, TILES_DOWN = 224, 3, 3
# Body text is within the network's range when a page of any kind has about this long side.
FIRST_SIDE = 2400
# Fewer band pixels than two short words have is no evidence of text.
MIN_EVIDENCE = 60
# A page stays as it was saved unless this many times more of its text runs the other way.
SIDEWAYS_MAJORITY = 1.5


# Given an image, its lines and the page network's own opinion, says whether they are upside down.
OrientationCheck = Callable[[np.ndarray, Sequence[Track], bool], bool]


@dataclass(frozen=True)
class Survey:
    """The size and direction of a page's body text."""

    # The core height, in the page's own pixels.
    core: float
    # Clockwise quarter turns that set the text upright, and the skew that is left, in degrees.
    turns: int
    skew: float


@dataclass(frozen=True)
class _Look:
    """What the network saw at one scale, in a sample that is turned so that its lines run across."""

    survey: Survey
    # The number of pixels that it took for text.
    evidence: float
    sample: np.ndarray
    seen: maps.Maps


def survey(
    grey: np.ndarray, network: InferenceSession, check: OrientationCheck | None = None
) -> Survey | None:
    """Return the survey of a page, or None if no text shows at any scale."""
    first = min(1.0, FIRST_SIDE / max(grey.shape))
    best = None
    for scale in (first, first * 0.35, first * 2.2):
        look = _look(grey, scale, network)
        if look and not 0.7 < look.survey.core * scale / maps.WORKING_CORE < 2.3:
            look = _look(grey, min(maps.WORKING_CORE / look.survey.core, 3), network) or look
        if look and (best is None or look.evidence > best.evidence):
            best = look
        if best and best.evidence > 10 * MIN_EVIDENCE:
            break
    if best is None or check is None:
        return best.survey if best else None
    is_upside_down = check(best.sample, trace_lines(best.seen), best.survey.turns >= 2)
    return replace(best.survey, turns=best.survey.turns % 2 + 2 * is_upside_down)


def _look(grey: np.ndarray, scale: float, network: InferenceSession) -> _Look | None:
    sample = _mosaic(grey, scale)
    seen, turns = maps.predict(network, sample), 0
    across = np.count_nonzero(seen.band > 128)
    if np.count_nonzero(seen.sideways > 128) * 8 > across:
        turned = cv2.rotate(sample, cv2.ROTATE_90_CLOCKWISE)
        seen_turned = maps.predict(network, turned)
        if np.count_nonzero(seen_turned.band > 128) > SIDEWAYS_MAJORITY * across:
            sample, seen, turns = turned, seen_turned, 1
    text = seen.band[::2, ::2] > 128
    if np.count_nonzero(text) * 4 < MIN_EVIDENCE:
        return None
    cores = maps.core_height(seen.size[text])
    # Weighted by the number of letters and not by their area, so that headlines count for little.
    letters = cores**-2
    if np.average(seen.upside_down[text], weights=letters) > 128:
        turns += 2
    core = weighted_median(cores, letters)
    return _Look(Survey(core / scale, turns, _skew(seen.band)), 4.0 * len(cores), sample, seen)


def _mosaic(grey: np.ndarray, scale: float) -> np.ndarray:
    """Return the busiest tiles of the page at this scale, or all of it if it is small."""
    # A tile is cut a little too large, as halving drops odd rows and columns.
    side = math.ceil((TILE + 2) / scale)
    if grey.size <= side**2 * TILES_ACROSS * TILES_DOWN * 1.3 or min(grey.shape) < side:
        return stretch_contrast(resize(grey, scale))
    step, reach = max(1, side // 40), max(1, round(2 / scale))
    tiles = [
        grey[top : top + side, left : left + side]
        for top in np.linspace(0, grey.shape[0] - side, -(-grey.shape[0] // side), dtype=int)
        for left in np.linspace(0, grey.shape[1] - side, -(-grey.shape[1] // side), dtype=int)
    ]
    tiles.sort(
        key=lambda t: (
            -cv2.norm(t[reach::step, reach::step], t[:-reach:step, :-reach:step], cv2.NORM_L1)
        )
    )
    busiest = tiles[: max(TILES_ACROSS * TILES_DOWN, len(tiles) // 4)]
    chosen = [
        stretch_contrast(resize(busiest[n], scale)[:TILE, :TILE])
        for n in np.linspace(0, len(busiest) - 1, TILES_ACROSS * TILES_DOWN, dtype=int)
    ]
    return np.vstack([np.hstack(chosen[n::TILES_DOWN]) for n in range(TILES_DOWN)])


def _skew(band: np.ndarray) -> float:
    """Return the median slope of the long bands, in degrees."""
    contours, _ = cv2.findContours(
        (band > 128).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    angles, lengths = [], []
    for m in map(cv2.moments, contours):
        if m["m00"] > 20 and m["mu20"] > 8 * m["mu02"]:
            angles.append(math.degrees(math.atan2(2 * m["mu11"], m["mu20"] - m["mu02"]) / 2))
            lengths.append(m["mu20"] / m["m00"])
    return weighted_median(np.array(angles), np.array(lengths)) if angles else 0.0


def weighted_median(values: np.ndarray, weights: np.ndarray) -> float:
    """Return the value with half of the weight on each side of it."""
    return float(np.quantile(values, 0.5, weights=weights, method="inverted_cdf"))


def whole_scales(image: np.ndarray, scale: float) -> np.ndarray:
    """Return the scales across and down, nearest to this one, that give a whole number of pixels."""
    sides = np.array(image.shape[1::-1])
    return np.maximum(np.rint(sides * scale), 1) / sides


def resize(image: np.ndarray, scale: float) -> np.ndarray:
    """Return the image at exactly its `whole_scales`.

    It is first halved as often as fits, which is the quickest way to average it.
    """
    scales = whole_scales(image, scale)
    while scales.max() < 0.5:
        image, scales = maps.shrunk(image, 2), 2 * scales
    # Interpolation alone would leave faint print, such as show-through, sharper than in training.
    method = cv2.INTER_AREA if scales.min() < 0.7 else cv2.INTER_LINEAR
    return cv2.resize(image, None, fx=scales[0], fy=scales[1], interpolation=method)


def percentiles(
    grey: np.ndarray, percents: Sequence[float], mask: np.ndarray | None = None
) -> list[int]:
    """Return the levels that so many percent of the pixels, or of those in the mask, do not exceed."""
    counts = cv2.calcHist([grey], [0], mask, [256], [0, 256]).cumsum(dtype=float)
    return counts.searchsorted(np.multiply(percents, counts[-1] / 100)).tolist()


def stretch_contrast(grey: np.ndarray) -> np.ndarray:
    """Make paper white, and faint ink darker by a factor of three at most."""
    sample = np.ascontiguousarray(grey[::4, ::4])
    [paper] = percentiles(sample, (90,))
    # A scanner's black border is no ink: only what has paper close round it is.
    is_near_paper = (
        cv2.morphologyEx(sample, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8)) >= (paper + 1) // 2
    )
    [ink] = percentiles(sample, (1,), is_near_paper.view(np.uint8))
    gain = 235 / max(paper - ink, 78)
    return cv2.addWeighted(grey, gain, grey, 0, PAPER - paper * gain)
