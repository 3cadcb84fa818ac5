"""Text to set in type: real sentences, with the numbers, Latin and rare letters that they lack."""

import lzma
import math
import random
import string
from collections import Counter, defaultdict
from functools import cache

import regex

from core.script import printed
from training.paths import DATA

# Sets that are only for non-commercial or academic use stay out of shipped models.
HINDI = ("hi-wikipedia", "hi-editorials", "hi-covidnews", "hi-disasternews", "hi-bbc", "hi-ntrex")
TO_DEVANAGARI_DIGITS = str.maketrans(string.digits, "०१२३४५६७८९")
_SLIPS = dict(zip("ुूिीेैोौबवधघभम", "ूुीिैेौोवबघधमभ", strict=True)) | dict.fromkeys("्ं़", "")
is_readable = cache(printed.is_readable)


@cache
def sentences(name: str) -> list[str]:
    """A corpus, one sentence an item; an empty one ends an article."""
    return lzma.decompress((DATA / "text" / f"{name}.txt.xz").read_bytes()).decode().splitlines()


@cache
def _vocabulary() -> list[str]:
    counts = Counter(w for name in HINDI for s in sentences(name)[::3] for w in s.split())
    return [word for word, count in counts.items() if count > 1 and len(word) < 16]


def number(rng: random.Random) -> str:
    def digits(low: int, high: int) -> str:
        return "".join(rng.choices(string.digits, k=rng.randint(low, high)))

    mark = rng.choice("/.-")
    text = rng.choice(
        [
            digits(1, 2),
            digits(1, 2),
            digits(1, 4),
            digits(3, 4),
            digits(5, 10),
            f"{rng.choice(['19', '20'])}{digits(2, 2)}",
            f"{digits(1, 2)},{digits(3, 3)}",
            f"{digits(1, 3)}.{digits(1, 2)}",
            f"{digits(1, 2)}:{digits(2, 2)}",
            f"₹{digits(1, 4)}",
            f"{digits(2, 2)}{mark}{digits(2, 2)}{mark}{digits(4, 4)}",
            f"{digits(1, 2)}%",
            f"{digits(1, 4)}-{digits(1, 2)}",
            digits(1, 2) + rng.choice(["वीं", "वें", "वां"]),
            f"{digits(1, 2)},{digits(2, 2)},{digits(3, 3)}",
            "1" * rng.randint(1, 3) + digits(0, 2),
        ]
    )
    return text.translate(TO_DEVANAGARI_DIGITS) if rng.random() < 0.33 else text


def latin_word(rng: random.Random) -> str:
    if rng.random() < 0.3:
        return "".join(rng.choices(string.ascii_uppercase, k=rng.randint(1, 4)))
    word = rng.choice(rng.choice(sentences("en-bbc")).split() or ["news"])
    return rng.choice(
        [word, word, word.title(), word.upper(), f"www.{word}.com", f"{word}@in"][
            : rng.choice([4, 4, 6])
        ]
    )


def _nonsense(rng: random.Random) -> str:
    """Syllables that no language model would predict, so that shapes are learnt as shapes."""
    word = rng.choice(printed.VOWELS) if rng.random() < 0.25 else ""
    for _ in range(rng.randint(1, 3)):
        if rng.random() < 0.2:
            word += rng.choice(printed.CONSONANTS + "ररर") + printed.VIRAMA
        word += rng.choice(
            [*printed.CONSONANTS, *"ळळझणङ", "ज़", "फ़", "क़", "ख़", "ग़", "ड़", "ढ़", "ङ्ग", "ङ्क"]
        )
        word += rng.choice(["", "", "", "", *printed.MATRAS, *"ािीे"])
        word += rng.choice(printed.SIGNS) if rng.random() < 0.15 else ""
    return word + (printed.VIRAMA if rng.random() < 0.04 else "")


@cache
def _by_conjunct() -> list[list[str]]:
    """Words grouped by conjunct, so that rare ligatures can be drawn as often as common ones."""
    groups = defaultdict(list)
    for word in _vocabulary():
        for conjunct in regex.findall(r"(?:\w्)+\w[ुूृ]?", word):
            groups[conjunct].append(word)
    return [words for words in groups.values() for _ in range(int(math.log(len(words), 4)))]


def _inflect(word: str, rng: random.Random) -> str:
    """A Hindi word bent as Marathi, Bhojpuri or a misprint would, which Hindi context cannot predict."""
    syllables = regex.findall(r"(?:\p{L}़?्)*.\p{M}*", word)
    n, dice = rng.randrange(len(syllables)), rng.random()
    if dice < 0.25:
        syllables.insert(n + 1, rng.choice([*"अअअआइइइईउऊएओळळ", "ळा", "ळे", "ळी", "अँ", "आं"]))
    elif dice < 0.5:
        syllables.insert(
            n + 1, rng.choice(["ं", "ं", "ँ", "ंच्या", "च्या", "ण्या", "ल्या", "चे", "ची", "णे", "ंना"])
        )
    elif dice < 0.75:
        syllables[n] = rng.choice("कखगघचजझटठडणतथदधनपबभमयरलळवशषसह") + syllables[n][1:]
    elif dice < 0.8:
        syllables.append("-" + rng.choice(_vocabulary()))
    return "".join(syllables)


def _misprint(word: str, rng: random.Random) -> str:
    """One mark lost, or swapped for its look-alike, so that it is read and not guessed."""
    places = [n for n, letter in enumerate(word) if letter in _SLIPS]
    if not places:
        return word
    n = rng.choice(places)
    return word[:n] + _SLIPS[word[n]] + word[n + 1 :]


def _punctuate(word: str, rng: random.Random) -> list[str]:
    forms = [
        "({})",
        "( {} )",
        "‘{}’",
        "“{}”",
        "'{}'",
        '"{}"',
        "[{}]",
        "{},",
        "{};",
        "{}:",
        "{} :",
        "{}?",
        "{}!",
        "{}.",
        "{}-",
        "{} -",
        "{}—",
        "{}॥",
        "॥ {} ॥",
        "{}॰",
        "{}ऽ",
        "ॐ {}",
        "● {}",
        "■ {}",
        "• {}",
        "{} @",
        "{}*",
        "#{}",
        "{} &",
        "{} +",
        "{} =",
        "{}/",
        "{}...",
        "{})।",
        "{}।",
        "{}:",
    ]
    return rng.choice(forms).format(word).split()


def news_sentences(rng: random.Random, count: int) -> list[str]:
    """Consecutive sentences of Hindi prose."""
    lines = sentences(rng.choices(HINDI, [3, 3, 3, 2, 1, 0.3])[0])
    start = rng.randrange(len(lines) - count)
    kept = (" ".join(filter(is_readable, line.split())) for line in lines[start : start + count])
    return [line for line in kept if line]


def line_words(rng: random.Random, count: int = 12) -> list[str]:
    """Words for one training line."""
    kind = rng.random()
    if kind < 0.42:
        words = " ".join(news_sentences(rng, 3)).split()
    elif kind < 0.52:
        words = [_misprint(word, rng) for word in " ".join(news_sentences(rng, 3)).split()]
    elif kind < 0.64:
        words = [_inflect(word, rng) for word in " ".join(news_sentences(rng, 3)).split()]
    elif kind < 0.72:
        words = [rng.choice(group) for group in rng.choices(_by_conjunct(), k=count)]
    elif kind < 0.82:
        words = rng.choices(_vocabulary(), k=count)
    elif kind < 0.87:
        words = [_nonsense(rng) for _ in range(count)]
    elif kind < 0.92:
        words = " ".join(rng.choices(sentences("sa-saamayik"), k=2)).split()
    elif kind < 0.955:
        words = rng.choice(sentences("en-bbc")).split()
    else:
        words = [number(rng) for _ in range(count)]
    start = rng.randint(0, max(0, len(words) - count))
    line = []
    for word in words[start : start + count]:
        dice = rng.random()
        word = number(rng) if dice < 0.06 else latin_word(rng) if dice < 0.08 else word
        line += _punctuate(word, rng) if rng.random() < 0.05 else [word]
    return [word for word in line if len(word) < 24 and is_readable(word)] or line_words(rng, count)
