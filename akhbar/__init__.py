"""Scanned Hindi newspapers in; separate articles with text and summaries out."""

from akhbar.client import ApiError, Client
from akhbar.local import read, summarize

__all__ = ["ApiError", "Client", "read", "summarize"]
