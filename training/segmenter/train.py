"""Train the page network on crops of real and generated pages."""

import random
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, pixel_shuffle

from training.optimiser import HAS_BFLOAT16, fit, steps_done
from training.segmenter.crops import Crop, random_crop
from training.segmenter.network import PLANES, SIZE_OFFSET, SIZE_SLOPE, PageNetwork
from training.segmenter.sheets import Sheet, generated_sheet
from training.synth.capture import wear
from training.synth.drills import random_drill_page
from training.synth.house import random_house
from training.synth.other_scripts import random_house_of_other_script
from training.synth.pages import random_page
from training.synth.short_columns import shorten_stories

REAL_CROPS, GENERATED_CROPS = 2, 3
# A new page is generated every so many steps, and the newest so many are drawn from.
STEPS_A_PAGE, KEPT_PAGES = 14, 90
OTHER_SCRIPT_SHARE, MICROFILM_SHARE, SHORTENED_SHARE = 0.14, 0.14, 0.4
RATE = 3e-3
# In this last share of the steps, two crops show the rare things of a drill page.
DRILLED_SHARE, STEPS_A_DRILL = 0.1, 8
# How much the band and each of the other maps count in the loss.
BAND_LOSS = 4
LOSSES = {
    "size": 14,
    "reversed": 0.75,
    "upside_down": 0.75,
    "sideways": 0.7,
    "picture": 0.7,
    "rule": 1.5,
    "advert": 0.25,
    "line_end": 4,
    "drop_cap": 4,
    "damaged": 3,
}


def random_sheet(rng: random.Random) -> Sheet:
    """Return a generated page, now and then in another script or on microfilm."""
    house = (random_house_of_other_script if rng.random() < OTHER_SCRIPT_SHARE else random_house)(
        rng
    )
    canvas = random_page(rng, house=house)
    if rng.random() < SHORTENED_SHARE:
        shorten_stories(canvas, house, rng)
    sheet = generated_sheet(canvas)
    if rng.random() < MICROFILM_SHARE:
        film = cv2.blur(wear(sheet.grey, rng, "microfilm"), (2, 2))
        return replace(sheet, grey=film, colour=np.full_like(sheet.colour, 255))
    return sheet


def _loss(network: PageNetwork, crops: Sequence[Crop]) -> Tensor:
    def stacked(arrays: list) -> Tensor:
        return torch.from_numpy(np.array(arrays, np.float32))

    with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16):
        logits = network(torch.from_numpy(np.stack([crop.cells for crop in crops])))
    logits = logits.float().contiguous()
    band = binary_cross_entropy_with_logits(
        pixel_shuffle(logits[:, :4], 2)[:, 0],
        stacked([crop.band for crop in crops]),
        stacked([crop.band_weight for crop in crops]),
    )
    targets = stacked([[crop.targets[name] for name in PLANES] for crop in crops])
    weights = stacked([[crop.weights[name] * LOSSES[name] for name in PLANES] for crop in crops])
    # Size, the first of the maps, is a level and not a probability.
    size = (logits[:, 4] * SIZE_SLOPE + SIZE_OFFSET - targets[:, 0]).abs() * weights[:, 0]
    others = binary_cross_entropy_with_logits(logits[:, 5:], targets[:, 1:], weights[:, 1:])
    return BAND_LOSS * band + size.mean() + others * (len(PLANES) - 1)


def train(
    network: PageNetwork,
    real: Sequence[Sheet],
    real_weights: Sequence[float],
    steps: int,
    checkpoint: Path,
    seed: int,
) -> None:
    """Train the network, or resume, and leave it with the running mean of its weights."""
    network.train().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    if (done := steps_done(checkpoint)) < steps:
        rng = random.Random(f"{seed} {done}")
        generated = deque((random_sheet(rng) for _ in range(20)), maxlen=KEPT_PAGES)

        drills: deque[Sheet] = deque(maxlen=KEPT_PAGES // 2)

        def loss_at(step: int) -> Tensor:
            if step % STEPS_A_PAGE == 0:
                generated.append(random_sheet(rng))
            areas = [sheet.grey.size**0.6 for sheet in generated]
            sheets = rng.choices(generated, areas, k=GENERATED_CROPS)
            if step > (1 - DRILLED_SHARE) * steps:
                if not drills or step % STEPS_A_DRILL == 0:
                    drills.append(generated_sheet(random_drill_page(rng)))
                sheets[0] = rng.choice(drills)
                sheets.append(rng.choice(drills))
            sheets += rng.choices(real, real_weights, k=REAL_CROPS)
            return _loss(network, [random_crop(sheet, rng) for sheet in sheets])

        fit(network, loss_at, steps, RATE, checkpoint)
    network.load_state_dict(torch.load(checkpoint)["average"])
