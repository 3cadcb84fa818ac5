"""The names that a page's paper may have.

A candidate is a spelling, together with the words at the head or foot that may print it. The spelling
is those words as they were read, or a like name from the page's text, the archive or the list of papers.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from rapidfuzz import fuzz, process

from core.furniture.date_candidates import DateLine
from core.furniture.mentions import Mentions
from core.furniture.name_agreement import MIN_TWIN_CONSONANTS, SURE, is_other_paper, twins_of
from core.furniture.name_features import MIN_PART_LENGTH, NameEvidence
from core.furniture.name_wording import could_be_name, is_word
from core.furniture.names import consonants, letters_key, name_key
from core.furniture.papers import Listing, Papers
from core.furniture.phrases import HeadAndFoot, Phrase
from core.furniture.printed_names import MIN_LOGO_SIZE, PrintedName, printed_names
from core.furniture.ranker import Candidate, Features

# Printed words may be the few known names that are at least this alike, in percent.
MIN_LIKENESS = 66
MAX_LIKE_NAMES = 2
# A name that the page also mentions need only be this alike, or one part of it this much.
MIN_MENTION_LIKENESS = 56
MIN_PART_LIKENESS = 86
# The text is searched for a better spelling of this many of the largest logos of so few words.
MAX_LOGOS = 3
MAX_LOGO_WORDS = 3


@dataclass(frozen=True)
class Name:
    """A paper's name, and the phrase that prints it. One that only the text mentions has none."""

    text: str
    phrase: Phrase | None


def name_candidates(
    page: HeadAndFoot, date: DateLine | None, papers: Papers, archived: Sequence[str] = ()
) -> list[Candidate[Name]]:
    """Return every candidate for the paper's name. `archived` are the names that an archive has."""
    printed, mentions = printed_names(page, date), Mentions(page, papers)
    evidence = NameEvidence(page, date, printed, mentions, papers, _archive(tuple(archived)))
    of_spelling, of_printed = cache(evidence.of_spelling), cache(evidence.of_printed)
    pairs = dict.fromkeys((_best_spelling(name, evidence), at) for name, at in _spellings(evidence))
    candidates = []
    for name, at in pairs:
        if not _may_be_given(name, evidence):
            continue
        own: Features = (
            {**of_printed(at), **evidence.of_pair(name, at)} if at else {"not_printed": 1}
        )
        value = Name(name, at.phrase if at else None)
        candidates.append(Candidate(value, name_key(name), {**of_spelling(name), **own}))
    return candidates


def _spellings(evidence: NameEvidence) -> Iterator[tuple[str, PrintedName | None]]:
    """Yield each spelling with the printed words that may be it, or with None."""
    mentions, logos = evidence.mentions, _largest_logos(evidence)
    for printed in evidence.printed:
        yield printed.text, printed
        like = [
            *_known_names_like(printed.text, evidence.archive),
            *_known_names_like(printed.text, evidence.papers),
            *(name for name in mentions.names if _may_be(name_key(printed.text), name_key(name))),
        ]
        is_doubtful = printed.confidence < SURE or not all(map(is_word, printed.text.split()))
        if printed in logos and is_doubtful:
            like += filter(None, [mentions.passage_like(printed.text, printed.phrase.lines)])
        yield from ((name, printed) for name in like if not is_other_paper(name, printed))
    for name in mentions.names:
        is_short_form = any(name_key(name) in name_key(logo.text) for logo in logos)
        if evidence.is_known(name) or not is_short_form:
            yield name, None


def _largest_logos(evidence: NameEvidence) -> list[PrintedName]:
    logos = (
        printed
        for printed in evidence.printed
        if printed.phrase.core > MIN_LOGO_SIZE * evidence.page.body
        and len(printed.text) > MIN_PART_LENGTH
        and len(printed.words) <= MAX_LOGO_WORDS
    )
    return sorted(logos, key=lambda printed: -printed.phrase.core)[:MAX_LOGOS]


def _known_names_like(text: str, known: Papers) -> list[str]:
    """Return the known names that are most like a text, are within it, or sound the same."""
    key, sounds = name_key(text), consonants(text)
    found = process.extract(
        key, known.keys, scorer=fuzz.ratio, score_cutoff=MIN_LIKENESS, limit=MAX_LIKE_NAMES
    )
    twins = known.by_sounds.get(sounds, []) if len(sounds) >= MIN_TWIN_CONSONANTS else []
    return [known.names[n] for _, _, n in found] + known.names_within(key) + twins


def _may_be(printed_key: str, key: str) -> bool:
    """Return whether printed words may be a name that the page mentions, misread or cut short."""
    is_long = min(len(key), len(printed_key)) >= MIN_PART_LENGTH
    is_part = is_long and fuzz.partial_ratio(printed_key, key) >= MIN_PART_LIKENESS
    # A byline often has only a part of the name, and so never shortens what is printed.
    is_short_form = key in printed_key
    return not is_short_form and (is_part or fuzz.ratio(printed_key, key) >= MIN_MENTION_LIKENESS)


def _best_spelling(name: str, evidence: NameEvidence) -> str:
    """Return a name as the archive or the list spells it, if only spacing and the like differ."""
    key = name_key(name)
    listed = evidence.papers.by_key.get(key, name)
    # A paper may print a "Daily" that the list leaves out.
    is_shorter = len(letters_key(listed)) < len(letters_key(name))
    return evidence.archive.by_key.get(key) or (name if is_shorter else listed)


def _may_be_given(name: str, evidence: NameEvidence) -> bool:
    """Return whether a text could be the answer. A name printed in two scripts is given in the page's."""
    if not could_be_name(name):
        return evidence.is_known(name)
    return all(twin.script != evidence.mentions.script for twin in twins_of(name, evidence.printed))


@lru_cache(maxsize=8)
def _archive(names: tuple[str, ...]) -> Papers:
    return Papers(dict.fromkeys(names, Listing()))
