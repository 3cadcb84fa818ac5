"""How well the first word of one line follows the last word of another."""

from collections.abc import Sequence

import numpy as np

from core.languages import language_of
from core.languages.lexicon import EDGE, tokens, word_keys

# In nats: one pair of words says no more than this against, or for, following each other.
LIMITS = (-4, 5)


class Fluency:
    """The words at the ends of a page's lines, each of which is looked up only once.

    Its answers are how much likelier a first word is for following a last word, in nats.
    """

    def __init__(
        self, texts: Sequence[str], ends_sentence: Sequence[bool], languages: Sequence[str]
    ) -> None:
        # The lexicon's token for the start of each line, or an empty string.
        self.firsts = [(*tokens(text.partition(" ")[0]), "")[0] for text in texts]
        lasts = [
            EDGE if is_end else ("", *tokens(text.rpartition(" ")[2]))[-1]
            for text, is_end in zip(texts, ends_sentence, strict=True)
        ]
        self._first_keys, self._last_keys = word_keys(self.firsts), word_keys(lasts)
        self._is_in = {code: np.equal(languages, code) for code in set(languages)}
        self._alone = np.zeros(len(texts))
        for code, is_own in self._is_in.items():
            own = [self.firsts[n] for n in np.flatnonzero(is_own).tolist()]
            self._alone[is_own] = language_of(code).lexicon.alone(own)

    def between(self, earlier: np.ndarray, later: np.ndarray) -> np.ndarray:
        """Return how well each later line follows the earlier one. Both are indexes of lines."""
        return self._gains(self._last_keys[earlier], later)

    def after_sentence(self) -> np.ndarray:
        """Return how well each line follows the end of a sentence."""
        count = len(self.firsts)
        return self._gains(word_keys([EDGE]).repeat(count), np.arange(count))

    def _gains(self, before: np.ndarray, later: np.ndarray) -> np.ndarray:
        gains = np.zeros(len(later))
        for code, is_own in self._is_in.items():
            rows = is_own[later]
            keys, alone = self._first_keys[later[rows]], self._alone[later[rows]]
            gains[rows] = (
                language_of(code).lexicon.following_keys(before[rows], keys, alone) - alone
            )
        return np.clip(gains, *LIMITS)
