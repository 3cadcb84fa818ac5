"""Leave some stories short of their room, as clippings and old pages often are.

Generated stories fill every column. A network that saw only those would take blank paper for a tear.
"""

import random
from collections import defaultdict

import numpy as np

from core.document import Box, Role
from training.synth.canvas import BODY, Canvas, TrueLine, region
from training.synth.house import House
from training.synth.lettering import draw_page_number
from training.synth.typeset import Flow


def shorten_stories(canvas: Canvas, house: House, rng: random.Random) -> None:
    """Erase the last lines of some stories, and put a numeral into some of the gaps."""
    bodies: dict[int | None, list[TrueLine]] = defaultdict(list)
    for line in canvas.lines:
        if line.role == Role.BODY and not line.drop_cap:
            bodies[line.story].append(line)
    for lines in bodies.values():
        if len(lines) < 8 or rng.random() > 0.3 + 0.7 / len(bodies):
            continue
        erased = lines[round(len(lines) * rng.uniform(0.35, 0.9)) :]
        for line in erased:
            left, top, right, bottom = line.band
            area = region(Box(left - 2, top - BODY // 2 - 1, right + 2, bottom + BODY // 2 - 1))
            canvas.grey[area] = np.percentile(canvas.grey[area], 10 if line.is_reversed else 90)
            canvas.lines.remove(line)
        last = erased[-8:]
        if len(last) == 8 and 0 < last[-1].band.top - last[0].band.top < 18 * BODY:
            gap, style = (
                Box.around(line.band for line in last),
                house.heading(rng.uniform(1, 3), rng),
            )
            centre = ((gap.left + gap.right) // 2, (gap.top + gap.bottom) // 2)
            if rng.random() < 0.5:
                draw_page_number(Flow.start(canvas, Role.MASTHEAD, None), style, centre, rng)
