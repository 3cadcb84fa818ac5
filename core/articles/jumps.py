"""Stories that go on on another page."""

from collections.abc import Sequence
from dataclasses import replace

from core.articles.cues import CONTINUATION, JUMP, named_page
from core.document import Article
from core.script.words import content_stems

# A continuation repeats at least this share of the words of its own heading from the headline.
MIN_SHARED_HEADING = 0.6


def join_jumps(articles: Sequence[Article]) -> list[Article]:
    joined = {article.id: article for article in articles}
    for article in articles:
        if not article.jump:
            continue
        match = JUMP.search(article.jump)
        page = named_page(match) if match else None
        later = [a for a in joined.values() if a.page > article.page and not a.continued_from]
        scores = [_resemblance(article, other, page) for other in later]
        best = later[scores.index(max(scores))] if scores and max(scores) >= 1 else None
        joined[article.id] = replace(
            joined[article.id],
            continued_in=best.id if best else None,
            continues_elsewhere=best is None,
        )
        if best:
            joined[best.id] = replace(best, continued_from=article.id)
    return list(joined.values())


def _resemblance(start: Article, rest: Article, page: int | None) -> float:
    """1 or more where `rest` is surely the continuation. A file may hold only some of the pages."""
    heading = " ".join([rest.headline or "", *rest.extras[:1]])
    marked = any(CONTINUATION.search(text) for text in (heading, *rest.extras, rest.text[:60]))
    if not marked and rest.page != page:
        return 0
    own = set(content_stems(CONTINUATION.sub("", rest.headline or heading)))
    shared = own & set(content_stems(start.headline or start.text[:200]))
    by_heading = len(shared) / max(len(own), 2 - marked) / MIN_SHARED_HEADING
    words, others = set(content_stems(start.text)), set(content_stems(rest.text))
    by_text = len(words & others) / max(1, min(len(words), len(others)))
    if by_heading >= 1:
        return by_heading + by_text
    return 1 + by_text if marked and rest.page == page and not own and by_text > 0.1 else 0
