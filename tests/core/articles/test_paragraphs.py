from dataclasses import replace

import pytest

from core.articles.line_table import LineTable
from core.articles.paragraphs import paragraphed
from core.document import Choice, running_text
from tests.support.lines import read_line


def column(language, *texts, second_reading=None):
    """Return the marked lines of one block. The first line's last word may have a second reading."""
    lines = [
        replace(read_line(text, y=20 + 25 * n), language=language) for n, text in enumerate(texts)
    ]
    if second_reading:
        *words, last = lines[0].line.words
        words.append(replace(last, alternatives=(second_reading,)))
        lines[0] = replace(lines[0], line=replace(lines[0].line, words=tuple(words)))
    return list(paragraphed(LineTable(lines), [[range(len(lines))]]).values())


@pytest.mark.parametrize(
    ("language", "end", "start", "text"),
    [
        ("hi", "सर-", "कार", "सरकार"),
        ("hi", "धीरे-", "धीरे", "धीरे-धीरे"),
        ("hi", "माता-", "पिता", "माता-पिता"),
        ("mr", "२०२२-", "२३", "२०२२-२३"),
        ("en", "govern-", "ment", "government"),
        ("en", '"seri-', "ous", '"serious'),
        ("en", "(dis-", "trict);", "(district);"),
        ("en", "gov-", "ernment's", "government's"),
        ("en", "200-kilo-", "metre", "200-kilometre"),
        ("en", "actor-turned-", "politician", "actor-turned-politician"),
        ("en", "Khan-", "e-Khanan", "Khan-e-Khanan"),
        ("en", "in-", "Deed", "in-Deed"),
    ],
)
def test_a_line_end_hyphen_stays_only_in_a_compound(language, end, start, text):
    assert running_text(column(language, end, start)) == text


def test_a_broken_word_at_the_end_of_a_short_line_ends_no_paragraph():
    full = "the council will open the new bridge and the road beside it"
    assert running_text(column("en", full, "in the dis-", f"trict {full}")) == (
        f"{full} in the district {full}"
    )
    assert running_text(column("en", full, "in the town", full)) == f"{full} in the town\n{full}"


@pytest.mark.parametrize(
    ("end", "start", "text"), [("num", "ber", "number"), ("in", "to", "in to"), ("a", "go", "a go")]
)
def test_a_faint_hyphen_is_restored_only_where_the_halves_are_no_words(end, start, text):
    lines = column("en", end, start, second_reading=Choice(f"{end}-", 0.05))
    assert running_text(lines) == text
    [word] = lines[0].words
    assert "".join(character.text for character in word.characters) == word.text
