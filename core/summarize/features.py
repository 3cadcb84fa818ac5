"""What the ranking SVM knows of each sentence. All of it takes time in proportion to the text."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import regex

from core.script.sentences import Span
from core.script.words import WORD, content_stems

# Each feature's group, which also names it as a reason for a rank.
GROUPS = {
    "position": ("first", "in_lead", "early", "deep", "place", "last"),
    "paragraph": ("opens_paragraph", "paragraph_place"),
    "numbers": ("numbers",),
    "quotation": ("quotation",),
    "length": ("length", "short", "long"),
    "keywords": ("keywords", "repeated"),
    "headline": ("headline", "headline_share"),
    "centrality": ("centrality", "like_lead", "links"),
    "novelty": ("introduces", "new"),
    "standalone": ("leans_back", "question", "unfinished"),
}
NAMES = tuple(name for names in GROUPS.values() for name in names)
KEYWORDS = 8
LEANS_BACK = regex.compile(
    r"\W*(?:वह|वे|वो|यह|ये|यही|वही[ं]?|(?:इस|उस|इन|उन|जिस|जिन)(?:का|की|के|को|में|से|पर|ने|लिए|े|ी)?|[इउ]न्ह(?:ोंने|ें)|ऐस[ाीे]"
    r"|लेकिन|मगर|परंतु|किंतु|और|साथ ही|তিনি|তারা|তাঁরা|তার|তাঁর|তাদের|সে|এই|ওই|এ|এতে|এর|এটি|এটা|এসব|কিন্তু|তবে|আর"
    r"|(?i:he|she|they|it|his|her|their|this|these|that|those|but|and|however))(?![\p{L}\p{M}])"
)
_QUOTE = regex.compile("[\"“”‘]|(?<!\\w)'")


@dataclass(frozen=True)
class Likeness:
    """Each sentence's cosine with the rest of the text, its first sentence and its headline."""

    rest: np.ndarray
    lead: np.ndarray
    headline: np.ndarray


Stems = Sequence[Sequence[str]]
Encoder = Callable[[Stems, Sequence[str]], Likeness]


def tf_idf(sentences: Stems, headline: Sequence[str]) -> Likeness:
    spread = Counter(stem for stems in sentences for stem in set(stems))

    def encode(stems: Sequence[str]) -> dict[str, float]:
        weights = {
            s: (1 + math.log(n)) * math.log(1 + len(sentences) / spread.get(s, 1))
            for s, n in Counter(stems).items()
        }
        norm = math.hypot(*weights.values())
        return {stem: weight / norm for stem, weight in weights.items()}

    vectors = [encode(stems) for stems in sentences]
    whole: dict[str, float] = {}
    for vector in vectors:
        for stem, weight in vector.items():
            whole[stem] = whole.get(stem, 0) + weight

    def against(other: dict[str, float]) -> np.ndarray:
        return np.array(
            [sum(w * other.get(stem, 0) for stem, w in vector.items()) for vector in vectors]
        )

    rest = (against(whole) - [bool(vector) for vector in vectors]) / (
        math.hypot(*whole.values()) or 1
    )
    return Likeness(rest, against(vectors[0]), against(encode(headline)))


def key_stems(sentences: Stems, headline: Sequence[str]) -> list[str]:
    counts = Counter(stem for stems in sentences for stem in dict.fromkeys(stems))
    counts.update({stem: 2 for stem in headline if stem in counts})
    return [stem for stem, count in counts.most_common() if count > 1 and not stem.isdigit()][
        :KEYWORDS
    ]


def describe(
    spans: Sequence[Span], stems: Stems, title: str | None, wanted: int, encoder: Encoder = tf_idf
) -> np.ndarray:
    """A row for each sentence, in the order of NAMES."""
    headline, count = content_stems(title or ""), len(spans)
    likeness, keywords = encoder(stems, headline), set(key_stems(stems, headline))
    spread = Counter(stem for own in stems for stem in set(own))
    seen: set[str] = set()
    introduces, new = [], []
    for own in map(set, stems):
        introduces.append(sum(math.log(spread[stem]) for stem in own - seen))
        new.append(len(own - seen) / (len(own) + 1))
        seen |= own
    place = np.arange(count)
    paragraph = np.array([span.paragraph for span in spans])
    opens = np.diff(paragraph, prepend=-1) > 0
    words = np.array([len(WORD.findall(span.text)) for span in spans])
    columns = {
        "first": place == 0,
        "in_lead": place < wanted,
        "deep": np.log1p(np.minimum(place / wanted, 6)),
        "early": 1 / np.sqrt(place + 1),
        "place": place / count,
        "last": place == count - 1,
        "opens_paragraph": opens,
        "paragraph_place": paragraph / (paragraph[-1] + 1),
        "numbers": [any(stem[0].isdigit() for stem in own) for own in stems],
        "quotation": [bool(_QUOTE.search(span.text)) for span in spans],
        "length": _standard(np.log(words)),
        "short": words < 6,
        "long": words > 2 * np.median(words),
        "keywords": _standard([math.sqrt(len(keywords.intersection(own))) for own in stems]),
        "repeated": _standard(
            [sum(math.log(spread[s]) for s in own) / (len(own) + 2) for own in stems]
        ),
        "headline": _standard(likeness.headline),
        "headline_share": [
            len(set(headline).intersection(own)) / (len(set(headline)) or 1) for own in stems
        ],
        "centrality": _standard(likeness.rest),
        "like_lead": np.where(place, likeness.lead, 0),
        "links": _standard(np.sqrt(_links(stems))),
        "introduces": _standard(np.sqrt(introduces)),
        "new": new,
        "leans_back": [bool(LEANS_BACK.match(span.text)) for span in spans],
        "question": ["?" in span.text[-3:] for span in spans],
        "unfinished": [not span.finished for span in spans],
    }
    return np.column_stack([np.asarray(columns[name], float) for name in NAMES])


def _links(sentences: Stems) -> list[float]:
    """Each sentence's degree in TextRank's graph, which its rank there closely follows."""
    weighted = [(set(stems), 1 / math.log(len(set(stems)) + 2)) for stems in sentences]
    totals: dict[str, float] = {}
    for stems, weight in weighted:
        for stem in stems:
            totals[stem] = totals.get(stem, 0) + weight
    return [weight * math.fsum(totals[s] - weight for s in stems) for stems, weight in weighted]


def _standard(values: Sequence[float] | np.ndarray) -> np.ndarray:
    array = np.asarray(values, float)
    return (array - array.mean()) / (2 * array.std() + 1e-9)
