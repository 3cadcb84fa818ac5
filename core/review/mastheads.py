"""Read a page's paper, date, edition and number again after a reviewer has corrected its masthead."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from rapidfuzz import fuzz

from core.document import Block, Line, Page, Role, Word
from core.furniture.dates import find_date
from core.furniture.name_candidates import MIN_LIKENESS
from core.furniture.names import name_key
from core.furniture.number_candidates import number_in
from core.furniture.phrases import MAX_NAME_WORDS, MIN_DISPLAY_SIZE

# The assembler may miss a masthead whose date it cannot read, so this many of a page's highest
# lines are looked at too, unless they are a story's headline or in a longer block of text.
TOP_LINES, MAX_FOLIO_LINES = 12, 2
# A page number stands in a line of at most this many words, or at one end of a longer one.
MAX_NUMBER_WORDS = 2
# The fields of a `Page` that its masthead or folio prints.
DETAILS = ("title", "date", "edition", "label")


def corrected_details(page: Page, machine: Page) -> list[str]:
    """Return the names of the details in which a corrected page differs from the machine's reading."""
    return [name for name in DETAILS if getattr(page, name) != getattr(machine, name)]


def with_corrected_masthead(page: Page, machine: Page) -> Page:
    """Return a corrected page with the details that its masthead now prints.

    `machine` is the page before its corrections. A detail changes only if a reviewer retyped or
    added the words that print it, or marked them as masthead.
    """
    was = {line.id: (line, block.role) for block in machine.blocks for line in block.lines}
    head = _masthead_lines(page)
    old_head = [was[line.id][0] for line, _ in head if line.id in was]
    nameplate = _nameplate(page, [line for line, role in head if role is Role.MASTHEAD])
    title, date, edition, label = page.title, page.date, page.edition, page.label
    for line, role in head:
        old, old_role = was.get(line.id, (replace(line, words=()), None))
        is_newly_marked = role is Role.MASTHEAD and old_role is not Role.MASTHEAD
        if old.text == line.text and not is_newly_marked:
            continue
        old_date = _date_in_row(line, old_head)
        new_date = _date_in_row(line, [other for other, _ in head])
        if new_date != old_date and (new_date or old_date == date):
            date = new_date
        elif is_newly_marked:
            date = date or new_date
        if title and (words := _words_that_print(title, old)):
            title = _retyped(title, words, line)
        elif line is nameplate and (old.text != line.text or not title):
            title = line.text
        if edition and (words := _words_that_print(edition, old)):
            edition = _retyped(edition, words, line)
        number, old_number = _number_in(line), _number_in(old)
        is_bare_number = number != old_number and role is Role.MASTHEAD and len(line.words) == 1
        if (label and old_number == label) or (number and is_bare_number):
            label = number
    return replace(page, title=title, date=date, edition=edition, label=label)


def _masthead_lines(page: Page) -> list[tuple[Line, Role]]:
    """Return the lines that are masthead, or may be, each with its role."""
    lowest = sorted(line.box.top for line in page.lines)[:TOP_LINES][-1:]

    def may_be_folio(block: Block) -> bool:
        is_short = block.role is not Role.HEADLINE and len(block.lines) <= MAX_FOLIO_LINES
        return is_short and bool(block.lines) and block.box.top <= lowest[0]

    blocks = [block for block in page.blocks if block.role is Role.MASTHEAD or may_be_folio(block)]
    return [(line, block.role) for block in blocks for line in block.lines]


def _nameplate(page: Page, lines: Sequence[Line]) -> Line | None:
    """Return the largest of a masthead's lines, if it is large and short enough to be a name."""
    if (largest := max(lines, key=lambda line: line.band.height, default=None)) is None:
        return None
    usual = median(line.band.height for line in page.lines)
    is_name = any(map(str.isalpha, largest.text)) and not find_date(largest.text)
    is_large = largest.band.height >= MIN_DISPLAY_SIZE * usual
    return largest if is_name and is_large and len(largest.words) <= MAX_NAME_WORDS else None


def _date_in_row(line: Line, lines: Sequence[Line]) -> str | None:
    """Return the date that those of the lines print that stand level with this one."""
    middle = (line.box.top + line.box.bottom) / 2
    row = [other for other in lines if other.box.top <= middle <= other.box.bottom]
    found = find_date(" ".join(other.text for other in sorted(row, key=lambda one: one.box.left)))
    return found.iso if found else None


def _words_that_print(name: str, line: Line) -> Sequence[Word]:
    """Return the words of a line that are most like a name, or none if no words are like it."""
    words, key = line.words, name_key(name)
    if line.text and f" {line.text} " in f" {name} ":
        return words
    runs = [
        words[start:end]
        for start in range(len(words))
        for end in range(start + 1, min(start + MAX_NAME_WORDS, len(words)) + 1)
    ]

    def likeness(run: Sequence[Word]) -> tuple[float, float]:
        return fuzz.ratio(name_key(_text(run)), key), fuzz.ratio(_text(run), name)

    best = max(runs, key=likeness, default=())
    return best if best and likeness(best)[0] >= MIN_LIKENESS else ()


def _retyped(name: str, words: Sequence[Word], line: Line) -> str | None:
    """Return a name with its printed words replaced by those that now stand in their place."""
    # A word that is typed in before the first gets a sliver of a box, just outside that one.
    left, right = words[0].box.left - 1, words[-1].box.right
    typed = [w for w in line.words if left <= (w.box.left + w.box.right) / 2 <= right]
    old, new = _text(words), _text(typed)
    if old == new:
        return name
    return " ".join((name.replace(old, new) if old in name else new).split()) or None


def _number_in(line: Line) -> str | None:
    """Return the page number that a line prints, apart from the digits of a date."""
    date = find_date(line.text)
    words = (line.text[: date.start] + line.text[date.end :] if date else line.text).split()
    ends = words if len(words) <= MAX_NUMBER_WORDS else [words[0], words[-1]]
    return next(filter(None, map(number_in, ends)), None)


def _text(words: Sequence[Word]) -> str:
    return " ".join(word.text for word in words).strip(" ,|•·-")
