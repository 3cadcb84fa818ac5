"""Score sentences with the ranking SVM, and choose among them."""

import math
from collections import defaultdict, deque
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from importlib import resources

import numpy as np

from core.document import Sentence
from core.options import Length
from core.script.sentences import Span, split_sentences
from core.script.words import WORD, content_stem, content_stems
from core.summarize.features import GROUPS, LEANS_BACK, Encoder, Stems, describe, key_stems, tf_idf

# A sentence with this share of its words in one that is already chosen says nothing new.
REPETITION = 0.75
# Only so many chosen sentences are remembered for each word, which keeps a book's cost linear.
REMEMBERED = 20
# News puts the gist first: a headlined story's first two sentences are its best two-sentence summary.
LEAD_SENTENCES, LEAD_BONUS = 2, 1.0
MIN_REASON = 0.08
_STARTS_GROUP = np.cumsum([0, *map(len, GROUPS.values())])[:-1]


@cache
def shipped_weights() -> np.ndarray:
    with resources.files("core").joinpath("models/summary.npz").open("rb") as file:
        return np.load(file)["weights"]


def context(features: np.ndarray, wanted: int) -> np.ndarray:
    """What shifts the weights: under a quarter of the text is its lead, and more is its substance."""
    return np.array([1, math.tanh(4 * math.log(4 * wanted / len(features)))])


def rank_sentences(
    text: str,
    title: str | None,
    length: Length,
    garbled: Collection[str] = (),
    *,
    weights: np.ndarray | None = None,
    encoder: Encoder = tf_idf,
    lead_bonus: float = LEAD_BONUS,
) -> list[Sentence]:
    """Every sentence, in the text's order. `garbled` are words that were probably misread."""
    spans = split_sentences(text)
    if not spans:
        return []
    stems, wanted = [content_stems(span.text) for span in spans], length.of(len(spans))
    features = describe(spans, stems, title, wanted, encoder)
    parts = (features - features.mean(axis=0)) * (
        context(features, wanted) @ (shipped_weights() if weights is None else weights)
    )
    if title and wanted <= LEAD_SENTENCES:
        parts[:LEAD_SENTENCES, 0] += lead_bonus
    order = _choose(spans, stems, parts.sum(axis=1), wanted, set(garbled))
    ranks = np.argsort(order).tolist()
    groups = np.add.reduceat(parts, _STARTS_GROUP, axis=1).tolist()
    return [
        Sentence(span.text, rank + 1, rank < wanted, _reasons(own))
        for span, rank, own in zip(spans, ranks, groups, strict=True)
    ]


def _reasons(groups: Sequence[float]) -> tuple[str, ...]:
    """What raised ("+") or lowered ("-") a sentence most."""
    strongest = sorted(zip(groups, GROUPS, strict=True), key=lambda pair: -abs(pair[0]))[:3]
    return tuple(
        ("+" if part > 0 else "-") + name for part, name in strongest if abs(part) > MIN_REASON
    )


def _is_damaged(span: Span, is_last: bool, garbled: set[str]) -> bool:
    words = span.text.split()
    return (is_last and not span.finished) or sum(word in garbled for word in words) > max(
        1.5, 0.2 * len(words)
    )


def _choose(
    spans: Sequence[Span], stems: Stems, scores: np.ndarray, wanted: int, garbled: set[str]
) -> list[int]:
    """All sentences, best first. Repetitions and then damaged sentences come last."""
    fresh, repeats, damaged = [], [], []
    holders: Mapping[str, deque[int]] = defaultdict(lambda: deque(maxlen=REMEMBERED))
    for n in np.argsort(-scores, kind="stable").tolist():
        own = set(stems[n])
        earlier = [m for stem in own for m in holders[stem]]
        if _is_damaged(spans[n], n == len(spans) - 1 and n > 0, garbled):
            damaged.append(n)
        elif earlier and np.unique(earlier, return_counts=True)[1].max() > max(
            REPETITION * len(own), min(len(own) - 1, 3)
        ):
            repeats.append(n)
        else:
            fresh.append(n)
            for stem in own:
                holders[stem].append(n)
    order = fresh + repeats + damaged
    opening = min(order[:wanted])
    if opening and LEANS_BACK.match(spans[opening].text):
        # The summary would open on a pronoun, so the best earlier sentence that stands alone joins it.
        support = next(
            n for n in order if n < opening and not (n and LEANS_BACK.match(spans[n].text))
        )
        order.remove(support)
        order.insert(wanted - 1, support)
    return order


def keywords(text: str, title: str | None) -> tuple[str, ...]:
    """The words that the story keeps coming back to, each as first spelt."""
    spellings = {
        content_stem(word): word for word in reversed(WORD.findall(f"{title or ''} {text}"))
    }
    stems = [content_stems(span.text) for span in split_sentences(text)]
    return tuple(spellings[stem] for stem in key_stems(stems, content_stems(title or "")))
