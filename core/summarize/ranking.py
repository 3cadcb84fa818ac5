"""Score sentences with the pairwise ranking SVM, and choose among them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain

import numpy as np

from core.document import Sentence
from core.languages.detect import detect_languages
from core.options import Length
from core.script.prose import SCRIPT_SAMPLE
from core.script.words import WORD
from core.summarize.damage import count_garbled, is_garbled, is_list_item, is_prose
from core.summarize.features import GROUPS, describe_sentences
from core.summarize.lexicon import VECTOR_SIZE
from core.summarize.likeness import Encoder, tf_idf
from core.summarize.network import Network, load_network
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
    """A ranking SVM over a sentence's features, and over a hidden layer that was learnt with it."""

    network: Network
    encoder: Encoder = tf_idf

    def score(
        self, story: Story, phrases: Sequence[str], wanted: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return each sentence's score, and what each of GROUPS adds to it, as (sentences, GROUPS)."""
        features = describe_sentences(story, phrases, wanted, self.encoder)
        if features.names != self.network.names:
            raise RuntimeError("summary.npz was fitted on other features.")
        values = features.values
        parts = self.network.slopes(values) * (values - values.mean(axis=0))
        return self.network.score(values), parts @ self._in_group

    @cached_property
    def _in_group(self) -> np.ndarray:
        groups = [name.partition(".")[0] for name in self.network.names] + ["wording"] * VECTOR_SIZE
        return np.eye(len(GROUPS))[[GROUPS.index(group) for group in groups]]


@cache
def load_ranker() -> Ranker:
    """Return the shipped ranker."""
    return Ranker(load_network("summary.npz"))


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
    if phrases is None:
        phrases = key_phrases(story, garbled)
    scores, groups = _score(story, lead, phrases, wanted, ranker or load_ranker())
    penalties = GARBLED_PENALTY * np.array(garbled_words)
    groups[:, GROUPS.index("wording")] -= penalties
    scores, supports = (scores - penalties).tolist(), find_supports(story)
    # By default, a brief's best sentence is not given up for want of the one that it leans on.
    is_brief = length.max_words and wanted == 1 and story.headline.words
    if is_brief and supports[max(numbers, key=lambda n: (not unfit[n], scores[n]))].one_of:
        wanted = 2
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
    prose = (n for n in range(story.start, len(story.spans)) if is_prose(story, n))
    first = next(prose, story.start)
    running = next(
        (n for n in chain([first], prose) if not is_list_item(story.spans[n].text)), first
    )
    # A text that is mostly a list starts with its first item.
    return first if running > len(story.spans) / 2 else running


def _score(
    story: Story, lead: int, phrases: Sequence[str], wanted: int, ranker: Ranker
) -> tuple[np.ndarray, np.ndarray]:
    """Return what `Ranker.score` does from the lead on, with the opening favoured in a blurb."""
    scores, groups = np.zeros(len(story.spans)), np.zeros((len(story.spans), len(GROUPS)))
    scores[lead:], groups[lead:] = ranker.score(story.from_sentence(lead), phrases, wanted)
    is_short = wanted <= BLURB_SENTENCES and wanted < Length().of(len(story.spans))
    if story.headline.words and is_short:
        scores[lead : lead + BLURB_SENTENCES] += BLURB_BONUS
        groups[lead : lead + BLURB_SENTENCES, GROUPS.index("position")] += BLURB_BONUS
    return scores, groups


def _reasons(groups: Sequence[float]) -> tuple[str, ...]:
    """Return the groups that raised ("+") or lowered ("-") a sentence most."""
    strongest = sorted(zip(groups, GROUPS, strict=True), key=lambda pair: -abs(pair[0]))[:3]
    return tuple(
        ("+" if part > 0 else "-") + name for part, name in strongest if abs(part) > MIN_REASON
    )
