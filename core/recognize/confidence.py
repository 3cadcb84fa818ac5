"""The probability that a word is right, from what decoding saw of it and of its neighbours."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import regex

from core.languages.lexicon import NUMBER
from core.recognize.decode import Span
from core.script.printed import UNKNOWN

# Words under this confidence are offered for review.
DOUBTFUL = 0.9
# The most confidence that a word with an unknown mark can have.
UNKNOWN_CONFIDENCE = 0.1
# The most for a word whose shapes fit another spelling about as well, or better. The lexicon
# chose it, and may have corrected a misprint.
UNDECIDED_CONFIDENCE = 0.89
_CLOSE_RIVAL = np.log(2)
# What must be right for a word to be right. The punctuation round it may be wrong.
LETTERS = regex.compile(r"[\p{L}\p{M}\p{N}\ufffd]+")
# Log frequencies: of the rarest word that a lexicon lists, and of the least likely spelling.
_RAREST, _STRANGEST = -17.0, -45.0
# A page's means begin with this many clear words, so that a word or two cannot make it worn.
_USUAL_WORDS, _USUAL_DOUBT = 10, -6.0

# The columns of `evidence`. A doubt is the log of one less a probability.
EVIDENCE_NAMES = (
    "doubt_among_readings",
    "doubt_of_shapes",
    "shape_score",
    "overruled_by_language",
    "log_reading_count",
    "log_frame_count",
    "is_number",
    "is_punctuation",
    "is_latin",
    "ends_in_punctuation",
    "is_first_in_line",
    "is_last_in_line",
    "doubt_of_neighbours",
    "doubt_of_line",
    "is_repeated_on_page",
    "lexicon_trust",
    "is_unlisted",
    "log_probability_alone",
    "log_probability_per_letter",
    "fit_with_previous",
    "fit_with_next",
    "line_share_unlisted",
    "doubt_of_letters",
    "weakest_frame",
    "letter_count",
    "doubt_of_page",
    "shape_score_of_page",
)


@dataclass(frozen=True)
class ConfidenceModel:
    """A perceptron with one hidden layer, from a word's evidence to its log odds of being right."""

    hidden_weights: np.ndarray
    hidden_biases: np.ndarray
    output_weights: np.ndarray
    output_bias: np.ndarray

    def probabilities(self, rows: np.ndarray) -> np.ndarray:
        """Return a probability for each row of `evidence`."""
        hidden = np.maximum(rows @ self.hidden_weights + self.hidden_biases, 0)
        return 0.5 + 0.5 * np.tanh((hidden @ self.output_weights + self.output_bias) / 2)

    def save(self, path: Path) -> None:
        np.savez(path, evidence_names=EVIDENCE_NAMES, **asdict(self))

    @classmethod
    def load(cls, path: Path) -> "ConfidenceModel":
        """Return the saved model, which must have been fitted on today's evidence."""
        with np.load(path) as saved:
            arrays = dict(saved)
        if tuple(arrays.pop("evidence_names")) != EVIDENCE_NAMES:
            raise RuntimeError(f"{path.name} was fitted on other evidence.")
        return cls(**arrays)


def confidences(lines: Sequence[Sequence[Span]], model: ConfidenceModel) -> list[float]:
    """Return the confidence of each span of a page's lines, in order."""
    ceilings = [_ceiling(span) for line in lines for span in line]
    return np.minimum(model.probabilities(evidence(lines)), ceilings).round(3).tolist()


def _ceiling(span: Span) -> float:
    chosen, *others = span.readings
    if UNKNOWN in chosen.text:
        return UNKNOWN_CONFIDENCE
    has_close_rival = any(
        other.score > chosen.score - _CLOSE_RIVAL
        and LETTERS.findall(other.text) != LETTERS.findall(chosen.text)
        for other in others
    )
    # The SVM can be sure of a tilde where a minus sign is printed.
    return UNDECIDED_CONFIDENCE if has_close_rival or "~" in chosen.text else 1.0


def evidence(lines: Sequence[Sequence[Span]]) -> np.ndarray:
    """Return an array of shape (spans, len(EVIDENCE_NAMES)) for the lines of one page."""
    spans = [span for line in lines for span in line]
    if not spans:
        return np.zeros((0, len(EVIDENCE_NAMES)))
    line_of = np.repeat(np.arange(len(lines)), [len(line) for line in lines])
    words = [span.longest_token for span in spans]
    columns = _shape_evidence(spans, words) | _language_evidence(spans, words, line_of)

    def line_mean(values: np.ndarray) -> np.ndarray:
        return np.bincount(line_of, values)[line_of] / np.bincount(line_of)[line_of]

    is_first, is_last = np.diff(line_of, prepend=-1) > 0, np.diff(line_of, append=len(lines)) > 0
    doubt = columns["doubt_of_shapes"]
    before = np.where(is_first, doubt.min(), np.roll(doubt, 1))
    after = np.where(is_last, doubt.min(), np.roll(doubt, -1))
    columns |= {
        "is_first_in_line": is_first,
        "is_last_in_line": is_last,
        "doubt_of_neighbours": np.where(is_first & is_last, doubt, np.maximum(before, after)),
        "doubt_of_line": line_mean(doubt),
        "doubt_of_page": (doubt.sum() + _USUAL_DOUBT * _USUAL_WORDS) / (len(spans) + _USUAL_WORDS),
        "shape_score_of_page": columns["shape_score"].sum() / (len(spans) + _USUAL_WORDS),
        "line_share_unlisted": line_mean(columns["is_unlisted"]),
    }
    return np.column_stack([np.broadcast_to(columns[name], len(spans)) for name in EVIDENCE_NAMES])


def _shape_evidence(spans: list[Span], words: list[str]) -> dict[str, np.ndarray]:
    scores = np.array([span.readings[0].score for span in spans])
    best_scores = np.array([max(reading.score for reading in span.readings) for span in spans])
    return {
        "doubt_among_readings": np.log(1.002 - np.array([span.shares[0] for span in spans])),
        "doubt_of_shapes": np.log(1.0003 - np.exp(np.minimum(scores, 0))),
        "doubt_of_letters": np.log(1.002 - np.array(list(map(_share_of_same_letters, spans)))),
        "weakest_frame": np.log([min(best[0][1] for _, best in span.frames) for span in spans]),
        "letter_count": np.array(list(map(len, words))),
        "shape_score": np.maximum(scores, -8),
        "overruled_by_language": best_scores - scores,
        "log_reading_count": np.log([len(span.readings) for span in spans]),
        "log_frame_count": np.log([len(span.frames) for span in spans]),
        "is_number": np.array([word == NUMBER for word in words]),
        "is_punctuation": np.array([not word for word in words]),
        "is_latin": np.array(["a" <= word[:1] <= "z" for word in words]),
        "ends_in_punctuation": np.array([span.readings[0].text[-1] in ".,:;'-" for span in spans]),
    }


def _share_of_same_letters(span: Span) -> float:
    """Return the probability of the best reading and of those that differ only in punctuation."""
    if len(span.readings) == 1:
        return 1.0
    letters = [LETTERS.findall(reading.text) for reading in span.readings]
    return sum(share for own, share in zip(letters, span.shares, strict=True) if own == letters[0])


def _language_evidence(
    spans: list[Span], words: list[str], line_of: np.ndarray
) -> dict[str, np.ndarray]:
    frequency, alone, in_context = np.zeros((3, len(spans)))
    previous = ["", *words[:-1]]
    for language in {span.language for span in spans}:
        own = [n for n, span in enumerate(spans) if span.language is language]
        own_words = [words[n] for n in own]
        frequency[own] = language.lexicon.frequency(own_words)
        alone[own] = language.lexicon.alone(own_words)
        in_context[own] = language.lexicon.following([previous[n] for n in own], own_words)
    # How much likelier a word is after the one before it. A misreading that makes another real
    # word fits neither neighbour.
    fit = np.where(np.diff(line_of, prepend=-1) > 0, 0, np.minimum(in_context - alone, 6))
    counts = Counter(words)
    is_unlisted = frequency < _RAREST
    return {
        "is_repeated_on_page": is_unlisted & [counts[word] > 1 for word in words],
        "lexicon_trust": np.array([span.trust for span in spans]),
        "is_unlisted": is_unlisted,
        "log_probability_alone": np.maximum(alone, _STRANGEST),
        "log_probability_per_letter": alone / [len(word) + 1 for word in words],
        "fit_with_previous": fit,
        "fit_with_next": np.append(fit[1:], 0),
    }
