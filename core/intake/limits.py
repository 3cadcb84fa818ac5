"""What one file may hold. Each limit is checked from headers, before anything is decoded."""

from core.errors import TooLargeError

MAX_BYTES = 2 * 1024**3
# A broadsheet at 600 dpi has about 140 million pixels.
MAX_PIXELS = 250_000_000
MAX_PAGES = 2000


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise TooLargeError(
            f"The file is larger than the limit of {MAX_BYTES >> 30} GiB. Split it."
        )


def check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise TooLargeError(
            f"A page is {width} × {height} pixels, over the limit of {MAX_PIXELS // 10**6} million."
            " Scan it at 300 to 600 dpi."
        )


def check_pages(count: int) -> None:
    if count > MAX_PAGES:
        raise TooLargeError(f"The file has more than the limit of {MAX_PAGES} pages. Split it.")
