"""Conditions that each database needs in a form of its own to be quick."""

from typing import Any

from sqlalchemy import ColumnElement, Select
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.orm import InstrumentedAttribute
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement


class _ByDatabase(FunctionElement[bool]):
    """One condition in two forms: the first for SQLite, and the second for PostgreSQL."""

    inherit_cache = True


@compiles(_ByDatabase)
def _choose_form(element: _ByDatabase, compiler: SQLCompiler, **options: Any) -> str:  # noqa: ANN401
    for_sqlite, for_postgresql = element.clauses
    chosen = for_sqlite if compiler.dialect.name == "sqlite" else for_postgresql
    return compiler.process(chosen, **options)


def is_among(column: InstrumentedAttribute[str], values: Select[Any]) -> ColumnElement[bool]:
    """Return `column IN values` for use beside an OR, where `values` may give a million rows.

    SQLite is quicker with IN. Once the list outgrows its memory, PostgreSQL would go through all
    of it for each row, whereas for EXISTS it then turns to the index.
    """
    [value] = values.selected_columns
    matching = values.where(value == column).correlate_except(value.table)
    return _ByDatabase(column.in_(values.correlate(None)), matching.exists())
