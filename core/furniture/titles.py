"""Choose the paper's name among the words of its masthead or folio.

No one sign is enough: a section's label is as large as a name, and a byline may name a person. So
each candidate gathers points from its place and from the page's other mentions of it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import regex
from rapidfuzz import fuzz, process

from core.furniture.cues import word_set
from core.furniture.date_line import DateLine
from core.furniture.dates import ISSUE_DETAILS
from core.furniture.fields import Field, fields_of, is_town
from core.furniture.mentions import Mentions
from core.furniture.names import PREFIXES, consonants, known_name, likeness, without_prefix
from core.furniture.phrases import MIN_DISPLAY_SIZE, PageEnds, Phrase
from core.furniture.places import EDITION
from core.script.prose import fold

# A name needs this many points, and this many more than any other name.
MIN_POINTS = 3
MIN_LEAD = 0.5
# Points for its place.
ON_NAMEPLATE = 3
LARGEST_AT_HEAD = 1.5
IN_FOLIO = 1
ONLY_NAME_IN_FOLIO = 2
AT_HEAD = 0.5
# Points for what else speaks for it.
IN_ARCHIVE = 3
IN_BYLINE = 2
DESCRIBED = 2
IN_ADDRESS = 2
IN_BOTH_SCRIPTS = 2
IN_CREDIT = 1.5
HAS_NAME_WORD = 1
# Each word of a name that nothing else spells out must be read with this confidence.
MIN_CONFIDENCE = 0.45
# An address or another script vouches only for the consonants.
MIN_VOUCHED_CONFIDENCE = 0.1
# A doubtful name is respelt as a byline has it, if they are this alike, in percent.
MIN_RESPELLING_LIKENESS = 65
MIN_SURE_RESPELLING_LIKENESS = 85
# Names in two scripts are one if their consonants are this alike.
MIN_TWIN_LIKENESS = 80
MAX_WORDS = 5

_SECTIONS = word_set(lambda cues: cues.masthead.sections)
_NAME_WORDS = word_set(lambda cues: cues.masthead.name_words)
_NEVER_IN_NAMES = word_set(lambda cues: f"{cues.masthead.never_in_names} {cues.dates.calendar}")
_LATIN = regex.compile("[A-Za-z]")
_ADDRESS = regex.compile(r"www|\.[a-z]{2}|@\s?[a-z]|mail", regex.IGNORECASE)


@dataclass(frozen=True)
class _Candidate:
    name: str
    # The points for its place.
    points: float
    # That of its most doubtful word.
    confidence: float
    field: Field | None = None


def find_title(
    ends: PageEnds, date_line: DateLine | None, edition: str | None, known_titles: Sequence[str]
) -> str | None:
    """Return the paper's name, if the page makes it plain."""
    mentions = Mentions(ends.lines)
    printed = [c for c in _at_head(ends, date_line) if c.name != edition]
    candidates = printed + list(_from_mentions(mentions, has_masthead=date_line is not None))
    points: dict[str, float] = {}
    for candidate in candidates:
        if judged := _judge(candidate, printed, mentions, known_titles):
            points[judged[0]] = max(judged[1], points.get(judged[0], 0))
    ranked = sorted(points, key=lambda name: (-points[name], -len(name)))
    if not ranked or points[ranked[0]] < MIN_POINTS:
        return None
    best = ranked[0]
    same = [name for name in ranked if _is_same_paper(name, best)]
    if any(points[best] - points[name] < MIN_LEAD for name in ranked if name not in same):
        return None
    return next((name for name in same if name in known_titles), None) or _fullest(same, points)


def _fullest(names: list[str], points: dict[str, float]) -> str:
    """Return the first name, or a well-founded form of it with more words."""
    longer = [
        name
        for name in names
        if name.count(" ") > names[0].count(" ") and points[name] >= MIN_POINTS
    ]
    return (longer or names)[0]


def _at_head(ends: PageEnds, date_line: DateLine | None) -> Iterator[_Candidate]:
    """Yield the names in and above the date's row, or else in the page's first row."""
    anchor = date_line.phrase if date_line else ends.head[0]
    is_front = bool(date_line and date_line.is_front)
    row = ends.row_of(anchor)
    above = ends.above(anchor) if anchor in ends.head else []
    phrases = row + above
    if is_front:
        phrases += [
            p for p in ends.head if p.y < ends.nameplate_box(anchor)[3] and p not in phrases
        ]
    phrases = [p for p in phrases if not ends.is_prose(p) and not _ADDRESS.search(p.text)]
    fields = [field for phrase in phrases for field in fields_of(phrase) if _could_be_name(field)]
    largest = max(phrases, key=lambda p: (ends.is_nameplate_sized(p), p.core), default=None)
    logos = [p for p in above if p.shares_columns_with(anchor) and anchor.y - p.y < 1.5 * p.core]
    folio = row + logos if date_line and not is_front else []
    at_sides = [
        field
        for field in fields
        if field.phrase in folio and (field.phrase is anchor or not ends.is_centred(field.phrase))
    ]
    for field in fields:
        name, points = _trimmed(field), AT_HEAD
        if field.phrase in folio:
            points = IN_FOLIO + ONLY_NAME_IN_FOLIO * (at_sides == [field])
        elif field.phrase is largest and largest.core > MIN_DISPLAY_SIZE * ends.body:
            is_whole = len(name) >= 0.6 * len(largest.text)
            is_nameplate = is_front and is_whole and ends.is_nameplate_sized(largest)
            points = ON_NAMEPLATE if is_nameplate else LARGEST_AT_HEAD
            name = _with_word_above(name, largest, phrases, ends)
        yield _candidate(name, points, field)
    # Large type under a front page's date is mostly the lead story's headline.
    under = (p for p in ends.head if is_front and p not in phrases and ends.is_nameplate_sized(p))
    for field in (field for phrase in islice(under, 1) for field in fields_of(phrase)):
        if _could_be_name(field):
            yield _candidate(_trimmed(field), LARGEST_AT_HEAD, field)


def _candidate(name: str, points: float, field: Field) -> _Candidate:
    words = [word for word in field.words if _letters(word.text) in name]
    return _Candidate(name, points, min((word.confidence for word in words), default=0), field)


def _from_mentions(mentions: Mentions, has_masthead: bool) -> Iterator[_Candidate]:
    """Yield names that the page's text gives. A byline's single word is mostly a short form."""
    for name in sorted({*mentions.bylines, *mentions.described}):
        repeats = mentions.bylines[name] + mentions.described[name] - 1
        is_whole = " " in name or ((repeats or has_masthead) and mentions.has_address_for(name))
        if is_whole and not _is_section(name):
            name = mentions.with_prefix(name)
            yield _Candidate(name, min(repeats, 2) / 2 - (not has_masthead), 1)


def _judge(
    candidate: _Candidate, printed: list[_Candidate], mentions: Mentions, known: Sequence[str]
) -> tuple[str, float] | None:
    """Return a candidate's best spelling and its points, or None if it is too doubtful to give."""
    name, field = candidate.name, candidate.field
    own = {read.line.id for read in field.phrase.lines} if field else set()
    credits = [credit for credit, ids in mentions.credits.items() if ids - own]
    is_sure = candidate.confidence >= MIN_CONFIDENCE and _is_legible(name)
    if spelling := _spelling(name, [*mentions.bylines, *mentions.described, *credits], is_sure):
        name, is_sure = spelling, True
    elif name not in (passages := mentions.passages_like(name, own)):
        close = sorted(p for p in passages if fuzz.ratio(name, p) >= MIN_SURE_RESPELLING_LIKENESS)
        # A nameplate's first or last letter may be lost in an emblem, however surely the rest is read.
        if len(close) == 1 and _is_legible(close[0]) and (not is_sure or name in close[0]):
            name = close[0]
    points = candidate.points
    if archived := known_name(name, known):
        name, is_sure, points = archived, True, points + IN_ARCHIVE
    has_address = mentions.has_address_for(name)
    twins = [other for other in printed if _twin_likeness(name, other.name) >= MIN_TWIN_LIKENESS]
    is_spelt_out = has_address or any(_twin_likeness(name, twin.name) == 100 for twin in twins)
    if not (
        is_sure
        or (_is_legible(name) and is_spelt_out and candidate.confidence >= MIN_VOUCHED_CONFIDENCE)
    ):
        return None
    if twins:
        # Of a name in two scripts, the one in the page's own script is given.
        if bool(_LATIN.match(name)) != mentions.is_in_latin:
            return None
        points += IN_BOTH_SCRIPTS + max(0, *(twin.points - candidate.points for twin in twins))
    bare = without_prefix(name)
    points += IN_BYLINE * any(_is_part(byline, bare) for byline in mentions.bylines)
    points += DESCRIBED * any(likeness(name, other) == 100 for other in mentions.described)
    points += IN_CREDIT * any(likeness(name, credit) == 100 for credit in credits)
    points += IN_ADDRESS * has_address
    points += HAS_NAME_WORD * any(word in _NAME_WORDS for word in fold(name).split())
    return name, points


def _spelling(name: str, others: Sequence[str], is_sure: bool) -> str | None:
    """Return a name as the page's plain type spells it, if that is the same name."""
    bare = without_prefix(name)
    least = MIN_SURE_RESPELLING_LIKENESS if is_sure else MIN_RESPELLING_LIKENESS
    alike = [
        (score, other)
        for other in map(without_prefix, others)
        if abs(len(other) - len(bare)) <= 2 and (score := fuzz.ratio(bare, other)) >= least
    ]
    return name.removesuffix(bare) + max(alike)[1] if alike else None


def _is_part(byline: str, name: str) -> bool:
    part, whole = f" {fold(without_prefix(byline))} ", f" {fold(name)} "
    return (
        len(part) <= len(whole) and fuzz.partial_ratio(part, whole) >= MIN_SURE_RESPELLING_LIKENESS
    )


def _twin_likeness(first: str, second: str) -> float:
    """Return how alike a name in Devanagari and one in Latin letters sound, in percent."""
    if bool(_LATIN.match(first)) == bool(_LATIN.match(second)):
        return 0
    sounds = consonants(first)
    return fuzz.ratio(sounds, consonants(second)) if len(sounds) >= 4 else 0


def _is_same_paper(first: str, second: str) -> bool:
    return likeness(first, second) > 0 or _is_part(first, second) or _is_part(second, first)


def _could_be_name(field: Field) -> bool:
    name = _trimmed(field)
    words = name.split()
    is_detail = any(
        ISSUE_DETAILS.match(field.phrase.text, pos=field.end - len(w)) for w in words[-1:]
    )
    return (
        len(name) >= 3
        and len(words) <= MAX_WORDS
        and not is_detail
        and not EDITION.search(name)
        and fold(name) not in PREFIXES
        and not _is_section(name)
        and _NEVER_IN_NAMES.isdisjoint(fold(name).split())
    )


def _is_section(name: str) -> bool:
    """Return whether a name is only towns and words such as "sport"."""
    rest = [word for word in regex.split(r"[ .:-]", name) if fold(word) not in _SECTIONS]
    return all(map(is_town, rest)) or is_town(" ".join(rest))


def _is_legible(name: str) -> bool:
    """Return whether no word of a name mixes scripts or cases, as misread ones do."""
    return not regex.search(r"\p{Devanagari}[A-Za-z]|[A-Za-z]\p{Devanagari}|[a-z][A-Z]", name)


def _trimmed(field: Field) -> str:
    """Return a field's words without the doubtful single letters at its ends, which are emblems."""
    doubtful = {_letters(w.text) for w in field.words if w.confidence < MIN_CONFIDENCE}
    words = regex.sub(r"(?<=\p{Devanagari}):", "ः", field.text).split()
    while words and len(words[0]) == 1 and words[0] in doubtful and words[0] not in PREFIXES:
        words.pop(0)
    while words and len(words[-1]) == 1:
        words.pop()
    return " ".join(_name_word_like(word) if word in doubtful else word for word in words)


def _name_word_like(word: str) -> str:
    """Return the word such as "Times" that a doubtful word is a misreading of, or else the word."""
    alike = process.extractOne(word, sorted(_NAME_WORDS), scorer=fuzz.ratio, score_cutoff=80)
    return alike[0] if alike and not _LATIN.match(word) else word


def _letters(text: str) -> str:
    return regex.sub(r"[^\p{L}\p{M}]", "", text)


def _with_word_above(name: str, plate: Phrase, phrases: list[Phrase], ends: PageEnds) -> str:
    """Add the "Daily" that is set small, over the start of a nameplate."""
    for phrase in phrases:
        is_over = 0 < plate.y - phrase.y < 1.6 * plate.core
        is_at_start = abs(phrase.left - plate.left) < 1.5 * plate.core
        is_prefix = fold(phrase.text) in PREFIXES and phrase.core > 1.5 * ends.body
        if is_over and is_at_start and is_prefix and without_prefix(name) == name:
            return f"{phrase.text} {name}"
    return name
