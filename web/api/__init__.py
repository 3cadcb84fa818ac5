"""The HTTP API, version 1."""

from web.api import briefings, coverage, search
from web.api.routes import blueprint

__all__ = ["blueprint", "briefings", "coverage", "search"]
