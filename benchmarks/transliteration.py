"""How often a word typed in Latin letters finds its Hindi word, in an index of Dakshina's test words."""

import lzma
from collections import defaultdict

import numpy as np

from core.search.keys import Keys, keyed
from core.search.query import parse_query
from training.paths import data_set


def run() -> None:
    with lzma.open(data_set("names/hi-xlit-dakshina-test.tsv.xz"), "rt", encoding="utf-8") as file:
        pairs = [line.split("\t")[:2] for line in file][1:]
    # Each word is a story of its own, which any run of its keys finds.
    index: defaultdict[Keys, set[str]] = defaultdict(set)
    for word in {word for word, _ in pairs}:
        keys, whole = keyed(word, "hi")
        runs = [keys[start:end] for end in range(len(keys) + 1) for start in range(end)]
        for run_of_keys in [*runs, (whole or keys[0],)]:
            index[run_of_keys].add(word)
    is_found, others = [], []
    for word, latin in pairs:
        slots = [pattern.slots[0] for term in parse_query(latin).terms for pattern in term.patterns]
        found = {one for slot in slots for keys in slot for one in index.get(keys, ())}
        is_found.append(word in found)
        others.append(len(found - {word}))
    print(
        f"{len(pairs)} pairs: {np.mean(is_found):.1%} found; other words matched:"
        f" median {np.median(others):.0f}, mean {np.mean(others):.2f}, most {max(others)}"
    )
