"""Text scores on the lines of a labelled page that someone verified."""

from collections import defaultdict

from core.document import Page
from core.evaluation.alignment import AlignedWord, TrueLine, WordAlignment
from core.evaluation.scores import Scores
from core.evaluation.text import score_text
from core.labels.page import LabelledPage


def score_verified_lines(labels: LabelledPage, page: Page) -> Scores:
    """Return `cer` and `wer` of the words that lie on verified lines.

    Any other line's text is a machine's reading, and would only measure agreement with it.
    """
    alignment, scores = WordAlignment(labels, page), Scores()
    words_on: defaultdict[TrueLine, list[AlignedWord]] = defaultdict(list)
    for word in alignment.words(block.id for block in page.blocks):
        words_on[word.line].append(word)
    for line in alignment.lines:
        if line.label.verified:
            words = sorted(words_on[line], key=lambda word: word.x)
            scores += score_text(line.label.text, " ".join(word.text for word in words))
    return scores
