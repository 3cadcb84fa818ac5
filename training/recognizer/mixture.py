"""The mixture of real and rendered lines that the print network trains on."""

import random
from collections import deque

from training.recognizer.real.store import RealLines
from training.synth.lines import (
    CleanLine,
    Lines,
    rare_shapes_line,
    rendered_line,
    scanned_words_line,
    short_token_line,
)

# Setting type costs more than degrading it, so each line is used this many times on average.
USES = 5


def reusing(source: Lines) -> Lines:
    """Return a source that mostly repeats lines which this one has made lately."""
    recent: deque[CleanLine] = deque(maxlen=12_000)

    def random_line(rng: random.Random) -> CleanLine:
        if len(recent) > 500 and rng.random() > 1 / USES:
            return rng.choice(recent)
        recent.append(source(rng))
        return recent[-1]

    return random_line


def print_lines(real: RealLines, real_share: float = 0.38) -> Lines:
    """Return a source of real lines, lines of scanned words, and rendered lines."""
    shares: dict[Lines, float] = {
        real.random_line: real_share,
        scanned_words_line: 0.09,
        reusing(rendered_line): 0.87 - real_share,
        reusing(rare_shapes_line): 0.02,
        reusing(short_token_line): 0.02,
    }
    sources, weights = list(shares), list(shares.values())
    return lambda rng: rng.choices(sources, weights)[0](rng)
