"""Scanned Hindi newspapers in; separate articles with text and summaries out."""

from typing import TYPE_CHECKING

from akhbar.client import ApiError, Client
from akhbar.local import check_engine, read, summarize

if TYPE_CHECKING:
    from core.errors import AkhbarError

__all__ = ["AkhbarError", "ApiError", "Client", "read", "summarize"]


def __getattr__(name: str) -> object:
    """Load AkhbarError on first use, so that a program that uses only Client needs no engine."""
    if name != "AkhbarError":
        raise AttributeError(f"module 'akhbar' has no attribute {name!r}")
    check_engine()
    from core.errors import AkhbarError

    return AkhbarError
