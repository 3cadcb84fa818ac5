"""Summaries of a document's stories, some of which run over several pages."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rapidfuzz import fuzz, process

from core.document import Article, Sentence
from core.options import Length
from core.script.sentences import split_sentences
from core.summarize.ranking import keywords, rank_sentences

# A reviewer's choice follows its sentence through corrections that leave it this alike, in percent.
SAME_SENTENCE = 75


def stories(articles: Sequence[Article]) -> Iterator[list[Article]]:
    by_id = {article.id: article for article in articles}
    for article in articles:
        if not article.continued_from:
            parts = [article]
            while following := parts[-1].continued_in:
                parts.append(by_id[following])
            yield parts


def summarize_story(parts: Sequence[Article], length: Length) -> Article:
    """The first part, with the summary of all."""
    first, text = parts[0], parts[0].text
    for part in parts[1:]:
        text += (
            "\n" if any(span.finished for span in split_sentences(text)[-1:]) else " "
        ) + part.text
    sentences = rank_sentences(
        text, first.headline, length, [word for part in parts for word in part.garbled]
    )
    for wanted, keep in first.choices:
        sentences = _with_choice(sentences, wanted, keep)
    summary = tuple(sentence.text for sentence in sentences if sentence.chosen)
    return replace(
        first, summary=summary, sentences=tuple(sentences), keywords=keywords(text, first.headline)
    )


def without_summary(article: Article) -> Article:
    """Return an article without any of the fields that summarising fills."""
    return replace(article, summary=(), sentences=(), keywords=(), place=None, agency=None)


def _with_choice(sentences: list[Sentence], text: str, keep: bool) -> list[Sentence]:
    match = process.extractOne(
        text, [s.text for s in sentences], scorer=fuzz.ratio, score_cutoff=SAME_SENTENCE
    )
    reasons = ("+reviewer" if keep else "-reviewer",)
    return [
        replace(s, chosen=keep, reasons=reasons) if match and n == match[2] else s
        for n, s in enumerate(sentences)
    ]


def summarize_stories(articles: Sequence[Article], length: Length) -> list[Article]:
    firsts = {parts[0].id: summarize_story(parts, length) for parts in stories(articles)}
    return [firsts.get(article.id, article) for article in articles]
