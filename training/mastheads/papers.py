"""Made-up papers: their names, web sites, bylines and supplements."""

import random
from dataclasses import dataclass

import regex

from core.furniture.names import consonants, without_prefix
from core.furniture.papers import Listing, PapersFile
from core.languages import language_of
from training.mastheads.wording import ENGLISH, Wording


@dataclass(frozen=True)
class Paper:
    """A listed paper, or one that is in no list."""

    wording: Wording
    name: str
    listing: Listing
    # The word by which its bylines and supplements know it.
    part: str

    @classmethod
    def drawn(cls, wording: Wording, rng: random.Random) -> "Paper":
        """Return a listed paper, a local one whose name is like a listed one's, or any other."""
        listed = language_of(wording.code).rules("papers", PapersFile).papers
        # The largest papers stand first in a list.
        famous = list(listed)[int(len(listed) * rng.random() ** 2)]
        dice = rng.random()
        if dice < 0.35:
            name, listing = famous, listed[famous]
        else:
            name = _like(famous, wording, rng) if dice < 0.47 else _invented(wording, rng)
            listing = listed.get(name, Listing())
        words = without_prefix(name).split()
        return cls(wording, name, listing, rng.choice([words[0], words[-1], words[-1]]))

    def in_latin(self, rng: random.Random) -> str:
        """Return the name in Latin letters. Only its consonants matter, so the vowels are random."""
        if self.name.isascii():
            return self.name
        english = {consonants(word): word for word in ENGLISH.cues.masthead.name_words.split()}
        words = map(consonants, self.name.split())
        return " ".join(
            english.get(w) or "".join(c + rng.choice("aaaiu") for c in w) for w in words
        )

    def address(self, rng: random.Random) -> str:
        """Return a web or e-mail address, which may or may not spell the name."""
        if self.listing.sites:
            return rng.choice(["www.", "", "epaper."]) + rng.choice(self.listing.sites)
        words = self.in_latin(rng).lower().split() or ["news"]
        bare = words[self.name != without_prefix(self.name) :]
        initials = "".join(word[0] for word in words) + "news"
        label = rng.choice(["".join(words), "".join(bare), "".join(bare), initials])
        label += rng.choice(["", "", "", "news", "live"])
        return rng.choice(["www.{}.com", "{}.in", "Email: {}@gmail.com"]).format(label)

    def byline(self, rng: random.Random) -> str:
        if self.listing.credits and rng.random() < 0.85:
            return rng.choice(self.listing.credits)
        short = rng.choice([self.name, without_prefix(self.name), self.part])
        return self.wording.pick("own_bylines", rng, name=short)

    def label(self, rng: random.Random) -> str:
        """Return a section's label: a usual one, one of the paper's own, or one made of its name."""
        wording, dice = self.wording, rng.random()
        usual = wording.cased(rng.choice(wording.cues.masthead.sections.split()))
        word = wording.word(rng)
        if dice < 0.25:
            return usual
        if dice < 0.35:
            return wording.town(rng)
        if dice < 0.55:
            return wording.pick("labels", rng, word=word, label=usual)
        if dice < 0.58:
            return f"{self.name} {usual}"
        if dice < 0.78:
            return rng.choice([word, word, f"{word} {usual}", f"{word} {wording.word(rng)}"])
        return wording.pick("supplements", rng, part=self.part, label=usual, word=word)


def _invented(wording: Wording, rng: random.Random) -> str:
    first = rng.choice(
        [wording.word(rng)] * 3 + [wording.town(rng), wording.pick("name_starts", rng)]
    )
    first += wording.word(rng).lower() * (rng.random() < 0.1)
    name_word = wording.cased(rng.choice(wording.cues.masthead.name_words.split()[1:]))
    link = {"hi": rng.choice(["की", "का", "ऑफ"]), "en": "of"}.get(wording.code, "")
    name = rng.choices(
        [
            f"{first} {name_word}",
            f"{first} {wording.word(rng)}",
            first + wording.word(rng).lower(),
            wording.word(rng),
            f"{first} {wording.word(rng)} {name_word}",
            f"{first} {link} {wording.word(rng)}",
        ],
        [30, 27, 20, 8, 9, 6],
    )[0]
    has_prefix = rng.random() < (0.6 if wording.code == "en" else 0.2)
    return " ".join(f"{wording.pick('prefixes', rng) * has_prefix} {name}".split())


def _like(famous: str, wording: Wording, rng: random.Random) -> str:
    """Return a famous name with a word added or changed."""
    words = without_prefix(famous).split()
    new = rng.choice([wording.word(rng), wording.pick("name_starts", rng), wording.town(rng)])
    if len(words) > 1 and rng.random() < 0.65:
        words[rng.randrange(len(words))] = new
    else:
        words.insert(rng.choice([0, 0, len(words)]), new)
    return regex.sub(r"\s+", " ", " ".join(words))
