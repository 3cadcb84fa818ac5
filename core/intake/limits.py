"""What one file may hold. Each limit is checked from headers, before anything is decoded."""

from core.errors import TooLargeError
from core.problems import Problem

MAX_BYTES = 2 * 1024**3
# A broadsheet at 600 dpi has about 140 million pixels.
MAX_PIXELS = 250_000_000
MAX_PAGES = 2000


def check_bytes(size: int) -> None:
    """Refuse a file of too many bytes."""
    if size > MAX_BYTES:
        raise TooLargeError(Problem.TOO_MANY_BYTES, limit=MAX_BYTES >> 30)


def check_pixels(width: int, height: int) -> None:
    """Refuse a page of too many pixels."""
    if width * height > MAX_PIXELS:
        raise TooLargeError(
            Problem.TOO_MANY_PIXELS,
            width=width,
            height=height,
            limit=MAX_PIXELS // 10**6,
        )


def check_pages(count: int) -> None:
    """Refuse a file of too many pages."""
    if count > MAX_PAGES:
        raise TooLargeError(Problem.TOO_MANY_PAGES, limit=MAX_PAGES)
