"""The names that a page's paper may have, each with the evidence for it.

No one sign is enough: a section's label is as large as a name, and a byline may name a person. A
candidate is a spelling, together with the words at the head or foot that may print it. The spelling
is those words as they were read, or a like name from a byline, the archive or the list of papers.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import regex
from rapidfuzz import fuzz, process

from core.furniture.cues import word_set
from core.furniture.date_candidates import DateLine, count_details
from core.furniture.dates import month_named
from core.furniture.editions import EDITION
from core.furniture.fields import ADDRESS, DESCRIPTION, is_stop_word, is_town
from core.furniture.folio import folio_features
from core.furniture.mentions import Mentions
from core.furniture.names import (
    consonants,
    letters_key,
    name_key,
    script_of,
    spaced_key,
    without_prefix,
)
from core.furniture.papers import Listing, Papers
from core.furniture.phrases import MIN_DISPLAY_SIZE, HeadAndFoot, Phrase
from core.furniture.printed_names import MIN_LOGO_SIZE, PrintedName, printed_names
from core.furniture.ranker import Candidate, Features
from core.languages import all_languages
from core.script.prose import fold

# Printed words may be a known name if they are this alike, in percent, or this like a part of it.
MIN_LIKENESS = 66
MIN_PART_LIKENESS = 86
# Less will do for a name that the page also mentions.
MIN_MENTION_LIKENESS = 56
MIN_PART_LENGTH = 4
MAX_LIKE_NAMES = 2
# Names in two scripts are one if they have this many consonants, and those are this alike.
MIN_TWIN_CONSONANTS = 4
MIN_TWIN_LIKENESS = 80
# Two words are one, misread, if they are this alike.
MIN_WORD_LIKENESS = 65
# A real word that is read with this confidence is never given up for a known name.
SURE = 0.8
# The text is searched for a better spelling of this many of the largest logos.
MAX_RESPELT = 3
# The script of a page shows in this many of its lines.
SCRIPT_SAMPLE = 60
# English notices may fill most of a Hindi page, so Latin letters count this many times less.
LATIN_DISCOUNT = 12

_SECTIONS = word_set(lambda cues: cues.masthead.sections)
_NAME_WORDS = word_set(lambda cues: cues.masthead.name_words)
_NEVER_IN_NAMES = word_set(lambda cues: f"{cues.masthead.never_in_names} {cues.dates.calendar}")
_BETWEEN_WORDS = regex.compile("[ .:-]")
_LETTERS = regex.compile(r"[\p{L}\p{M}]{3,}")
_ROMAN = regex.compile("[IVXl]+")
_MISREAD = regex.compile(r"[^\W\p{Latin}][A-Za-z]|[A-Za-z][^\W\p{Latin}]|[a-z][A-Z]|(?:^| )\p{M}")


@dataclass(frozen=True)
class Name:
    """A paper's name, and the phrase that prints it. One that only the text mentions has none."""

    text: str
    phrase: Phrase | None


def name_candidates(
    page: HeadAndFoot, date: DateLine | None, papers: Papers, archived: Sequence[str] = ()
) -> list[Candidate[Name]]:
    """Return every candidate for the paper's name. `archived` are the names that an archive has."""
    evidence = _Evidence(page, date, papers, archived)
    return [
        Candidate(
            Name(name, printed and printed.phrase), name_key(name), evidence.of(name, printed)
        )
        for name, printed in dict.fromkeys(evidence.spellings())
    ]


class _Evidence:
    """Finds the spellings, and works out their features."""

    def __init__(
        self, page: HeadAndFoot, date: DateLine | None, papers: Papers, archived: Sequence[str]
    ) -> None:
        self.page, self.date, self.papers = page, date, papers
        self.printed = printed_names(page, date)
        self.mentions = mentions = Mentions(page, papers)
        self.archive = _archive(tuple(archived))
        # The names that the page's text, addresses and agency marks point to.
        self.mentioned = sorted(
            {*map(mentions.with_prefix, {*mentions.bylines, *mentions.described})}
            | {*mentions.sites, *mentions.credits}
        )
        self.script = _script_of_paper(page)
        self.largest = max((printed.phrase.core for printed in self.printed), default=1)
        self.details = count_details(page.apart[:30], page)
        printed_keys = {name_key(printed.text) for printed in self.printed}
        self.listed_on_page = {papers.by_key[key] for key in printed_keys & papers.by_key.keys()}
        self.listed_on_page |= {*mentions.masthead_sites, *mentions.credits}
        # The phrases that print the date together with words that are no town and no label.
        self.names_with_date = {
            printed.phrase
            for printed in self.printed
            if date
            and printed.phrase.is_part_of(date.phrase)
            and " " in printed.text
            and not _is_label(printed.text)
        }
        self._by_name: dict[str, Features] = {}
        self._by_printed: dict[PrintedName, Features] = {}

    def spellings(self) -> Iterator[tuple[str, PrintedName | None]]:
        """Yield each spelling with the printed words that may be it, or with None."""
        logos = [p for p in self.printed if p.phrase.core > MIN_LOGO_SIZE * self.page.body]
        logos = [p for p in logos if len(p.text) > MIN_PART_LENGTH and len(p.words) <= 3]
        respelt = sorted(logos, key=lambda p: -p.phrase.core)[:MAX_RESPELT]
        for printed in self.printed:
            key = name_key(printed.text)
            like = self._known_names_like(printed.text) + [
                n for n in self.mentioned if _may_be(key, name_key(n))
            ]
            if printed in respelt:
                like += filter(
                    None, [self.mentions.passage_like(printed.text, printed.phrase.lines)]
                )
            names = [printed.text, *(name for name in like if not _is_other_paper(name, printed))]
            for name in filter(self._may_be_given, map(self._best_spelling, names)):
                yield name, printed
        for name in filter(self._may_be_given, map(self._best_spelling, self.mentioned)):
            is_short_form = any(name_key(name) in name_key(logo.text) for logo in respelt)
            if name in self.papers.listings or not is_short_form:
                yield name, None

    def of(self, name: str, printed: PrintedName | None) -> Features:
        """Return the features of a spelling, of the printed words, and of how well the two agree."""
        if name not in self._by_name:
            self._by_name[name] = self._name_features(name)
        features = {**self._by_name[name], "details_at_head": min(self.details, 4) / 2}
        if printed is None:
            return features | {"not_printed": True, **folio_features(None, self.page, self.date)}
        if printed not in self._by_printed:
            self._by_printed[printed] = self._printed_features(printed)
        aliases = self.papers.listings.get(name, Listing()).aliases
        agreements = (_agreement(form, printed) for form in (name, *aliases))
        features |= {
            **self._by_printed[printed],
            **max(agreements, key=lambda one: one["likeness"]),
        }
        is_known = features["listed"] or features["archived"]
        return features | {"known_as_printed": is_known and features.get("as_printed", False)}

    def _may_be_given(self, name: str) -> bool:
        """Return False for a town, a section or a bare "Times", and for a name's twin in another script."""
        wording = _wording_features(name)
        is_no_name = (
            wording["only_name_word"] or wording["stop_words"] == 1 or _is_date_or_numeral(name)
        )
        if is_no_name or (wording["is_label"] and not wording["ends_in_name_word"]):
            return name_key(name) in self.papers.by_key or name_key(name) in self.archive.by_key
        twins = (twin for twin in self._twins(name) if script_of(twin.text) == self.script)
        return next(twins, None) is None

    def _twins(self, name: str) -> list[PrintedName]:
        """Return the printed words that are a name in another script."""
        return [p for p in self.printed if _twin_likeness(name, p.text) >= MIN_TWIN_LIKENESS]

    def _best_spelling(self, name: str) -> str:
        """Return a name as the archive or the list spells it, if only spacing and the like differ."""
        key = name_key(name)
        listed = self.papers.by_key.get(key, name)
        # A paper may print a "Daily" that the list leaves out.
        is_shorter = len(letters_key(listed)) < len(letters_key(name))
        return self.archive.by_key.get(key) or (name if is_shorter else listed)

    def _known_names_like(self, text: str) -> list[str]:
        """Return the archived and the listed names that are most like a text, in either script."""
        key, sounds, names = name_key(text), consonants(text), []
        for known in (self.archive, self.papers):
            found = process.extract(
                key, known.keys, scorer=fuzz.ratio, score_cutoff=MIN_LIKENESS, limit=MAX_LIKE_NAMES
            )
            names += [known.names[n] for _, _, n in found] + known.names_within(key)
            if len(sounds) >= MIN_TWIN_CONSONANTS and sounds in known.by_sounds:
                names += known.by_sounds[sounds]
        return names

    def _name_features(self, name: str) -> Features:
        mentions, key = self.mentions, name_key(name)
        address_likeness, begins_address = mentions.address_likeness(name)
        bylines = [(name_key(byline), count) for byline, count in mentions.bylines.items()]
        twins = self._twins(name)
        listed = self.papers.by_key.get(key)
        rivals = self.listed_on_page - {listed}
        return {
            **_wording_features(name),
            "listed": bool(listed),
            "archived": key in self.archive.by_key,
            "site_in_masthead": listed in mentions.masthead_sites,
            "site_on_page": listed in mentions.sites,
            "credits": math.log1p(min(mentions.credits[listed or ""], 4)),
            "address_likeness": address_likeness,
            "begins_address": begins_address,
            "bylines": math.log1p(min(sum(n for other, n in bylines if other == key), 4)),
            "part_in_bylines": math.log1p(
                min(sum(n for o, n in bylines if o != key and o in key), 4)
            ),
            "repeats": math.log1p(min(max(mentions.count(name) - 1, 0), 4)),
            "described": any(name_key(other) == key for other in mentions.described),
            "in_other_script": max(
                ((_twin_likeness(name, p.text) / 100) ** 4 for p in twins), default=0
            ),
            "other_script_size": max((p.phrase.core / self.largest for p in twins), default=0),
            "in_page_script": script_of(name) == self.script,
            "listed_rival": bool(rivals),
            # A name that is cut short, or a supplement's, shares a word with the paper's own.
            "like_listed_rival": any(_share_a_word(name, rival) for rival in rivals),
            "holds_listed": not listed and bool(self.papers.names_within(key)),
            "part_of_listed": not listed
            and len(key) >= MIN_PART_LENGTH
            and key in self.papers.all_keys,
        }

    def _printed_features(self, printed: PrintedName) -> Features:
        phrase, page = printed.phrase, self.page
        row = [p for p in page.row_of(phrase) if not p.is_part_of(phrase)]
        rivals = [
            p
            for p in row
            if _may_name_paper(p) and not (self.date and p.is_part_of(self.date.phrase))
        ]
        place = {**page.place_features(phrase), **folio_features(phrase, page, self.date)}
        is_largest = (
            phrase.core > 0.85 * self.largest and phrase.core > MIN_DISPLAY_SIZE * page.body
        )
        is_front = self.details >= 2 or bool(self.date and self.date.details >= 2)
        in_folio = not is_front and bool(
            place.get("in_date_row") or (place.get("by_date") and place["over_date"])
        )
        return {
            # How far the next line is says much of a page number, and only misleads here.
            **{name: value for name, value in place.items() if name != "clearance"},
            "front_nameplate": is_front and is_largest,
            "beside_front_nameplate": is_front and not is_largest,
            "inner_nameplate": is_largest and not is_front and place["is_nameplate_sized"],
            "at_side_of_folio": in_folio * max(0, 1 - place["from_side"]),
            "only_name_in_folio": in_folio and not rivals,
            **printed.features,
            "confidence": printed.confidence,
            "size_against_largest": phrase.core / self.largest,
            "doubtful_non_word": max(
                (1 - w.confidence for w in printed.words if not _is_word(w.text.strip(",.।"))),
                default=0,
            ),
            "rival_in_date_phrase": any(p is not phrase for p in self.names_with_date),
            "centred_rival": in_folio
            and any(page.place_features(p)["from_side"] > 1.3 for p in rivals),
            "rivals_in_row": min(len(rivals), 3) / 2,
            "label_in_row": any(p.phrase in row and _is_section(p.text) for p in self.printed),
            "description_in_phrase": bool(DESCRIPTION.search(phrase.text)),
        }


def _script_of_paper(page: HeadAndFoot) -> str:
    """Return the script that the paper is written in."""
    letters = Counter[str]()
    for read in page.lines[:: len(page.lines) // SCRIPT_SAMPLE + 1]:
        letters[script_of(read.line.text)] += sum(map(str.isalpha, read.line.text))
    letters["Latin"] //= LATIN_DISCOUNT
    return letters.most_common(1)[0][0]


@lru_cache(maxsize=8)
def _archive(names: tuple[str, ...]) -> Papers:
    return Papers(dict.fromkeys(names, Listing()))


def _may_be(printed_key: str, key: str) -> bool:
    is_long = min(len(key), len(printed_key)) >= MIN_PART_LENGTH
    is_part = is_long and fuzz.partial_ratio(printed_key, key) >= MIN_PART_LIKENESS
    # A byline often has only a part of the name, and so never shortens what is printed.
    is_short_form = key in printed_key
    return not is_short_form and (is_part or fuzz.ratio(printed_key, key) >= MIN_MENTION_LIKENESS)


def _is_other_paper(name: str, printed: PrintedName) -> bool:
    """Return whether printed words have a real word, surely read, that is in no way part of a name."""
    if printed.confidence < SURE or script_of(name) != script_of(printed.text):
        return False
    return any(_is_word(word) and not _is_label(word) for word in _foreign_words(name, printed))


def _foreign_words(name: str, printed: PrintedName) -> list[str]:
    """Return the printed words that are like no part of a name."""
    words, key = without_prefix(printed.text).split(), letters_key(name)
    return [w for w in words if fuzz.partial_ratio(letters_key(w), key) < MIN_WORD_LIKENESS]


def _agreement(name: str, printed: PrintedName) -> Features:
    """Return how far printed words are a spelling: the same, misread, cut short or another name."""
    key, read = name_key(name), name_key(printed.text)
    if key == read:
        adds_prefix = len(letters_key(name)) > len(letters_key(printed.text))
        return {"likeness": 1, "as_printed": True, "adds_prefix": adds_prefix}
    if script_of(name) != script_of(printed.text):
        return {"likeness": _twin_likeness(name, printed.text) / 100, "from_other_script": True}
    # The "Daily" may be the very word that was misread.
    key, read = max(
        (key, read),
        (letters_key(name), letters_key(printed.text)),
        key=lambda pair: fuzz.ratio(*pair),
    )
    likeness = fuzz.ratio(key, read) / 100
    words = without_prefix(printed.text).split()
    foreign = _foreign_words(name, printed)
    changed = [w for w in words if name_key(w) not in key]
    if key in read and foreign and _is_label(" ".join(foreign)):
        return {"likeness": 1, "adds_label": True}
    return {
        "likeness": likeness,
        "sure_difference": min(3 * (1 - likeness), 1) * printed.confidence,
        "printed_in_part": read in key,
        "adds_town": read in key and is_town(name.partition(" ")[0]),
        "printed_with_more": key in read,
        "adds_other_word": any(not _is_label(word) for word in foreign),
        # A misreading is seldom a word, and another paper's name mostly is.
        "changes_real_word": any(len(word) > 2 and _is_word(word) for word in changed),
    }


@lru_cache(maxsize=4096)
def _wording_features(name: str) -> Features:
    words = fold(without_prefix(name)).replace("-", " ").split() or [name]
    stop_words = list(filter(is_stop_word, words))
    return {
        "one_word": len(words) == 1,
        "words": len(words) / 3,
        "is_short": max(0, 6 - len(name_key(name))) / 3,
        "has_prefix": name != without_prefix(name),
        "has_name_word": not _NAME_WORDS.isdisjoint(words),
        "ends_in_name_word": words[-1] in _NAME_WORDS and len(words) > 1,
        "only_name_word": _NAME_WORDS.issuperset(words),
        "section_words": sum(word in _SECTIONS for word in words) / len(words),
        "ends_in_section_word": words[-1] in _SECTIONS and words[-1] not in _NAME_WORDS,
        "is_label": _is_label(name),
        "has_town": any(map(is_town, words)),
        "stop_words": len(stop_words) / len(words),
        "opens_with_stop_word": words[0] in stop_words,
        "ends_in_stop_word": words[-1] in stop_words,
        "real_words": sum(map(_is_word, without_prefix(name).split())) / len(words),
        "has_foreign_word": not _NEVER_IN_NAMES.isdisjoint(words) or bool(EDITION.search(name)),
        "looks_misread": bool(_MISREAD.search(name)),
    }


def _may_name_paper(phrase: Phrase) -> bool:
    """Return whether a phrase has letters, however misread, that are no label and no address."""
    words = _LETTERS.findall(phrase.text)
    return bool(words) and not ADDRESS.search(phrase.text) and not _is_label(" ".join(words))


def _is_date_or_numeral(text: str) -> bool:
    return all(month_named(word) or _ROMAN.fullmatch(word) for word in text.split())


def _is_section(text: str) -> bool:
    return _SECTIONS.issuperset(_BETWEEN_WORDS.split(fold(text)))


@lru_cache(maxsize=4096)
def _is_label(text: str) -> bool:
    """Return whether a text is only towns and words such as "sport"."""
    rest = [word for word in _BETWEEN_WORDS.split(text) if fold(word) not in _SECTIONS]
    return all(map(is_town, rest)) or is_town(" ".join(rest))


@lru_cache(maxsize=4096)
def _is_word(word: str) -> bool:
    """Return whether the lexicon of a language in the word's script has it."""
    languages = (one for one in all_languages().values() if one.script == script_of(word))
    return any(one.lexicon.frequency([word.lower()])[0] > -math.inf for one in languages)


def _share_a_word(name: str, other: str) -> bool:
    words = spaced_key(without_prefix(other)).split()
    return any(len(word) > 3 and word in name_key(name) for word in words)


def _twin_likeness(first: str, second: str) -> float:
    """Return how alike two names in different scripts sound, in percent."""
    if script_of(first) == script_of(second) or len(consonants(first)) < MIN_TWIN_CONSONANTS:
        return 0
    return fuzz.ratio(consonants(first), consonants(second))
