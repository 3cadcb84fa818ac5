"""Describe a phrase by where it stands in relation to the paper's date."""

import math

from core.furniture.date_candidates import DateLine
from core.furniture.phrases import HeadAndFoot, Phrase
from core.furniture.ranker import Features


def folio_features(phrase: Phrase | None, page: HeadAndFoot, date: DateLine | None) -> Features:
    """Return the features of the page's date line, and of a phrase's place beside it."""
    if date is None:
        return {}
    line = date.phrase
    of_page = {
        "has_date": True,
        "is_front": date.is_front,
        "details_near_date": min(date.details, 4) / 2,
    }
    if phrase is None:
        return of_page
    size = max(phrase.core, page.body)
    drop = (phrase.y - line.y) / size
    is_own = phrase.is_part_of(line)
    return of_page | {
        "in_date_phrase": is_own,
        "in_date_row": phrase.shares_row_with(line),
        "by_date": not is_own and abs(drop) < 3 and phrase.gap_to(line) < 3 * size,
        "over_date": math.log1p(min(max(-drop, 0), 20)) / 2,
        "under_date": math.log1p(min(max(drop, 0), 20)) / 2,
        "size_against_date": math.log(phrase.core / line.core),
    }
