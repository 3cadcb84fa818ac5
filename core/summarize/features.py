"""What the ranking SVM knows of each sentence. All of it takes time in proportion to the text."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import regex

from core.summarize.likeness import Encoder, text_rank_degrees, tf_idf
from core.summarize.measures import MAX_HEADLINE_WORDS, Columns, coverage, held_earlier, standard
from core.summarize.story import Story
from core.summarize.word_features import describe_words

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
TYPICAL_SENTENCES = 12
_QUOTE = regex.compile("[\"“”‘]|(?<!\\w)'")


@dataclass(frozen=True)
class Features:
    """A row for each sentence: its named measures, and then the mean of its words' vectors."""

    names: tuple[str, ...]
    values: np.ndarray


def describe_sentences(
    story: Story, phrases: Sequence[str], wanted: int, encoder: Encoder = tf_idf
) -> Features:
    """Measure every sentence of a story with these key phrases, for a summary of `wanted`."""
    word_columns, vectors = describe_words(story)
    columns = {
        **_whole_story(story, wanted),
        **_position(story, wanted),
        **_form(story),
        **_content(story, encoder),
        **_headline_trigrams(story),
        **_key_phrases(story, phrases),
        **_cues(story),
        **_references(story),
        **word_columns,
    }
    values = np.array(list(columns.values()), dtype=np.float32).T
    return Features(tuple(columns), np.hstack([values, vectors]))


def _whole_story(story: Story, wanted: int) -> Columns:
    """Return what is the same for all sentences, and tells the ranker how to weigh the rest."""
    count = len(story.spans)
    facts = {
        "has_headline": bool(story.headline.words),
        "has_word_table": bool(story.lexicon.rows),
        "has_capitals": story.prose.script == "Latin",
        "sentences": min(math.log(count / TYPICAL_SENTENCES), 1.5),
        "share_wanted": math.tanh(2 * math.log(4 * wanted / count)),
    }
    return {f"length.story_{name}": np.full(count, fact) for name, fact in facts.items()}


def _position(story: Story, wanted: int) -> Columns:
    count = len(story.spans)
    place = np.arange(count)
    paragraph = np.array([span.paragraph for span in story.spans]) - story.spans[0].paragraph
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
    texts = [span.text for span in story.spans]
    words = np.array([len(own.words) for own in story.sentences])
    numbers = np.array([own.count_numbers() for own in story.sentences])
    commas = np.array([text.count(",") for text in texts])
    return {
        "numbers.any": numbers > 0,
        "numbers.count": np.log1p(numbers),
        "quotation.marks": [bool(_QUOTE.search(text)) for text in texts],
        "length.relative": standard(np.log(words)),
        "length.words": np.log(words) / 2,
        "length.stems": standard(np.sqrt([len(set(own.stems)) for own in story.sentences])),
        "length.under_six": words < 6,
        "length.under_ten": words < 10,
        "length.long": words > 2 * statistics.median(words.tolist()),
        "wording.commas": np.log1p(commas) / 2,
        "wording.list": (commas >= 3) & (commas > words / 8),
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
    sets = [set(own) for own in stems]
    for own in sets:
        introduces.append(math.fsum(math.log(spread[stem]) for stem in own - seen))
        new.append(len(own - seen) / (len(own) + 1))
        seen |= own
    return {
        "keywords.count": standard([math.sqrt(len(key_stems.intersection(own))) for own in stems]),
        "keywords.repeated": standard(
            [sum(math.log(spread[stem]) for stem in own) / (len(own) + 2) for own in stems]
        ),
        "headline.likeness": standard(likeness.headline),
        "headline.share": [
            len(headline_stems.intersection(own)) / (len(headline_stems) or 1) for own in stems
        ],
        "centrality.likeness": standard(likeness.rest),
        "centrality.like_lead": np.append(0, likeness.lead[1:]),
        "centrality.links": standard(np.sqrt(text_rank_degrees(stems))),
        "novelty.introduces": standard(np.sqrt(introduces)),
        "novelty.new": new,
        "novelty.in_lead": [0, *(_share_in(own, sets[0]) for own in sets[1:])],
        "novelty.of_lead": [0, *(_share_in(sets[0], own) for own in sets[1:])],
        "novelty.in_previous": [0, *map(_share_in, sets[1:], sets)],
        "centrality.in_next": [*map(_share_in, sets, sets[1:]), 0],
    }


def _share_in(stems: set[str], others: set[str]) -> float:
    return len(stems & others) / (len(stems) + 1)


def _references(story: Story) -> Columns:
    """Measure who speaks in each sentence, and whether it or the next leans on an earlier one."""
    texts, prose = [span.text for span in story.spans], story.prose
    speech = np.array(story.reports_speech)
    earlier_speech = speech.cumsum() - speech
    columns: Columns = {
        "quotation.speech": speech,
        "quotation.first_speech": speech & (earlier_speech == 0),
        "quotation.earlier_speech": np.minimum(earlier_speech, 3) / 3,
        "quotation.first_person": [prose.first_person.occurs_in(text) for text in texts],
        "standalone.subject": list(map(bool, story.subject_marks)),
    }
    for kind, leans in story.leans_on.items():
        columns[f"standalone.leans_on_{kind}"] = leans
        columns[f"standalone.next_leans_on_{kind}"] = [*leans[1:], False]
    return columns


def _headline_trigrams(story: Story) -> Columns:
    """Measure what each sentence covers of the headline's letter trigrams."""
    words = story.headline.content[:MAX_HEADLINE_WORDS]
    trigrams = sorted({f" {word} "[n : n + 3] for word in words for n in range(len(word))})
    shares = _shares(trigrams, [f" {' '.join(own.content)} " for own in story.sentences])
    covered = shares.sum(axis=1)
    columns = {
        **coverage(shares),
        "relative": standard(covered),
        "beyond_lead": 2 * np.maximum(shares - shares[0], 0).sum(axis=1),
        "covered_earlier": held_earlier(shares).sum(axis=1),
        "in_previous": np.append(0, covered[:-1]),
        "in_next": np.append(covered[1:], 0),
    }
    return {f"headline.trigrams_{name}": column for name, column in columns.items()}


def _key_phrases(story: Story, phrases: Sequence[str]) -> Columns:
    """Measure what each sentence covers of the story's key phrases."""
    shares = _shares(phrases, [span.text for span in story.spans])
    return {f"keywords.phrases_{name}": column for name, column in coverage(shares).items()}


def _shares(units: Sequence[str], texts: Sequence[str]) -> np.ndarray:
    """Return an array (texts, units) with an equal share of 1 wherever a text holds a unit."""
    holds = np.array([[unit in text for unit in units] for text in texts], dtype=float)
    return holds / max(len(units), 1)


def _cues(story: Story) -> Columns:
    cues, texts = story.prose.cues, [span.text for span in story.spans]
    return {
        f"wording.cue_{name}": [name in cues and bool(cues[name].anywhere.search(t)) for t in texts]
        for name in CUES
    }
