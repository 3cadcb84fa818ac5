"""How well a known name agrees with the words that a masthead was read as."""

from rapidfuzz import fuzz

from core.furniture.fields import is_town
from core.furniture.name_wording import is_label, is_word
from core.furniture.names import consonants, letters_key, name_key, script_of, without_prefix
from core.furniture.printed_names import PrintedName
from core.furniture.ranker import Features

# Names in two scripts are one if they have this many consonants, and those are this alike, in percent.
MIN_TWIN_CONSONANTS = 4
MIN_TWIN_LIKENESS = 80
# Two words are one, misread, if they are this alike.
MIN_WORD_LIKENESS = 65
# A real word that is read with this confidence is never given up for a known name.
SURE = 0.8


def agreement_features(name: str, printed: PrintedName) -> Features:
    """Return the features that say if printed words are a name, a misreading or part of it, or not."""
    key, read = name_key(name), name_key(printed.text)
    if key == read:
        adds_prefix = len(letters_key(name)) > len(letters_key(printed.text))
        return {"likeness": 1, "as_printed": True, "adds_prefix": adds_prefix}
    if script_of(name) != script_of(printed.text):
        return {"likeness": twin_likeness(name, printed.text) / 100, "from_other_script": True}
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
    if key in read and foreign and is_label(" ".join(foreign)):
        return {"likeness": 1, "adds_label": True}
    return {
        "likeness": likeness,
        "sure_difference": min(3 * (1 - likeness), 1) * printed.confidence,
        "printed_in_part": read in key,
        "adds_town": read in key and is_town(name.partition(" ")[0]),
        "printed_with_more": key in read,
        "adds_other_word": any(not is_label(word) for word in foreign),
        # A misreading is seldom a word, and another paper's name mostly is.
        "changes_real_word": any(len(word) > 2 and is_word(word) for word in changed),
    }


def is_other_paper(name: str, printed: PrintedName) -> bool:
    """Return whether printed words have a real word, surely read, that is in no way part of a name."""
    if printed.confidence < SURE or script_of(name) != script_of(printed.text):
        return False
    return any(is_word(word) and not is_label(word) for word in _foreign_words(name, printed))


def twin_likeness(first: str, second: str) -> float:
    """Return how alike two names in different scripts sound, in percent."""
    if script_of(first) == script_of(second) or len(consonants(first)) < MIN_TWIN_CONSONANTS:
        return 0
    return fuzz.ratio(consonants(first), consonants(second))


def _foreign_words(name: str, printed: PrintedName) -> list[str]:
    """Return the printed words that are like no part of a name."""
    words, key = without_prefix(printed.text).split(), letters_key(name)
    return [w for w in words if fuzz.partial_ratio(letters_key(w), key) < MIN_WORD_LIKENESS]


def twins_of(name: str, printed: list[PrintedName]) -> list[PrintedName]:
    """Return the printed words that are a name in another script."""
    script = script_of(name)
    others = (one for one in printed if one.script != script)
    return [one for one in others if twin_likeness(name, one.text) >= MIN_TWIN_LIKENESS]
