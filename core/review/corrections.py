"""What a reviewer can change. A page as shown is the machine's reading with these applied in order."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import msgspec

from core.articles.text import with_text
from core.document import Article, Block, Box, Line, ReadPage, Role
from core.errors import AkhbarError
from core.review.retyping import retyped
from core.script.one_line import one_line

MAX_LINE = 2000


class _Change(msgspec.Struct, frozen=True, tag_field="kind", forbid_unknown_fields=True):
    pass


class SetWord(_Change, frozen=True, tag="word"):
    word: str
    text: str


class SetLine(_Change, frozen=True, tag="line"):
    line: str
    text: str


class SetRole(_Change, frozen=True, tag="role"):
    block: str
    role: Role


class Merge(_Change, frozen=True, tag="merge"):
    """The other article's blocks go on from the first's."""

    article: str
    other: str


class Split(_Change, frozen=True, tag="split"):
    """A new article starts at this line."""

    line: str


class MoveArticle(_Change, frozen=True, tag="move_article"):
    article: str
    position: int


class MoveBlock(_Change, frozen=True, tag="move_block"):
    """Into an article at a position among its blocks, or out of all articles."""

    block: str
    article: str | None
    position: int


class ChooseSentence(_Change, frozen=True, tag="sentence"):
    article: str
    text: str
    keep: bool


Correction = SetWord | SetLine | SetRole | Merge | Split | MoveArticle | MoveBlock | ChooseSentence


def parse(data: str | bytes) -> Correction:
    try:
        return msgspec.json.decode(data, type=Correction)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise AkhbarError(f"That is not a correction: {error}.") from error


def corrected(machine: ReadPage, corrections: Iterable[Correction]) -> ReadPage:
    draft = None
    for serial, correction in enumerate(corrections, 1):
        draft = draft or _Draft(machine)
        draft.apply(correction, serial)
    return draft.finish() if draft else machine


class _Draft:
    def __init__(self, read: ReadPage) -> None:
        self.page = read.page
        self.blocks = {block.id: block for block in read.page.blocks}
        self.articles = list(read.articles)

    def apply(self, change: Correction, serial: int) -> None:
        match change:
            case SetWord(word_id, text):
                block, n = self._find(lambda line: any(word.id == word_id for word in line.words))
                self._retype(
                    block,
                    n,
                    text,
                    serial,
                    [word.id for word in block.lines[n].words].index(word_id),
                )
            case SetLine(line_id, text):
                self._retype(*self._find(lambda line: line.id == line_id), text, serial)
            case SetRole(block_id, role):
                self._set_role(self._block(block_id), role, serial)
            case Merge(article_id, other_id):
                self._merge(article_id, other_id)
            case Split(line_id):
                self._split(*self._find(lambda line: line.id == line_id), serial)
            case MoveArticle(article_id, position):
                self.articles.insert(
                    self._within(position), self.articles.pop(self._index(article_id))
                )
            case MoveBlock(block_id, article_id, position):
                self._move(self._block(block_id).id, article_id, position)
            case ChooseSentence(article_id, text, keep):
                article = self.articles[n := self._index(article_id)]
                self.articles[n] = replace(article, choices=(*article.choices, (text, keep)))
        self.articles = [self._unbroken(article) for article in self.articles if article.block_ids]

    def finish(self) -> ReadPage:
        """Articles take, in their order, the places of the articles that the machine found."""
        home = {block_id: article.id for article in self.articles for block_id in article.block_ids}
        waiting, placed, order = iter(self.articles), set(), []
        for block_id in self.blocks:
            if block_id not in home:
                order.append(block_id)
            elif home[block_id] not in placed:
                placed.add(home[block_id])
                order += next(waiting).block_ids
        page = replace(self.page, blocks=tuple(self.blocks[block_id] for block_id in order))
        return with_text(page, self.articles)

    def _within(self, position: int) -> int:
        return max(0, min(position, len(self.blocks)))

    def _find(self, wanted: Callable[[Line], bool]) -> tuple[Block, int]:
        for block in self.blocks.values():
            for n, line in enumerate(block.lines):
                if wanted(line):
                    return block, n
        raise AkhbarError("There is no such word or line on this page.")

    def _block(self, block_id: str) -> Block:
        if block_id not in self.blocks:
            raise AkhbarError("There is no such block on this page.")
        return self.blocks[block_id]

    def _index(self, article_id: str) -> int:
        for n, article in enumerate(self.articles):
            if article.id == article_id:
                return n
        raise AkhbarError("There is no such article on this page.")

    def _home(self, block_id: str) -> int | None:
        return next(
            (n for n, article in enumerate(self.articles) if block_id in article.block_ids), None
        )

    def _new_article(self, block_ids: tuple[str, ...], serial: int, position: int) -> None:
        self.articles.insert(
            position, Article(f"p{self.page.number}ac{serial}", self.page.number, block_ids)
        )

    def _retype(
        self, block: Block, n: int, text: str, serial: int, word: int | None = None
    ) -> None:
        if len(text) > MAX_LINE:
            raise AkhbarError(f"A line has at most {MAX_LINE} characters.")
        line = retyped(block.lines[n], one_line(text), f"c{serial}", word)
        self.blocks[block.id] = replace(
            block, lines=(*block.lines[:n], line, *block.lines[n + 1 :])
        )

    def _set_role(self, block: Block, role: Role, serial: int) -> None:
        if not block.lines and role not in (Role.PICTURE, Role.ADVERT):
            raise AkhbarError("A block with no text can only be a picture or an advert.")
        self.blocks[block.id] = replace(block, role=role)
        if role in (Role.ADVERT, Role.MASTHEAD):
            self._move(block.id, None, 0)
        elif role in (Role.BODY, Role.HEADLINE) and self._home(block.id) is None:
            self._new_article((block.id,), serial, len(self.articles))

    def _merge(self, article_id: str, other_id: str) -> None:
        if article_id == other_id:
            raise AkhbarError("An article cannot be merged with itself.")
        first, other = (
            self.articles[n := self._index(article_id)],
            self.articles[m := self._index(other_id)],
        )
        if any(self.blocks[block_id].role is Role.HEADLINE for block_id in first.block_ids):
            for block in map(self._block, other.block_ids):
                self.blocks[block.id] = (
                    replace(block, role=Role.SUBHEAD) if block.role is Role.HEADLINE else block
                )
        self.articles[n] = replace(
            first,
            block_ids=first.block_ids + other.block_ids,
            choices=first.choices + other.choices,
        )
        del self.articles[m]

    def _split(self, block: Block, n: int, serial: int) -> None:
        home = self._home(block.id)
        if home is None or (not n and self.articles[home].block_ids[0] == block.id):
            raise AkhbarError("Choose a line inside an article, after its start.")
        article = self.articles[home]
        at = article.block_ids.index(block.id)
        kept, moved = article.block_ids[:at], article.block_ids[at:]
        if n:
            for block_id, lines in (
                (block.id, block.lines[:n]),
                (f"p{self.page.number}bc{serial}", block.lines[n:]),
            ):
                self.blocks[block_id] = Block(
                    block_id, block.role, Box.around(line.box for line in lines), lines
                )
            kept, moved = (*kept, block.id), (block_id, *moved[1:])
        self.articles[home] = replace(article, block_ids=kept)
        self._new_article(moved, serial, home + 1)

    def _move(self, block_id: str, article_id: str | None, position: int) -> None:
        target = None if article_id is None else self._index(article_id)
        for n, article in enumerate(self.articles):
            ids = [other for other in article.block_ids if other != block_id]
            if n == target:
                ids.insert(self._within(position), block_id)
            self.articles[n] = replace(article, block_ids=tuple(ids))

    def _unbroken(self, article: Article) -> Article:
        """Whatever stands amid the running text goes after it."""
        ids = article.block_ids
        body = [block_id for block_id in ids if self.blocks[block_id].role is Role.BODY]
        start = ids.index(body[0]) if body else len(ids)
        return replace(
            article, block_ids=(*ids[:start], *body, *(n for n in ids[start:] if n not in body))
        )
