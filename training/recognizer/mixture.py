"""The mixture of real and rendered lines that the print network trains on."""

import random
from collections import deque

from training.recognizer.real.store import RealLines
from training.synth.lines import CleanLine, Lines, rendered_line, scanned_words_line

REAL_SHARE, SCANNED_WORDS_SHARE = 0.36, 0.11
# Setting type costs more than degrading it, so each line is used this many times on average.
USES = 3


def reusing(source: Lines) -> Lines:
    """Return a source that mostly repeats lines which this one has made lately."""
    recent: deque[CleanLine] = deque(maxlen=8000)

    def random_line(rng: random.Random) -> CleanLine:
        if len(recent) > 500 and rng.random() > 1 / USES:
            return rng.choice(recent)
        recent.append(source(rng))
        return recent[-1]

    return random_line


def print_lines(real: RealLines) -> Lines:
    """Return a source of real lines, lines of scanned words, and rendered lines."""
    sources = [real.random_line, scanned_words_line, reusing(rendered_line)]
    shares = [REAL_SHARE, SCANNED_WORDS_SHARE, 1 - REAL_SHARE - SCANNED_WORDS_SHARE]
    return lambda rng: rng.choices(sources, shares)[0](rng)
