"""JPEG XL, through a Pillow plug-in that is optional because it is under the GPL."""

import io
from importlib import import_module
from typing import IO

from core.errors import UnreadableFileError
from core.intake import limits
from core.problems import Problem

SIGNATURES = (b"\xff\x0a", b"\0\0\0\x0cJXL \r\n\x87\n")
# The width's ratio to the height, for each code in the size header. Code 0 gives the width itself.
_RATIOS = (None, (1, 1), (12, 10), (4, 3), (3, 2), (16, 9), (5, 4), (2, 1))
# A real file has only a few metadata boxes before its image.
_MAX_BOXES = 1000


def prepare(file: IO[bytes]) -> None:
    """Load the plug-in, and check the size first, as it decodes every pixel on opening a file."""
    try:
        import_module("pillow_jxl")
    except ImportError as error:
        raise UnreadableFileError(Problem.JPEG_XL_PLUGIN_MISSING) from error
    limits.check_pixels(*_size(_codestream_head(file)))


def _codestream_head(file: IO[bytes]) -> bytes:
    """Return the first bytes of the codestream, which is the whole file or lies in a box."""
    file.seek(0)
    if (head := file.read(16)).startswith(SIGNATURES[0]):
        return head
    start = 0
    for _ in range(_MAX_BOXES):
        file.seek(start)
        length, kind = int.from_bytes(file.read(4)), file.read(4)
        if length == 1:
            length = int.from_bytes(file.read(8))
        if kind in (b"jxlc", b"jxlp"):
            # A partial codestream starts with its number.
            file.seek(4 if kind == b"jxlp" else 0, io.SEEK_CUR)
            return file.read(16)
        if not 8 <= length <= limits.MAX_BYTES:
            break
        start += length
    raise UnreadableFileError(Problem.IMAGE_DAMAGED)


def _size(head: bytes) -> tuple[int, int]:
    """Return the width and height from the SizeHeader that follows the signature."""
    bits = int.from_bytes(head[2:], "little")

    def take(count: int) -> int:
        nonlocal bits
        bits, value = divmod(bits, 1 << count)
        return value

    is_in_eights = take(1)

    def take_side() -> int:
        return 8 * (1 + take(5)) if is_in_eights else 1 + take((9, 13, 18, 30)[take(2)])

    height = take_side()
    ratio = _RATIOS[take(3)]
    return (height * ratio[0] // ratio[1] if ratio else take_side()), height
