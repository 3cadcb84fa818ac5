"""The boxes on the page that a sentence or a search hit covers."""

from collections.abc import Iterable
from itertools import groupby

from core.document import Article, Box, Page, Role
from core.search.alternatives import close_alternatives
from core.search.matching import KeyedText
from core.search.query import Query, parse_query


def _letters(text: str) -> str:
    """Return a text without spaces and hyphens, which change when lines are joined."""
    return "".join(text.split()).replace("-", "")


def _box_for_each_line(letters: Iterable[tuple[str, Box]]) -> list[Box]:
    return [
        Box.around(box for _, box in run) for _, run in groupby(letters, lambda letter: letter[0])
    ]


def sentence_boxes(page: Page, article: Article) -> list[list[Box]]:
    """Return, for each of an article's sentences, a box for each line that it covers on this page."""
    blocks = {block.id: block for block in page.blocks if block.role is Role.BODY}
    words = [
        (line.id, word)
        for n in article.block_ids
        if n in blocks
        for line in blocks[n].lines
        for word in line.words
    ]
    box_of_letter = [(line_id, word.box) for line_id, word in words for _ in _letters(word.text)]
    text, start, found = "".join(_letters(word.text) for _, word in words), 0, []
    for sentence in article.sentences:
        letters = _letters(sentence.text)
        at = text.find(letters, start)
        at = at if at >= 0 else start
        found.append(_box_for_each_line(box_of_letter[at : at + len(letters)]))
        start = at + len(letters)
    return found


def hit_boxes(page: Page, query: str | Query) -> list[Box]:
    """Return the boxes of the page's words that a search query matches, in reading order."""
    if not (terms := (parse_query(query) if isinstance(query, str) else query).terms):
        return []
    texts: list[str] = []
    # The box of each character of the text.
    boxes: list[Box] = []
    for line in page.lines:
        for word in line.words:
            is_broken = line.hyphenated and word is line.words[-1]
            texts.append(word.text.removesuffix("-") if is_broken else word.text + " ")
            boxes += [word.box] * len(texts[-1])
    text = KeyedText("".join(texts), page.language, close_alternatives(page.blocks))
    marked = (box for start, end in text.marks(terms) for box in boxes[start:end])
    return list(dict.fromkeys(marked))
