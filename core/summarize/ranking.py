"""Score sentences with the pairwise ranking SVM, and choose among them."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib import resources

import numpy as np

from core.document import Sentence
from core.languages.detect import detect_languages
from core.options import Length
from core.script.prose import SCRIPT_SAMPLE
from core.script.words import WORD
from core.summarize.damage import count_garbled, is_garbled, is_list_item, is_prose
from core.summarize.features import GROUPS, Features, describe_sentences
from core.summarize.likeness import Encoder, tf_idf
from core.summarize.phrases import key_phrases
from core.summarize.references import find_supports
from core.summarize.selection import choose_sentences, order_fillers
from core.summarize.story import Story, parse_story

# News puts the gist first. One or two sentences that are less than a headlined story's usual
# summary are a blurb, for which the opening sentences are best.
BLURB_SENTENCES = 2
BLURB_BONUS = 2.0
# What each garbled word takes from a score. The SVM's margin is 1.
GARBLED_PENALTY = 0.25
# A group of features that moves a score by less than this is not given as a reason.
MIN_REASON = 0.08


@dataclass(frozen=True)
class Ranker:
    """A linear SVM over the named features of a sentence and over its terms."""

    names: tuple[str, ...]
    # A row for each element of `context`, and a column for each name.
    weights: np.ndarray
    term_weights: dict[str, float]
    encoder: Encoder = tf_idf

    def contributions(self, story: Story, phrases: Sequence[str], wanted: int) -> np.ndarray:
        """Return what each group of features adds to each score, as (sentences, GROUPS)."""
        features = describe_sentences(story, phrases, wanted, self.encoder)
        if features.names != self.names:
            raise RuntimeError("summary.npz was fitted on other features.")
        parts = features.values * (context(story, wanted) @ self.weights)
        groups = parts @ self._in_group
        groups[:, GROUPS.index("wording")] += self._term_scores(features)
        return groups - groups.mean(axis=0)

    @cached_property
    def _in_group(self) -> np.ndarray:
        return np.eye(len(GROUPS))[[GROUPS.index(name.partition(".")[0]) for name in self.names]]

    def _term_scores(self, features: Features) -> list[float]:
        return [
            math.fsum(self.term_weights.get(term, 0) for term in terms) / math.sqrt(len(terms))
            for terms in features.terms
        ]


@cache
def load_ranker() -> Ranker:
    """Return the shipped ranker."""
    path = resources.files("core") / "models" / "summary.npz"
    with path.open("rb") as file, np.load(file) as saved:
        terms = saved["terms"].tobytes().decode().splitlines()
        term_weights = dict(zip(terms, saved["term_weights"].tolist(), strict=True))
        return Ranker(tuple(saved["names"].tolist()), saved["weights"], term_weights)


def context(story: Story, wanted: int) -> np.ndarray:
    """Return the factor of each row of weights.

    Languages with a word table use the first row, and the second too where there is no headline.
    Others use the third, and the fourth favours their lead under a quarter of the text.
    """
    if story.lexicon.rows:
        return np.array([1, not story.headline.words, 0, 0], dtype=float)
    return np.array([0, 0, 1, math.tanh(4 * math.log(4 * wanted / len(story.spans)))])


def rank_sentences(
    text: str, title: str | None, length: Length, *, language: str | None = None
) -> list[Sentence]:
    """Return every sentence of a text with its rank, in the text's order and without a dateline.

    With no `language`, the text's opening words decide it.
    """
    if language is None:
        language = detect_languages([WORD.findall(text[:SCRIPT_SAMPLE])])[0].code
    return rank_story(parse_story(text, title, language), length)


def rank_story(
    story: Story,
    length: Length,
    garbled: Collection[str] = (),
    ranker: Ranker | None = None,
    phrases: Sequence[str] | None = None,
) -> list[Sentence]:
    """Rank a story's sentences. `garbled` holds the words that were probably misread.

    A caller that has already found the story's key phrases passes them as `phrases`.
    """
    if not story.spans:
        return []
    numbers = range(len(story.spans))
    garbled_words, lead = count_garbled(story, garbled), find_lead(story)
    unfit = [
        n < lead or not is_prose(story, n) or is_garbled(span.text, garbled_words[n])
        for n, span in enumerate(story.spans)
    ]
    wanted = length.of(len(story.spans))
    groups = np.zeros((len(story.spans), len(GROUPS)))
    groups[lead:] = _score_groups(
        replace(story, spans=story.spans[lead:], sentences=story.sentences[lead:]),
        key_phrases(story) if phrases is None else phrases,
        wanted,
        ranker or load_ranker(),
    )
    groups[:, GROUPS.index("wording")] -= GARBLED_PENALTY * np.array(garbled_words)
    scores, supports = groups.sum(axis=1).tolist(), find_supports(story)
    chosen = choose_sentences(story, scores, supports, unfit, wanted, length.max_words)
    # A share of the text is a guide, and a flawed sentence is not added just to reach it.
    if length.sentences is None and length.ratio != 1:
        wanted = max(1, len(chosen))
    if len(chosen) < wanted:
        rest = order_fillers(chosen, supports, unfit)
    else:
        rest = sorted(set(numbers).difference(chosen), key=lambda n: (unfit[n], -scores[n], n))
    ranks = np.argsort([*chosen, *rest]).tolist()
    return [
        Sentence(span.text, rank + 1, rank < wanted, _reasons(own))
        for span, rank, own in zip(story.spans, ranks, groups.tolist(), strict=True)
    ]


def find_lead(story: Story) -> int:
    """Return the sentence with which the story proper starts, below any sidebar, list or crosshead."""
    prose = [n for n in range(story.start, len(story.spans)) if is_prose(story, n)]
    running = [n for n in prose if not is_list_item(story.spans[n].text)]
    # A text that is mostly a list starts with its first item.
    is_list = not running or running[0] > len(story.spans) / 2
    return next(iter(prose if is_list else running), story.start)


def _score_groups(story: Story, phrases: Sequence[str], wanted: int, ranker: Ranker) -> np.ndarray:
    """Return the ranker's contributions, with the opening sentences favoured in a blurb."""
    groups = ranker.contributions(story, phrases, wanted)
    is_short = wanted <= BLURB_SENTENCES and wanted < Length().of(len(story.spans))
    if story.headline.words and is_short:
        groups[:BLURB_SENTENCES, GROUPS.index("position")] += BLURB_BONUS
    return groups


def _reasons(groups: Sequence[float]) -> tuple[str, ...]:
    """Return the groups that raised ("+") or lowered ("-") a sentence most."""
    strongest = sorted(zip(groups, GROUPS, strict=True), key=lambda pair: -abs(pair[0]))[:3]
    return tuple(
        ("+" if part > 0 else "-") + name for part, name in strongest if abs(part) > MIN_REASON
    )
