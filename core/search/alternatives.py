"""The other readings of words that the engine was unsure of, which are searched too."""

from collections.abc import Iterable

from core.document import Block
from core.search.keys import word_key, words_of

# An alternative is close if the engine gave it this chance, for a word that it was this unsure of.
MIN_CHANCE, MAX_CONFIDENCE = 0.1, 0.9

# Pairs of a word as it was read and what it may be instead.
Alternatives = tuple[tuple[str, str], ...]


def close_alternatives(blocks: Iterable[Block]) -> Alternatives:
    """Return the close alternatives of the blocks' words. A corrected word has none."""
    words = (word for block in blocks for line in block.lines for word in line.words)
    pairs = (
        pair
        for word in words
        if word.confidence < MAX_CONFIDENCE and not word.corrected
        for choice in word.alternatives
        if choice.confidence >= MIN_CHANCE
        if len(read := words_of(word.text)) == len(other := words_of(choice.text))
        for pair in zip(read, other, strict=True)
        if word_key(pair[0]) != word_key(pair[1])
    )
    return tuple(dict.fromkeys(pairs))
