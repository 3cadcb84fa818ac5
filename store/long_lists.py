"""Pass long lists to and from the database as one value, which is far quicker than rows."""

from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
import numpy as np
from sqlalchemy import ARRAY, CTE, ColumnElement, Integer, Text, any_, cast, func, literal, select
from sqlalchemy.orm import Session

from store.database import is_sqlite


def joined_ids(ids: ColumnElement[Any]) -> ColumnElement[str]:
    """Return the aggregate that joins ids with commas."""
    return func.aggregate_strings(cast(ids, Text), ",")


def as_ids(lists: Iterable[str | None]) -> np.ndarray:
    """Return the numbers in lists that `joined_ids` made."""
    return np.fromstring(",".join(filter(None, lists)), np.int64, sep=",")


def id_table(session: Session, ids: np.ndarray) -> CTE:
    """Return a table that holds these numbers in its column `id`, however many they are."""
    listed = msgspec.json.encode(ids.tolist()).decode()
    if is_sqlite(session):
        return select(func.json_each(listed).table_valued("value").c.value.label("id")).cte()
    array = cast(literal(f"{{{listed[1:-1]}}}", Text), ARRAY(Integer))
    return select(func.unnest(array).label("id")).cte()


def is_among(
    session: Session, text: ColumnElement[Any], values: Sequence[str | None]
) -> ColumnElement[bool]:
    """Return the condition that a text is one of these, however many they are."""
    if not is_sqlite(session):
        return text == any_(literal(list(values), ARRAY(Text)))
    each = func.json_each(msgspec.json.encode(values).decode()).table_valued("value")
    return text.in_(select(each.c.value))
