"""What happens to a part of a page: shadows, marks, and harm that leaves its text unreadable."""

import random

import cv2
import numpy as np

from core.segment.maps import STRIDE, core_height
from training.synth.capture import smooth_noise, wear

# In core heights: print that is blurred by this much cannot be read.
ILLEGIBLE_BLUR = 0.16
# In pixels: text that was torn away can be told this far from what is left.
TEAR_REACH = 24


def with_hard_shadow(grey: np.ndarray, rng: random.Random) -> np.ndarray:
    """Return the image with the shadow of a hand or a phone on it."""
    shadow: np.ndarray = _patch(
        grey.shape, rng.uniform(100, 500), rng.uniform(100, 500), rng
    ).astype(np.float32)
    shadow = cv2.GaussianBlur(shadow[::2, ::2], (0, 0), rng.uniform(0.5, 3))
    light = 1 - rng.uniform(0.25, 0.8) * cv2.resize(shadow, grey.shape[::-1])
    return (grey * light).astype(np.uint8)


def with_show_through(grey: np.ndarray, back: np.ndarray, rng: random.Random) -> np.ndarray:
    """Return the image with the print of its other side, `back`, showing through faint and mirrored."""
    ghost = cv2.GaussianBlur(back[:, ::-1], (0, 0), rng.uniform(0.4, 1.5)) / np.float32(255)
    return (grey * (1 - rng.uniform(0.08, 0.42) * (1 - ghost))).astype(np.uint8)


def with_coloured_marks(
    grey: np.ndarray, colour: np.ndarray, rng: random.Random
) -> tuple[np.ndarray, np.ndarray]:
    """Return the image, and its half-size colours, with pen marks and watermarks in one colour."""
    marks = wear(np.full_like(grey, 255), rng, "marked") / np.float32(255)
    absorbed = np.array([rng.choice([0.1, 1.0, rng.random()]) for _ in range(3)], np.float32)
    tinted = colour * (1 - (1 - marks[::2, ::2, None]) * absorbed)
    return (grey * marks).astype(np.uint8), tinted.astype(np.uint8)


def harm(grey: np.ndarray, planes: dict[str, np.ndarray], rng: random.Random) -> np.ndarray:
    """Return the image with some text blurred, covered or torn off, and mark that in its planes."""
    rows, columns = np.nonzero(planes["text"] > 200)
    if not len(rows):
        return grey
    # Headings cover few cells, so the larger of two is taken.
    n = max(rng.choices(range(len(rows)), k=2), key=lambda n: planes["size"][rows[n], columns[n]])
    centre, cores = (STRIDE * columns[n], STRIDE * rows[n]), core_height(planes["size"])
    core, kind = (
        float(cores[rows[n], columns[n]]),
        rng.choice(["blur", "blot", "tear", "tear", "blur"]),
    )
    is_lost = cv2.dilate(planes["text"], np.ones((3, 3), np.uint8)) > 100
    if kind == "tear":
        mask = _torn_part(grey.shape, centre, rng)
        # A tear on a ground of the paper's own shade looks too much like a paragraph's ragged end.
        paper = float(np.percentile(grey, 85))
        step = rng.choice([rng.uniform(10, 40), rng.uniform(10, 0.9 * paper + 10)])
        ground = paper + step if paper + step < 255 and rng.random() < 0.5 else paper - step
        harmed = ground + rng.uniform(0, 4) * smooth_noise(grey.shape, rng.uniform(2, 40), rng)
        is_lost &= (
            cv2.distanceTransform(mask[::STRIDE, ::STRIDE], cv2.DIST_L1, 3) < TEAR_REACH / STRIDE
        )
    else:
        height = core * rng.choice([1.9, 1.9, rng.uniform(3, 12)])
        mask = _patch(grey.shape, core * rng.uniform(5, 45), height, rng, centre)
        if kind == "blur":
            spread = min(core * rng.uniform(ILLEGIBLE_BLUR, 0.45), 14)
            harmed = cv2.GaussianBlur(grey, (0, 0), spread)
            is_lost &= cores * ILLEGIBLE_BLUR < 1.2 * spread
        else:
            mask &= smooth_noise(grey.shape, core * rng.uniform(1, 4), rng) > -1.2
            smear = cv2.GaussianBlur(grey, (0, 0), 3) * rng.uniform(0.2, 0.8)
            harmed = smear + 12 * smooth_noise(grey.shape, rng.uniform(3, 12), rng)
    cells = mask[STRIDE // 2 :: STRIDE, STRIDE // 2 :: STRIDE]
    # A line that is only grazed can still be read.
    planes["damaged"] = 255 * (is_lost & (cv2.erode(cells, np.ones((3, 1), np.uint8)) > 0)).view(
        np.uint8
    )
    planes["unsure"] = 255 * cv2.dilate(cells, np.ones((3, 3), np.uint8))
    planes["gone"] = 255 * cells * (kind == "tear")
    cover = cv2.blur(
        mask.astype(np.float32), (2, 2) if kind == "tear" else (rng.randint(1, 7),) * 2
    )
    return np.clip(grey + (np.float32(harmed) - grey) * cover, 0, 255).astype(np.uint8)


def _patch(
    shape: tuple[int, ...],
    width: float,
    height: float,
    rng: random.Random,
    centre: tuple[float, float] | None = None,
) -> np.ndarray:
    """Return the mask of an oval or a rectangle: level round a given centre, or else anywhere."""
    angle = rng.gauss(0, 1) if centre else rng.uniform(0, 180)
    x, y = centre or (rng.uniform(0, shape[1]), rng.uniform(0, shape[0]))
    box, mask = ((float(x), float(y)), (width, height), angle), np.zeros(shape, np.uint8)
    if rng.random() < 0.4:
        return cv2.ellipse(mask, box, (1,), -1)
    return cv2.fillConvexPoly(mask, cv2.boxPoints(box).astype(np.int32), (1,))


def _torn_part(
    shape: tuple[int, ...], point: tuple[float, float], rng: random.Random
) -> np.ndarray:
    """Return the mask of all that lies beyond a slanting, bent and ragged edge through a point."""
    angle = np.radians(rng.uniform(15, 75) + 90 * rng.randrange(4))
    x = np.arange(shape[1], dtype=np.float32)[None] - point[0]
    y = np.arange(shape[0], dtype=np.float32)[:, None] - point[1]
    across, along = x * np.cos(angle) + y * np.sin(angle), y * np.cos(angle) - x * np.sin(angle)
    rags = sum(rng.uniform(0, cell / 5) * smooth_noise(shape, cell, rng) for cell in (8, 60))
    return (across > along**2 * rng.uniform(0, 0.006) + rags).view(np.uint8)
