"""Count the flaws of a spelling: the things in it that are seldom printed, and often misread."""

import re
from collections.abc import Sequence

import numpy as np

_ADDRESS = re.compile(r"@[a-z]|www\.|://|\.(?:com|org|in)\b")
# What is seldom printed in any language.
_UNLIKELY = re.compile(
    # Two scripts in one word or number.
    r"[0-9][०-९]|[०-९][0-9]|[A-Za-z][\u0900-\u0963]|[\u0900-\u0963][A-Za-z]|[\u0904-\u094c]\d|\S॥"
    # Digits, capitals and small letters that were taken for each other.
    r"|[a-z]\d|\d[lIOo]|[a-z]I|l[A-Z]{2}|[A-Z]{2}l(?![a-z])"
    # A letter whose two cases are one shape, in the other case than its word.
    r"|(?<![a-z])[cosuvwxz]{1,2}[A-Z]{2}|(?<!M)[a-z][COSUVWXZ]"
    r"|(?<![A-Z])[A-Z][COSUVWXZ][a-rt-z]"
    # Two quotation marks that were read as three.
    r"|'\"'"
    # A number with two kinds of separator.
    r"|\d\.\d+,\d|\d,\d\d\.\d|(?<![\d.])\d{1,2}\.\d\d\.\d{3}(?!\d)"
)


# Most words are of small Latin letters alone, or of Devanagari letters alone, and have none of those.
_PLAIN = re.compile("[A-Z]?[a-z]*[.,]?|[\u0900-\u0964]*,?")


def count_flaws(texts: Sequence[str], unlikely_in_language: str) -> np.ndarray:
    """Return how often each text breaks the common rules, or matches its language's own pattern."""
    own = re.compile(unlikely_in_language)
    flaws = {}
    for text in set(texts):
        if _PLAIN.fullmatch(text):
            flaws[text] = len(own.findall(text))
        else:
            # Letters and digits mix freely in an address.
            spelling = re.sub("[0-9]", "x", text) if _ADDRESS.search(text) else text
            flaws[text] = len(_UNLIKELY.findall(spelling)) + len(own.findall(spelling))
    return np.array([flaws[text] for text in texts])
