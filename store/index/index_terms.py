"""What each database's full-text index is given for a story."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from core.document import Article
from core.search.alternatives import Alternatives
from core.search.excerpts import passages
from core.search.keys import GAP, keyed, words_of

# These start the keys of a headline's second copy, and those of alternatives, so that looking
# for a word in either reads a short list.
HEADLINE_PREFIX, ALTERNATIVE_PREFIX = "^", "?"
# This key marks a vector that lacks some positions, so that its phrases are checked in the text.
LONG = "!long"
# PostgreSQL keeps no greater position, and no more positions of one word.
_LAST_POSITION, _MAX_POSITIONS = 16_383, 255
# An alternative is indexed with this many words on each side, so that phrases find it too.
_CONTEXT = 2


class Keys(NamedTuple):
    """A story's words as they are indexed, with spaces between them."""

    headline: str
    body: str
    alternatives: str


def keys_of(article: Article, alternatives: Alternatives = ()) -> Keys:
    """Return the keys of an item, or of a story's part on its own."""
    return keys_of_story([article], alternatives)


def keys_of_story(parts: Sequence[Article], pairs: Alternatives) -> Keys:
    """Return the keys of a story. `pairs` are its doubtful words, each with another reading."""
    language = parts[0].language
    headline, body = [words_of(parts[0].headline or "")], list(map(words_of, passages(parts)))
    others = defaultdict(list)
    for word, other in pairs:
        others[word].append(other)
    contexts = [
        [*words[max(0, n - _CONTEXT) : n], other, *words[n + 1 : n + 1 + _CONTEXT]]
        for words in (*headline, *body)
        for n, word in enumerate(words)
        for other in others.get(word, ())
    ]
    return Keys(_run(headline, language), _run(body, language), _run(contexts, language))


def _run(texts: Sequence[Sequence[str]], language: str | None) -> str:
    """Return the keys of each text's words in order, and then the keys of whole words."""
    found = [[keyed(word, language) for word in words] for words in texts]
    runs = [" ".join(key for word in words for key in word.keys) for words in found]
    wholes = dict.fromkeys(word.whole for words in found for word in words if word.whole)
    return f" {GAP} ".join([*runs, *wholes])


def columns(headline: str, body: str, alternatives: str) -> dict[str, str]:
    """Return what FTS5 is given for a story's keys."""
    copies = (HEADLINE_PREFIX, headline), (ALTERNATIVE_PREFIX, alternatives)
    prefixed = " ".join(prefix + key for prefix, keys in copies for key in keys.split())
    return {"headline": headline, "body": body, "alternatives": alternatives, "prefixed": prefixed}


def pair_key(first: str, second: str) -> str:
    """Return PostgreSQL's key for two keys that follow each other.

    Its index holds no positions, so without these a phrase reads every vector that has its words.
    """
    digest = hashlib.blake2b(f"{first} {second}".encode(), digest_size=8).digest()
    return "+" + base64.b64encode(digest).decode().rstrip("=")


def vector(keys: Keys) -> str:
    """Return a tsvector's text. Keys hold no quote or backslash, so none is escaped."""
    places: defaultdict[str, list[str]] = defaultdict(list)
    is_long = False
    for prefix, start, words, weight in (
        ("", 1, keys.headline, "A"),
        # The gap keeps a phrase from running out of the headline into the text.
        ("", len(keys.headline.split()) + 2, keys.body, ""),
        (HEADLINE_PREFIX, 1, keys.headline, ""),
        (ALTERNATIVE_PREFIX, 1, keys.alternatives, ""),
    ):
        for pair in pairwise(words.split()):
            if GAP not in pair:
                places[prefix + pair_key(*pair)] = []
        for place, word in enumerate(words.split(), start):
            if word == GAP:
                continue
            found = places[prefix + word]
            if place < _LAST_POSITION and len(found) < _MAX_POSITIONS:
                found.append(f"{place}{weight}")
            else:
                is_long = True
    terms = [f"'{key}':{','.join(found)}" if found else f"'{key}'" for key, found in places.items()]
    return " ".join([*terms, f"'{LONG}'"] if is_long else terms)
