"""Train the page network on crops of generated pages."""

import random
from collections import deque

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, pixel_shuffle

from core.segment.maps import WORKING_CORE
from training.optimiser import fit, steps_done
from training.paths import CHECKPOINTS
from training.segmenter.network import PageNetwork
from training.synth.canvas import BODY, Canvas
from training.synth.capture import expose, random_view
from training.synth.pages import random_page

CHECKPOINT = CHECKPOINTS / "segmenter.pt"
CROP, BATCH = 352, 6
STEPS_A_PAGE = 12
# The size plane is a level from 0 to 1: its output times the slope, plus the offset.
SIZE_SLOPE, SIZE_OFFSET = 0.25, 0.3


def sample(page: Canvas, rng: random.Random) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return a crop of the page, its band with the weight of each pixel, and its other maps."""
    # The first look at a page comes before its scale, skew and orientation are known.
    first_look = rng.random() < 0.25
    scale = (
        WORKING_CORE
        / BODY
        * (2 ** rng.uniform(-0.9, 1.5) if first_look else rng.lognormvariate(0, 0.13))
    )
    turns = rng.choices([0, 1, 2, 3], [3, 1, 2, 1])[0] if first_look else 0
    phone = rng.random() < 0.4
    degrees = (
        rng.uniform(-17, 17)
        if first_look and rng.random() < 0.4
        else rng.gauss(0, 1.8 if phone else 0.3)
    )
    height, width = page.grey.shape
    centre = (rng.uniform(0.05, 0.95) * width, rng.uniform(0.03, 0.95) * height)
    view = random_view((CROP, CROP), centre, scale, degrees + 90 * turns, phone, rng)
    image = expose(page.grey, view, phone, rng, harsh=True)
    band = view.of(page.band, step=2)
    size, reverse, picture, rule, advert = (
        view.of(plane, step=4).astype(np.float32) / 255
        for plane in (page.size, page.reversed, page.picture, page.rule, page.advert)
    )
    text = cv2.resize(band, size.shape, interpolation=cv2.INTER_AREA).astype(np.float32) / 255
    level = np.log2(np.maximum(size * 255 * scale, 3) / 3) * 40 / 255
    sideways = text * (turns % 2)
    band = band * np.uint8(1 - turns % 2)
    # A mistake in a gutter joins two columns, and one in a word gap cuts a line.
    gutter = (cv2.morphologyEx(band, cv2.MORPH_CLOSE, np.ones((1, 15), np.uint8)) > 128) & (
        band < 30
    )
    paper = cv2.erode(cv2.resize(image, band.shape), np.ones((5, 3), np.uint8)) > 0.85 * np.median(
        image
    )
    weight = (
        1
        + 6 * cv2.dilate(gutter.astype(np.uint8), np.ones((1, 3), np.uint8))
        + 2 * (paper & (band > 128))
    )
    maps = [level, reverse, np.full_like(text, turns == 2), sideways, picture, rule, advert]
    return image, np.stack([band / 255, weight]), np.stack([text - sideways, *maps])


def _loss(network: PageNetwork, pages: deque[Canvas], rng: random.Random) -> Tensor:
    chosen = rng.choices(pages, [page.grey.size**0.7 for page in pages], k=BATCH)
    samples = zip(*(sample(page, rng) for page in chosen), strict=True)
    images, bands, maps = (torch.from_numpy(np.stack(part).astype(np.float32)) for part in samples)
    logits = network((1 - images[:, None] / 255).to(memory_format=torch.channels_last)).contiguous()
    band = binary_cross_entropy_with_logits(
        pixel_shuffle(logits[:, :4], 2), bands[:, :1], bands[:, 1:]
    )
    text = (maps[:, :1] > 0.6).float()
    # Size is a level and not a probability; it and the two flags mean something only on text.
    size = ((logits[:, 4:5] * SIZE_SLOPE + SIZE_OFFSET - maps[:, 1:2]).abs() * text).mean()
    flags = binary_cross_entropy_with_logits(logits[:, 5:7], maps[:, 2:4], text)
    areas = binary_cross_entropy_with_logits(logits[:, 7:], maps[:, 4:], reduction="none").mean(
        (0, 2, 3)
    )
    return 4 * band + 14 * size + 1.5 * flags + areas @ torch.tensor([0.7, 0.7, 1.5, 0.25])


def train(steps: int, seed: int) -> None:
    """Train a network into the checkpoint, going on from it if it is there."""
    torch.manual_seed(seed)
    network = PageNetwork().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    if (done := steps_done(CHECKPOINT)) >= steps:
        return
    rng = random.Random(f"{seed} {done}")
    pages = deque((random_page(rng) for _ in range(20)), maxlen=100)

    def loss_at(step: int) -> Tensor:
        if step % STEPS_A_PAGE == 0:
            pages.append(random_page(rng))
        return _loss(network, pages, rng)

    fit(network, loss_at, steps, 4e-3, CHECKPOINT)
