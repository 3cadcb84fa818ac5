"""Made-up amounts, measures, acronyms and addresses, which prose has too few of to learn from."""

import random
import string

_NUMERALS = ("I", "II", "III", "IV", "VI", "VII", "VIII", "IX", "XI", "XII", "XIII", "XXIII")
_MEASURES = (
    *("${n}", "${n}", "${d},{d}{d}{d}", "${n}.{d}{d}", "US${n}", "£{n}", "£{n}m", "€{n}", "€{n}"),
    *("¥{n}", "₹{n}", "Rs.{n}/-", "{n}°", "{n}°C", "{n}.{d}°", "{n}°F", "{n}×{d}", "{d}×{n}", "×"),
    *("{n}÷{d}", "±{n}", "{d}½", "½", "{d}¼", "{d}¾", "{n}m²", "km²", "<{n}", ">{n}", ">", "~{n}"),
    *("-{n}", "−{n}", "−{d}.{d}", "–{n}", "-{d}.{d}{d}%", "(−{d})", "−{d}°C", "-{d}", "+{d}.{d}"),
    *("©", "©{n}", "{a}®", "{n}+{d}={n}", "{n}%", "+{d}{d}-{n}{n}-{n}", "#{n}", "{n}th", "{n}kg"),
)
_ADDRESSES = (
    *("{a}@{b}.com", "{a}.{b}@gmail.com", "{a}_{b}{d}{d}@{c}.in", "{a}{n}@{b}.org", "@{a}_{b}"),
    *("www.{a}.gov.in", "https://{a}.org/{b}", "http://www.{a}.com", "{a}.in/{b}?{c}={n}"),
    *("{a}?id={n}&{b}={d}", "{a}_{b}", "#{a}"),
)


def random_token(rng: random.Random, english_words: list[str]) -> str:
    """Return one such token. An address is built from the three words given."""
    dice = rng.random()
    if dice < 0.36:
        return _acronym(rng)
    a, b, c = ("".join(filter(str.isalpha, word.lower()))[:8] or "news" for word in english_words)
    template = rng.choice(_MEASURES if dice < 0.85 else _ADDRESSES)
    while "{n}" in template or "{d}" in template:
        template = template.replace("{n}", str(rng.randrange(10 ** rng.randint(1, 3))), 1)
        template = template.replace("{d}", rng.choice(string.digits), 1)
    return template.format(a=a, b=b, c=c)


def _acronym(rng: random.Random) -> str:
    """Return capitals, rich in runs of I and in the letters that look like digits."""

    def capitals(least: int, most: int) -> str:
        return "".join(rng.choices(string.ascii_uppercase + "GSBOI", k=rng.randint(least, most)))

    return rng.choice(
        [
            capitals(2, 5),
            capitals(0, 1) + "II" + capitals(1, 2),
            capitals(0, 1) + "I" * rng.randint(1, 3) + capitals(1, 2),
            rng.choice(_NUMERALS),
            rng.choice([capitals(1, 2), "G"]) + rng.choice(["", "", "-"]) + str(rng.randrange(40)),
            str(rng.randint(1, 9)) + rng.choice([capitals(1, 1), "G"]),
            f"{capitals(3, 5)}-{rng.randrange(100)}",
        ]
    )
