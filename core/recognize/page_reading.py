"""What recognition gives for a page: everything that assembly needs, and no scan."""

import bz2
from dataclasses import dataclass

import msgspec
import numpy as np

from core.document import Box, Page
from core.preprocess import box_on_page
from core.recognize.reader import ReadLine
from core.segment.layout import Layout


@dataclass(frozen=True)
class PageReading:
    """The machine's reading of one page, before its lines are put into blocks and articles.

    The database holds it under the fields' names, so renaming one needs a migration.
    """

    # The page's number, size, rotation, skew, notice, model and language. It has no blocks yet.
    page: Page
    lines: tuple[ReadLine, ...]
    layout: Layout
    # The 2 x 3 matrix that takes working pixels to the pixels of the upright page.
    to_page: np.ndarray
    # Parts of the page whose text runs another way. Each has working pixels of its own, in which
    # its text is upright, and is assembled apart.
    turned: tuple["PageReading", ...] = ()

    def on_page(self, box: np.ndarray) -> Box:
        """Return a box in working pixels as a box on the upright page."""
        return box_on_page(box, self.to_page, self.page.width, self.page.height)

    def to_bytes(self) -> bytes:
        """Return the reading as compressed MessagePack, as training keeps it between runs."""
        return bz2.compress(msgspec.msgpack.encode(self, enc_hook=_encode))

    @classmethod
    def from_bytes(cls, data: bytes) -> "PageReading":
        """Return the reading that `to_bytes` packed."""
        return msgspec.msgpack.decode(bz2.decompress(data), type=cls, dec_hook=_decode)


def _encode(value: np.ndarray | np.generic) -> object:
    if isinstance(value, np.generic):
        return value.item()
    return value.dtype.str, value.shape, value.tobytes()


def _decode(_: type, packed: tuple[str, list[int], bytes]) -> np.ndarray:
    dtype, shape, data = packed
    return np.frombuffer(data, dtype).reshape(shape)
