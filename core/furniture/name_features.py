"""The features of a candidate for a paper's name.

No one sign is enough: a section's label is as large as a name, and a byline may name a person.
"""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import regex

from core.furniture.date_candidates import DateLine, count_details
from core.furniture.fields import ADDRESS, DESCRIPTION
from core.furniture.folio import folio_features
from core.furniture.mentions import Mentions
from core.furniture.name_agreement import agreement_features, twin_likeness, twins_of
from core.furniture.name_wording import is_label, is_section, is_word, wording_features
from core.furniture.names import name_key, script_of, spaced_key, without_prefix
from core.furniture.papers import Listing, Papers
from core.furniture.phrases import MIN_DISPLAY_SIZE, HeadAndFoot, Phrase
from core.furniture.printed_names import MAX_PHRASES, PrintedName
from core.furniture.ranker import Features

# A shorter word or name is found within another by chance.
MIN_PART_LENGTH = 4
# A phrase that starts and ends further from the sides than this, as `from_side` measures it, is centred.
MIN_CENTRED = 1.3
# Type of this share of the largest size is as large.
SAME_SIZE = 0.85

_LETTERS = regex.compile(r"[\p{L}\p{M}]{3,}")


@dataclass(frozen=True)
class NameEvidence:
    """All that bears on the name of one page's paper."""

    page: HeadAndFoot
    date: DateLine | None
    printed: list[PrintedName]
    mentions: Mentions
    papers: Papers
    # The names that an archive already has.
    archive: Papers

    def of_spelling(self, name: str) -> Features:
        """Return the features that a name has wherever it is printed."""
        mentions, key = self.mentions, name_key(name)
        address_likeness, begins_address = mentions.address_likeness(name)
        bylines = [(name_key(byline), count) for byline, count in mentions.bylines.items()]
        short_bylines = sum(count for other, count in bylines if other != key and other in key)
        twins = twins_of(name, self.printed)
        twin = max((twin_likeness(name, one.text) for one in twins), default=0) / 100
        listed = self.papers.by_key.get(key)
        rivals = self._listed_on_page - {listed}
        is_part = len(key) >= MIN_PART_LENGTH and key in self.papers.all_keys
        return {
            **wording_features(name),
            **folio_features(None, self.page, self.date),
            "details_at_head": min(self._details, 4) / 2,
            "listed": bool(listed),
            "archived": key in self.archive.by_key,
            "site_in_masthead": listed in mentions.masthead_sites,
            "site_on_page": listed in mentions.sites,
            "credits": _few(mentions.credits[listed or ""]),
            "address_likeness": address_likeness,
            "begins_address": begins_address,
            "bylines": _few(sum(count for other, count in bylines if other == key)),
            "part_in_bylines": _few(short_bylines),
            "repeats": _few(max(mentions.count(name) - 1, 0)),
            "described": any(name_key(other) == key for other in mentions.described),
            "in_other_script": twin**4,
            "other_script_size": max((one.phrase.core for one in twins), default=0) / self._largest,
            "in_page_script": script_of(name) == mentions.script,
            "listed_rival": bool(rivals),
            # A name that is cut short, or a supplement's, shares a word with the paper's own.
            "like_listed_rival": any(_share_a_word(name, rival) for rival in rivals),
            "holds_listed": not listed and bool(self.papers.names_within(key)),
            "part_of_listed": not listed and is_part,
        }

    def of_printed(self, printed: PrintedName) -> Features:
        """Return the features that printed words have whatever name they are taken for."""
        phrase, page, date = printed.phrase, self.page, self.date
        row = [p for p in page.row_of(phrase) if not p.is_part_of(phrase)]
        rivals = [
            p for p in row if _may_name_paper(p.text) and not (date and p.is_part_of(date.phrase))
        ]
        place = {**page.place_features(phrase), **folio_features(phrase, page, date)}
        # How far the next line is says much of a page number, and only misleads here.
        del place["clearance"]
        is_largest = phrase.core > max(SAME_SIZE * self._largest, MIN_DISPLAY_SIZE * page.body)
        is_front = max(self._details, date.details if date else 0) >= 2
        is_by_date = place.get("in_date_row") or (place.get("by_date") and place["over_date"])
        in_folio = bool(is_by_date) and not is_front
        non_words = [word for word in printed.words if not is_word(word.text.strip(",.।"))]
        centred = (page.place_features(rival)["from_side"] > MIN_CENTRED for rival in rivals)
        return {
            **place,
            **printed.features,
            "confidence": printed.confidence,
            "doubtful_non_word": max((1 - word.confidence for word in non_words), default=0),
            "size_against_largest": phrase.core / self._largest,
            "front_nameplate": is_front and is_largest,
            "beside_front_nameplate": is_front and not is_largest,
            "inner_nameplate": is_largest and not is_front and place["is_nameplate_sized"],
            "at_side_of_folio": in_folio * max(0, 1 - place["from_side"]),
            "only_name_in_folio": in_folio and not rivals,
            "rival_in_date_phrase": any(p is not phrase for p in self._names_with_date),
            "centred_rival": in_folio and any(centred),
            "rivals_in_row": min(len(rivals), 3) / 2,
            "label_in_row": any(p.phrase in row and is_section(p.text) for p in self.printed),
            "description_in_phrase": bool(DESCRIPTION.search(phrase.text)),
        }

    def of_pair(self, name: str, printed: PrintedName) -> Features:
        """Return how well printed words agree with a name, or with the best of its aliases."""
        forms = name, *self.papers.listings.get(name, Listing()).aliases
        best = max(
            (agreement_features(form, printed) for form in forms), key=lambda f: f["likeness"]
        )
        return {**best, "known_as_printed": self.is_known(name) and best.get("as_printed", False)}

    def is_known(self, name: str) -> bool:
        """Return whether the list of papers or the archive has a name."""
        return name_key(name) in self.papers.by_key or name_key(name) in self.archive.by_key

    @cached_property
    def _largest(self) -> float:
        return max((printed.phrase.core for printed in self.printed), default=1)

    @cached_property
    def _details(self) -> int:
        return count_details(self.page.apart[:MAX_PHRASES], self.page)

    @cached_property
    def _listed_on_page(self) -> set[str]:
        """The listed papers whose name, site or bylines the page prints."""
        keys = {name_key(printed.text) for printed in self.printed} & self.papers.by_key.keys()
        named = {self.papers.by_key[key] for key in keys}
        return named | {*self.mentions.masthead_sites, *self.mentions.credits}

    @cached_property
    def _names_with_date(self) -> set[Phrase]:
        """The phrases that print the date together with words that are no town and no label."""
        date = self.date
        dated = (one for one in self.printed if date and one.phrase.is_part_of(date.phrase))
        return {one.phrase for one in dated if " " in one.text and not is_label(one.text)}


def _few(count: int) -> float:
    """Return a count on a scale where each one matters less, and more than four do not matter."""
    return math.log1p(min(count, 4))


@lru_cache(maxsize=1024)
def _may_name_paper(text: str) -> bool:
    """Return whether a phrase has letters, however misread, that are no label and no address."""
    words = _LETTERS.findall(text)
    return bool(words) and not ADDRESS.search(text) and not is_label(" ".join(words))


def _share_a_word(name: str, other: str) -> bool:
    words = spaced_key(without_prefix(other)).split()
    return any(len(word) >= MIN_PART_LENGTH and word in name_key(name) for word in words)
