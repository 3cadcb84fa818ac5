"""Choose which of several copies or reports of a story to show."""

from collections.abc import Sequence

import numpy as np

from core.languages import language_of
from core.languages.lexicon import tokens
from core.search.printed_story import PrintedStory

# Copies whose shares of misread words differ by less than this count as equally well read.
AS_WELL_READ = 0.02
# A reader sees the headline first, so each of its words counts this many times.
HEADLINE_WEIGHT = 3


def best_copy(stories: Sequence[PrintedStory]) -> int:
    """Return the index of the one to show.

    A known paper comes first, and then having a headline. Of the best read among those, it is the fullest.
    """
    if len(stories) == 1:
        return 0
    ranks = [(bool(one.title), bool(one.parts[0].headline)) for one in stories]
    best = max(ranks)
    misread = {n: _misread_share(stories[n]) for n, rank in enumerate(ranks) if rank == best}
    most = min(misread.values()) + AS_WELL_READ
    well_read = (n for n, share in misread.items() if share <= most)
    return max(well_read, key=lambda n: sum(len(part.text) for part in stories[n].parts))


def _misread_share(story: PrintedStory) -> float:
    """Return the share of words that the engine doubted, plus that of words that no lexicon lists.

    Names are unlisted too, but copies have the same names.
    """
    first = story.parts[0]
    words = [word for part in story.parts for word in tokens(part.text)]
    words += tokens(first.headline or "") * HEADLINE_WEIGHT
    unlisted = np.isinf(language_of(first.language).lexicon.frequency(words)).sum()
    doubted = sum(len(part.garbled) for part in story.parts)
    return float(unlisted + doubted) / len(words) if words else np.inf
