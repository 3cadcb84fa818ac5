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

    def of(self, plane: np.ndarray, outside: int = 0, step: int = 1) -> np.ndarray:
        x, y = self.x, self.y
        if step > 1:
            x, y = (
                cv2.resize(a, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA)
                for a in (x, y)
            )
        return cv2.remap(plane, x, y, cv2.INTER_LINEAR, borderValue=(outside,))


def _smooth(shape: tuple[int, int], cell: float, rng: random.Random) -> np.ndarray:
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
    u = np.arange(shape[1], dtype=np.float32)[None, :] - shape[1] / 2
    v = np.arange(shape[0], dtype=np.float32)[:, None] - shape[0] / 2
    if phone:
        reach = max(*shape, 1200)
        depth = 1 + u * (rng.gauss(0, 0.025) / reach) + v * (rng.gauss(0, 0.08) / reach)
        curl = rng.uniform(0, 4)
        fold = np.tanh((v - rng.uniform(-0.3, 0.3) * shape[0]) / 25) * rng.uniform(-3, 3)
        u, v = (
            u / depth + 0.5 * curl * _smooth(shape, 400, rng),
            v / depth + curl * _smooth(shape, 300, rng) + fold,
        )
    cos, sin = (float(f(np.radians(degrees))) / scale for f in (np.cos, np.sin))
    return View(
        cos * u - sin * v + np.float32(centre[0]), sin * u + cos * v + np.float32(centre[1])
    )


def expose(
    sheet: np.ndarray, view: View, phone: bool, rng: random.Random, harsh: bool = False
) -> np.ndarray:
    """`harsh` adds what only the segmenter has to survive: faint, smeared or thresholded print."""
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
            np.float32(255) * (image + 14 * _smooth(shape, 1.5, rng) > rng.uniform(140, 185)),
            (2, 2),
        )
    if phone or rng.random() < 0.3:
        black = rng.uniform(10, 165 if harsh and rng.random() < 0.3 else 70)
        image = black + image * ((rng.uniform(225, 255) - black) / 255)
        image += rng.uniform(0, 5) * _smooth(shape, rng.uniform(1, 2.5), rng)
    if phone:
        image *= rng.uniform(0.75, 1) + rng.uniform(0, 0.06) * _smooth(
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
    """The whole sheet as an e-paper image, a scan or a phone photo."""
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
