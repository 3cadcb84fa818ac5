"""A story's key phrases: the names and topics under which an indexer would file it."""

from dataclasses import dataclass
from functools import cache
from importlib import resources

import numpy as np

from core.summarize.candidates import NAMES, WORD_NAMES, Candidates, find_candidates
from core.summarize.lexicon import Lexicon
from core.summarize.story import Story

PHRASES = 8
# The language whose labelled articles the networks learnt from.
TRAINED_LANGUAGE = "hi"
# Other languages get a network without these, which reflect Hindi's grammar or its name lists.
LANGUAGE_BOUND = (
    "after_stop_word",
    "before_stop_word",
    "before_closing_word",
    "before_joining_word",
    "before_subject_mark",
    "in_opening",
    "is_personal_name",
    "inflected",
    "capital",
)
# Hindi has no capitals to learn from, so this is added to the log-odds of a capitalised name.
CAPITALS_BONUS = 2.0
# Nor does it attach postpositions. A phrase that is only ever printed with one loses this much.
INFLECTED_PENALTY = 1.5
# A phrase under these log-odds is not worth a place, even if fewer than PHRASES are left.
MIN_SCORE = -4.0
# Only the best candidates are looked at when overlaps are removed.
SHORTLIST = 60


@dataclass(frozen=True)
class PhraseNetwork:
    """A network with one hidden layer, which gives the log-odds that a candidate is a key phrase."""

    # (inputs, hidden units) and (hidden units), for the inputs that `network_inputs` returns.
    hidden_weights: np.ndarray
    hidden_bias: np.ndarray
    # (hidden units + 1), of which the last is the bias.
    output_weights: np.ndarray

    def score(self, inputs: np.ndarray) -> np.ndarray:
        hidden = np.maximum(inputs @ self.hidden_weights + self.hidden_bias, 0)
        return hidden @ self.output_weights[:-1] + self.output_weights[-1]


@cache
def load_phrase_network(name: str) -> PhraseNetwork:
    """Return the shipped network "own", for TRAINED_LANGUAGE, or "general"."""
    path = resources.files("core") / "models" / "summary-phrases.npz"
    with path.open("rb") as file, np.load(file) as saved:
        if tuple(saved["names"]) != NAMES:
            raise RuntimeError("summary-phrases.npz was fitted on other features.")
        parts = ("hidden_weights", "hidden_bias", "output_weights")
        return PhraseNetwork(*(saved[f"{name}_{part}"].astype(np.float32) for part in parts))


def network_inputs(candidates: Candidates, lexicon: Lexicon) -> np.ndarray:
    """Return each candidate's features, then its last word's vector and its words' mean vector."""
    vectors = lexicon.unit_vectors(candidates.tokens.rows)
    totals, last = np.cumsum(vectors, axis=0), candidates.starts + candidates.lengths - 1
    means = (totals[last] - totals[candidates.starts - 1]) / candidates.lengths[:, None].astype("f")
    return np.hstack([candidates.values, vectors[last], means])


def key_phrases(story: Story, network: PhraseNetwork | None = None) -> tuple[str, ...]:
    """Return up to PHRASES phrases, the best first, each as the story first prints it."""
    candidates = find_candidates(story)
    network = network or load_phrase_network(
        "own" if story.language == TRAINED_LANGUAGE else "general"
    )
    scores = network.score(network_inputs(candidates, story.lexicon))
    if story.prose.script == "Latin":
        scores += CAPITALS_BONUS * _is_capitalised_name(candidates)
    scores -= INFLECTED_PENALTY * candidates.values[:, NAMES.index("last.inflected")]
    return _choose_phrases(candidates, scores, story)


def _is_capitalised_name(candidates: Candidates) -> np.ndarray:
    first, last, in_text, opens_sentence, one_word = (
        candidates.values[:, NAMES.index(name)]
        for name in ("first.capital", "last.capital", "in_text", "before.other", "words.1")
    )
    return first * last * in_text * (1 - opens_sentence * one_word)


def _choose_phrases(candidates: Candidates, scores: np.ndarray, story: Story) -> tuple[str, ...]:
    """Return the best phrases that do not overlap, though a place may also be part of a name."""
    tokens = candidates.tokens
    is_place = tokens.values[:, WORD_NAMES.index("is_place")] > 0
    dateline_place = story.dateline and story.dateline.place
    chosen: list[tuple[int, set[str], bool]] = []
    for n in np.argsort(-scores, kind="stable")[:SHORTLIST].tolist():
        if len(chosen) == PHRASES or (chosen and scores[n] < MIN_SCORE):
            break
        stems = set(tokens.stems[candidates.span(n)]) - {""}
        is_listed = candidates.lengths[n] == 1 and is_place[candidates.starts[n]]
        lone_place = bool(is_listed) or candidates.text(n) == dateline_place
        if not any(
            len(stems & other) >= min(2, len(stems), len(other)) and lone_place == other_is_place
            for _, other, other_is_place in chosen
        ):
            chosen.append((n, stems, lone_place))
    return tuple(candidates.text(n) for n, _, _ in chosen)
