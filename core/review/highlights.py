"""Where on the page a sentence or a search hit stands."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from core.document import Article, Box, Page, Role
from core.script.search_keys import parse_query
from core.script.words import WORD


def _letters(text: str) -> str:
    """Return what stays the same when lines are joined into running text."""
    return "".join(text.split()).replace("-", "")


def _by_line(places: Iterable[tuple[str, Box]]) -> list[Box]:
    return [Box.around(box for _, box in run) for _, run in groupby(places, lambda place: place[0])]


def sentence_boxes(page: Page, article: Article) -> list[list[Box]]:
    """Return, for each sentence, a box for each of its lines. One on a later page has none."""
    blocks = {block.id: block for block in page.blocks if block.role is Role.BODY}
    words = [
        (line.id, word)
        for n in article.block_ids
        if n in blocks
        for line in blocks[n].lines
        for word in line.words
    ]
    owners = [(line_id, word.box) for line_id, word in words for _ in _letters(word.text)]
    text, start, found = "".join(_letters(word.text) for _, word in words), 0, []
    for sentence in article.sentences:
        letters = _letters(sentence.text)
        at = text.find(letters, start)
        at = at if at >= 0 else start
        found.append(_by_line(owners[at : at + len(letters)]))
        start = at + len(letters)
    return found


def hit_boxes(page: Page, query: str) -> list[Box]:
    """Return the boxes of the page's words that a search query matches."""
    words: list[str] = []
    boxes: list[Sequence[Box]] = []
    broken = False
    for line in page.lines:
        for word in line.words:
            for part in WORD.findall(word.text):
                if broken and words:
                    words[-1], boxes[-1] = words[-1] + part, [*boxes[-1], word.box]
                else:
                    words.append(part)
                    boxes.append([word.box])
                broken = False
        broken = line.hyphenated
    places = sorted({place for term in parse_query(query) for place in term.places(words)})
    return [box for place in places for box in boxes[place]]
