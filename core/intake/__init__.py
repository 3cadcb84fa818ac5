"""Files in, page images out. A file's type comes from its content, never its name."""

import io
from typing import IO, TYPE_CHECKING, Protocol

from core.errors import UnreadableFileError
from core.intake import limits

if TYPE_CHECKING:
    from PIL.Image import Image

ACCEPTED = "JPEG, PNG, TIFF, BMP, GIF, WebP, JPEG 2000, HEIC or PDF"


class Pages(Protocol):
    count: int
    media_type: str

    def verify(self) -> None:
        """Raise UnreadableFileError for damage that shows without rendering."""

    def render(self, number: int, mode: str = "L") -> "Image":
        """Page `number`, counted from 1, in Pillow's mode "L" or "RGB"."""


def open_pages(file: IO[bytes]) -> Pages:
    from core.intake.images import ImagePages

    size = file.seek(0, io.SEEK_END)
    if not size:
        raise UnreadableFileError("The file is empty.")
    limits.check_bytes(size)
    file.seek(0)
    head = file.read(1024)
    if ImagePages.recognises(head):
        return ImagePages(file)
    if head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UnreadableFileError(
            f"This is an office document or a zip archive, not a scan. Use {ACCEPTED}."
        )
    if b"%PDF-" in head:
        from core.intake.pdfs import PdfPages

        return PdfPages(file)
    raise UnreadableFileError(f"This is not an image or a PDF. Use {ACCEPTED}.")
