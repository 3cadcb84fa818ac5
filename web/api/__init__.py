"""The HTTP API, version 1."""

from web.api import search
from web.api.routes import blueprint

__all__ = ["blueprint", "search"]
