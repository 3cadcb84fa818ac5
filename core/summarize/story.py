"""A story's text, taken apart once for both its summary and its key phrases."""

from dataclasses import dataclass
from itertools import compress

from core.script.datelines import Dateline, find_dateline
from core.script.prose import Prose, all_prose, fold, language_for
from core.script.sentences import SplitSentence, split_sentences
from core.script.words import WORD, content_stem
from core.summarize.lexicon import Lexicon, load_lexicon


@dataclass(frozen=True)
class Passage:
    """A sentence or a heading, with its folded words."""

    text: str
    words: list[str]
    # The words that carry meaning, and their stems.
    content: list[str]
    stems: list[str]


@dataclass(frozen=True)
class Story:
    """A text's sentences, without its dateline. `spans` and `sentences` run in step."""

    spans: list[SplitSentence]
    sentences: list[Passage]
    headline: Passage
    dateline: Dateline | None
    # The dateline as it is printed, or an empty string.
    opening: str
    language: str

    @property
    def prose(self) -> Prose:
        return all_prose()[self.language]

    @property
    def lexicon(self) -> Lexicon:
        return load_lexicon(self.language)


def parse_story(text: str, headline: str | None = None, language: str | None = None) -> Story:
    """Split a text into sentences and words, and set its dateline apart."""
    text = text.strip()
    language = language_for(text, language)
    dateline = find_dateline(text, language)
    if dateline and not WORD.search(text, dateline.length):
        dateline = None
    opening = text[: dateline.length] if dateline else ""
    spans = split_sentences(text[len(opening) :], language)
    return Story(
        spans,
        [_passage(span.text, language) for span in spans],
        _passage(headline or "", language),
        dateline,
        opening,
        language,
    )


def _passage(text: str, language: str) -> Passage:
    words = list(map(fold, WORD.findall(text)))
    stems = [content_stem(word, language) for word in words]
    return Passage(text, words, list(compress(words, stems)), list(filter(None, stems)))
