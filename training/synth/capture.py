"""What a scanner or a phone does to a sheet: perspective, curl, folds, shadows, blur and noise."""

import random
from dataclasses import dataclass

import cv2
import numpy as np


@dataclass(frozen=True)
class View:
    """For each pixel of the capture, the point of the sheet that it shows."""

    x: np.ndarray
    y: np.ndarray

    def of(self, plane: np.ndarray, outside: int | tuple[int, ...] = 0) -> np.ndarray:
        """Return what the capture shows of one of the sheet's planes, with `outside` beyond it."""
        border = outside if isinstance(outside, tuple) else (outside,)
        return cv2.remap(plane, self.x, self.y, cv2.INTER_LINEAR, borderValue=border)

    def at(self, step: int, plane_stride: int = 1) -> "View":
        """Return the view with one pixel in `step`, for planes with one pixel in `plane_stride`."""
        x, y = (
            cv2.resize(a, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA)
            for a in (self.x, self.y)
        )
        return View((x + 0.5) / plane_stride - 0.5, (y + 0.5) / plane_stride - 0.5)


def smooth_noise(shape: tuple[int, ...], cell: float, rng: random.Random) -> np.ndarray:
    """Return noise of about unit spread, whose blobs are `cell` pixels across."""
    grid = (int(shape[0] / cell) + 2, int(shape[1] / cell) + 2)
    coarse = np.random.default_rng(rng.getrandbits(32)).standard_normal(grid, np.float32)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)


def random_view(
    shape: tuple[int, int],
    centre: tuple[float, float],
    scale: float,
    degrees: float,
    phone: bool,
    rng: random.Random,
) -> View:
    """Return a view of the sheet round `centre`. A phone's also has perspective, waves and a fold."""
    u = np.arange(shape[1], dtype=np.float32)[None, :] - shape[1] / 2
    v = np.arange(shape[0], dtype=np.float32)[:, None] - shape[0] / 2
    if phone:
        reach = max(*shape, 1200)
        depth = 1 + u * (rng.gauss(0, 0.025) / reach) + v * (rng.gauss(0, 0.08) / reach)
        curl = rng.uniform(0, 4)
        fold = np.tanh((v - rng.uniform(-0.3, 0.3) * shape[0]) / 25) * rng.uniform(-3, 3)
        u, v = (
            u / depth + 0.5 * curl * smooth_noise(shape, 400, rng),
            v / depth + curl * smooth_noise(shape, 300, rng) + fold,
        )
    cos, sin = (float(f(np.radians(degrees))) / scale for f in (np.cos, np.sin))
    return View(
        cos * u - sin * v + np.float32(centre[0]), sin * u + cos * v + np.float32(centre[1])
    )


def expose(
    sheet: np.ndarray, view: View, phone: bool, rng: random.Random, harsh: bool = False
) -> np.ndarray:
    """Return the grey image that a camera or a scanner makes of the view.

    `harsh` adds what only the segmenter has to survive: faint, smeared or thresholded print.
    """
    image: np.ndarray = view.of(
        sheet, rng.randint(20, 200) if phone else rng.choice([255, 255, 255, 30])
    ).astype(np.float32)
    shape = (image.shape[0], image.shape[1])
    if rng.random() < 0.3:
        image *= 1 - rng.uniform(0.03, 0.14) * (1 - cv2.blur(image[:, ::-1], (3, 3)) / 255)
    if harsh and rng.random() < 0.35:
        image = 255 * (image / 255) ** rng.uniform(0.55, 2.2)
    image = cv2.GaussianBlur(image, (0, 0), rng.uniform(0.3, 1.25 if harsh and phone else 0.75))
    if harsh and rng.random() < 0.07:
        image = cv2.blur(
            np.float32(255) * (image + 14 * smooth_noise(shape, 1.5, rng) > rng.uniform(140, 185)),
            (2, 2),
        )
    if phone or rng.random() < 0.3:
        black = rng.uniform(10, 165 if harsh and rng.random() < 0.3 else 70)
        image = black + image * ((rng.uniform(225, 255) - black) / 255)
        image += rng.uniform(0, 5) * smooth_noise(shape, rng.uniform(1, 2.5), rng)
    if phone:
        image *= rng.uniform(0.75, 1) + rng.uniform(0, 0.06) * smooth_noise(
            shape, rng.uniform(150, 600), rng
        )
        crease = np.arange(shape[0], dtype=np.float32)[:, None] - rng.uniform(0, max(shape[0], 900))
        image *= 1 - rng.uniform(0, 0.25) * np.exp(-np.abs(crease) / rng.uniform(2, 25))
    grey = np.clip(image, 0, 255).astype(np.uint8)
    if rng.random() < 0.6:
        packed = cv2.imencode(
            ".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(35 if harsh else 60, 92)]
        )[1]
        grey = np.asarray(cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE))
    return grey


def capture(sheet: np.ndarray, rng: random.Random) -> tuple[np.ndarray, View]:
    """Return the whole sheet as an e-paper image, a scan or a phone photo, and its view."""
    phone = rng.random() < 0.3
    scale = rng.uniform(0.85, 1.2)
    degrees = rng.gauss(0, 1.5) if phone or rng.random() < 0.3 else 0.0
    height, width = sheet.shape
    spare = abs(float(np.sin(np.radians(degrees)))) + 0.1 * phone
    shape = (
        round(scale * (height + spare * max(sheet.shape))),
        round(scale * (width + spare * max(sheet.shape))),
    )
    view = random_view(shape, (width / 2, height / 2), scale, degrees, phone, rng)
    return expose(sheet, view, phone, rng), view


def wear(sheet: np.ndarray, rng: random.Random, kind: str | None = None) -> np.ndarray:
    """Return the sheet as age or copying leaves it. Nothing moves, so its labels still hold.

    `kind` is a key of WEAR. Without one, it is chosen at random.
    """
    worn = WEAR[kind or rng.choice(list(WEAR))](sheet.astype(np.float32) / 255, rng)
    return np.clip(worn * 255, 0, 255).astype(np.uint8)


def _show_through(page: np.ndarray, rng: random.Random) -> np.ndarray:
    """Add the other side's print, which is this side's mirrored and moved."""
    shift = [rng.randrange(side) for side in page.shape]
    back = cv2.GaussianBlur(np.roll(page[:, ::-1], shift, (0, 1)), (0, 0), rng.uniform(0.5, 1.8))
    return page * (1 - rng.uniform(0.08, 0.4) * (1 - back))


def _yellowed(page: np.ndarray, rng: random.Random) -> np.ndarray:
    """Darken the paper unevenly, fade the ink, and add stains and some show-through."""
    shape = (page.shape[0], page.shape[1])
    if rng.random() < 0.7:
        page = _show_through(page, rng)
    ink = rng.uniform(0.05, 0.35)
    paper = rng.uniform(0.65, 0.92) + 0.04 * smooth_noise(shape, rng.uniform(100, 400), rng)
    stains = np.clip(smooth_noise(shape, rng.uniform(20, 90), rng) - 1.2, 0, 1) * rng.uniform(
        0, 0.25
    )
    grain = rng.uniform(0, 0.025) * smooth_noise(shape, 1.5, rng)
    return (ink + (1 - ink) * page) * (paper - stains) + grain


def _microfilm(page: np.ndarray, rng: random.Random) -> np.ndarray:
    """Threshold the page so that ink spreads here and breaks there, and add specks and scratches."""
    height, width = page.shape
    soft = cv2.GaussianBlur(page, (0, 0), rng.uniform(0.5, 1.0))
    soft += rng.uniform(0.02, 0.075) * smooth_noise((height, width), rng.uniform(1.2, 2.5), rng)
    level = rng.uniform(0.6, 0.78) + 0.035 * smooth_noise(
        (height, width), rng.uniform(60, 300), rng
    )
    film = (soft > level).astype(np.float32)
    for _ in range(int(page.size * rng.uniform(0, 8e-4))):
        centre = (rng.randrange(width), rng.randrange(height))
        cv2.circle(film, centre, rng.choice([0, 1, 1, 1, 2, 3]), (rng.random() < 0.25,), -1)
    for _ in range(rng.randint(0, 2 + width // 250)):
        start = np.array([rng.randrange(width), rng.randrange(height)])
        # Film is scratched along its length, which may be either way on the page.
        reach = np.roll([rng.gauss(0, 0.03), 1], rng.random() < 0.3) * rng.uniform(100, height)
        first, last = ((start + side * reach).astype(int).tolist() for side in (-1, 1))
        cv2.line(film, first, last, (rng.random() < 0.4,), rng.choice([1, 1, 2]))
    return film


def _marked(page: np.ndarray, rng: random.Random) -> np.ndarray:
    """Add pen rings, underlines and slanting watermarks, as they look in grey."""
    height, width = page.shape
    for _ in range(1 + page.size // 400_000):
        mark: np.ndarray = np.zeros(page.shape, np.uint8)
        x, y = rng.randrange(width), rng.randrange(height)
        if rng.random() < 0.4:
            text = "".join(rng.choices("abcdeghkmnoprstuwxy.AEMNPRS0123", k=rng.randint(5, 14)))
            size = rng.uniform(1, 3.5)
            cv2.putText(mark, text, (x - 200, y), rng.randrange(5), size, (255,), round(3 * size))
            turn = cv2.getRotationMatrix2D((x, y), rng.uniform(-45, 45), 1)
            mark, strength = cv2.warpAffine(mark, turn, (width, height)), rng.uniform(0.15, 0.5)
        else:
            axes = (rng.randint(40, 300), rng.choice([2, rng.randint(20, 200)]))
            turn_by, pen = rng.gauss(0, 8), rng.randint(1, 4)
            cv2.ellipse(mark, (x, y), axes, turn_by, 0, 360, (255,), pen, cv2.LINE_AA)
            strength = rng.uniform(0.4, 0.85)
        page = page * (1 - mark * np.float32(strength / 255))
    return page


WEAR = {
    "show-through": _show_through,
    "yellowed": _yellowed,
    "microfilm": _microfilm,
    "marked": _marked,
}
