"""What the ranking SVM knows of each sentence. All of it takes time in proportion to the text."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import regex
from numpy.typing import ArrayLike

from core.summarize.likeness import Encoder, text_rank_degrees, tf_idf
from core.summarize.story import Passage, Story

# A feature is named GROUP.NAME, and its group is given to users as the reason for a rank.
GROUPS = (
    "position",
    "paragraph",
    "numbers",
    "quotation",
    "length",
    "keywords",
    "headline",
    "centrality",
    "novelty",
    "standalone",
    "wording",
)
# The kinds of statement for which a language's prose.toml gives cues.
CUES = (
    "outcome",
    "decision",
    "routine",
    "background",
    "addition",
    "future",
    "past",
    "obligation",
    "amount",
    "day",
)
KEY_STEMS = 8
# So many sentences are picked in turn for what they add to the coverage of the others.
COVERING_SENTENCES = 4
# Longer headlines are cut, so that the cost of coverage is bounded.
MAX_HEADLINE_WORDS = 40
TYPICAL_SENTENCES = 12
_QUOTE = regex.compile("[\"“”‘]|(?<!\\w)'")

Columns = dict[str, ArrayLike]


@dataclass(frozen=True)
class Features:
    """Named measures, as (sentences, names), and each sentence's terms for the word weights."""

    names: tuple[str, ...]
    values: np.ndarray
    terms: list[set[str]]


def describe_sentences(
    story: Story, phrases: Sequence[str], wanted: int, encoder: Encoder = tf_idf
) -> Features:
    """Measure every sentence of a story with these key phrases, for a summary of `wanted`."""
    columns = {
        **_position(story, wanted),
        **_form(story),
        **_content(story, encoder),
        **_headline_trigrams(story),
        **_key_phrases(story, phrases),
        **_cues(story),
    }
    values = np.array(list(columns.values()), dtype=float).T
    return Features(tuple(columns), values, [_terms(own, story) for own in story.sentences])


def _terms(sentence: Passage, story: Story) -> set[str]:
    """Return a sentence's stems and its first and last words, marked with their language."""
    words = sentence.words
    edges = ["^" + " ".join(words[:n]) for n in (1, 2)] + [
        " ".join(words[-n:]) + "$" for n in (1, 2)
    ]
    return {f"{story.language}:{term}" for term in (*sentence.stems, *edges)}


def _position(story: Story, wanted: int) -> Columns:
    count = len(story.spans)
    place = np.arange(count)
    paragraph = np.array([span.paragraph for span in story.spans])
    early = 1 / np.sqrt(place + 1)
    # Reports have datelines and put the gist first. Long pieces without one are often essays.
    is_report = story.dateline is not None
    size = min(math.log(count / TYPICAL_SENTENCES), 1.5)
    return {
        "position.first": place == 0,
        "position.second": place == 1,
        "position.third": place == 2,
        "position.in_lead": place < wanted,
        "position.depth": np.log1p(np.minimum(place / wanted, 6)),
        "position.early": early,
        "position.share": place / count,
        "position.last": place == count - 1,
        "position.first_of_report": (place == 0) * is_report,
        "position.early_in_report": early * is_report,
        "position.early_in_long_text": early * size,
        "position.share_of_long_text": place / count * size,
        "position.end_of_long_text": (place >= count - 2) * (size > 0.5),
        "paragraph.opens": np.diff(paragraph, prepend=-1) > 0,
        "paragraph.share": paragraph / (paragraph[-1] + 1),
    }


def _form(story: Story) -> Columns:
    texts, prose = [span.text for span in story.spans], story.prose
    words = np.array([len(own.words) for own in story.sentences])
    numbers = np.array([sum(word[0].isdigit() for word in own.words) for own in story.sentences])
    commas = np.array([text.count(",") for text in texts])
    references = (prose.person_reference, prose.sentence_reference, prose.story_reference)
    return {
        "numbers.any": numbers > 0,
        "numbers.count": np.log1p(numbers),
        "quotation.marks": [bool(_QUOTE.search(text)) for text in texts],
        "length.relative": _standard(np.log(words)),
        "length.words": np.log(words) / 2,
        "length.stems": _standard(np.sqrt([len(set(own.stems)) for own in story.sentences])),
        "length.under_six": words < 6,
        "length.under_ten": words < 10,
        "length.long": words > 2 * statistics.median(words.tolist()),
        "wording.commas": np.log1p(commas) / 2,
        "wording.list": (commas >= 3) & (commas > words / 8),
        "standalone.leans_back": [any(kind.opens(text) for kind in references) for text in texts],
        "standalone.question": ["?" in text[-3:] for text in texts],
        "standalone.unfinished": [not span.finished for span in story.spans],
    }


def _content(story: Story, encoder: Encoder) -> Columns:
    stems, headline = [own.stems for own in story.sentences], story.headline.stems
    likeness = encoder(stems, headline)
    spread = Counter(stem for own in stems for stem in dict.fromkeys(own))
    weighted = spread + Counter({stem: 2 for stem in headline if stem in spread})
    recurring = [stem for stem, n in weighted.most_common() if n > 1 and not stem.isdigit()]
    key_stems, headline_stems = set(recurring[:KEY_STEMS]), set(headline)
    seen: set[str] = set()
    introduces, new = [], []
    for own in map(set, stems):
        introduces.append(math.fsum(math.log(spread[stem]) for stem in own - seen))
        new.append(len(own - seen) / (len(own) + 1))
        seen |= own
    return {
        "keywords.count": _standard([math.sqrt(len(key_stems.intersection(own))) for own in stems]),
        "keywords.repeated": _standard(
            [sum(math.log(spread[stem]) for stem in own) / (len(own) + 2) for own in stems]
        ),
        "headline.likeness": _standard(likeness.headline),
        "headline.share": [
            len(headline_stems.intersection(own)) / (len(headline_stems) or 1) for own in stems
        ],
        "centrality.likeness": _standard(likeness.rest),
        "centrality.like_lead": np.append(0, likeness.lead[1:]),
        "centrality.links": _standard(np.sqrt(text_rank_degrees(stems))),
        "novelty.introduces": _standard(np.sqrt(introduces)),
        "novelty.new": new,
    }


def _headline_trigrams(story: Story) -> Columns:
    """Measure what each sentence covers of the headline's letter trigrams."""
    words = story.headline.content[:MAX_HEADLINE_WORDS]
    trigrams = sorted({f" {word} "[n : n + 3] for word in words for n in range(len(word))})
    shares = _shares(trigrams, [f" {' '.join(own.content)} " for own in story.sentences])
    covered = shares.sum(axis=1)
    columns = {
        **_coverage(shares),
        "relative": _standard(covered),
        "beyond_lead": 2 * np.maximum(shares - shares[0], 0).sum(axis=1),
        "covered_earlier": _held_earlier(shares).sum(axis=1),
        "in_previous": np.append(0, covered[:-1]),
        "in_next": np.append(covered[1:], 0),
    }
    return {f"headline.trigrams_{name}": column for name, column in columns.items()}


def _key_phrases(story: Story, phrases: Sequence[str]) -> Columns:
    """Measure what each sentence covers of the story's key phrases."""
    shares = _shares(phrases, [span.text for span in story.spans])
    return {f"keywords.phrases_{name}": column for name, column in _coverage(shares).items()}


def _shares(units: Sequence[str], texts: Sequence[str]) -> np.ndarray:
    """Return an array (texts, units) with an equal share of 1 wherever a text holds a unit."""
    holds = np.array([[unit in text for unit in units] for text in texts], dtype=float)
    return holds / max(len(units), 1)


def _held_earlier(shares: np.ndarray) -> np.ndarray:
    """Return, for each sentence, the shares of the units that any sentence before it holds."""
    return np.vstack([np.zeros_like(shares[0]), np.maximum.accumulate(shares)[:-1]])


def _coverage(shares: np.ndarray) -> Columns:
    """Measure what each sentence holds, holds first, and adds to the sentences that hold most."""
    added, held = np.zeros(len(shares)), np.zeros_like(shares[0])
    for _ in range(COVERING_SENTENCES):
        gains = np.maximum(shares - held, 0).sum(axis=1)
        # Rounding lets the earlier sentence win a tie on every processor.
        best = gains.round(9).argmax()
        added[best] += gains[best]
        held = np.maximum(held, shares[best])
    return {
        "covered": 2 * shares.sum(axis=1),
        "covered_first": np.sqrt(np.maximum(shares - _held_earlier(shares), 0).sum(axis=1)),
        "added_to_set": np.sqrt(added),
    }


def _cues(story: Story) -> Columns:
    cues, texts = story.prose.cues, [span.text for span in story.spans]
    return {
        f"wording.cue_{name}": [name in cues and bool(cues[name].anywhere.search(t)) for t in texts]
        for name in CUES
    }


def _standard(values: ArrayLike) -> np.ndarray:
    """Scale values to a mean of 0 and a deviation of a half, as a yes-or-no feature has."""
    array = np.asarray(values, float)
    centred = array - array.sum() / len(array)
    return centred / (2 * math.sqrt(centred @ centred / len(array)) + 1e-6)
