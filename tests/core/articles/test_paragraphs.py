from dataclasses import replace

import pytest

from core.articles.paragraphs import breaks_word
from core.document import running_text
from core.languages import language_of
from tests.support.lines import read_line


@pytest.mark.parametrize(
    ("language", "end", "start", "text"),
    [
        ("hi", "सर-", "कार", "सरकार"),
        ("hi", "धीरे-", "धीरे", "धीरे-धीरे"),
        ("hi", "माता-", "पिता", "माता-पिता"),
        ("en", "govern-", "ment", "government"),
    ],
)
def test_a_line_end_hyphen_stays_only_in_a_compound(language, end, start, text):
    hyphenated = breaks_word(end, start, language_of(language).lexicon)
    lines = [replace(read_line(end).line, hyphenated=hyphenated), read_line(start).line]
    assert running_text(lines) == text
