"""Pages from image files."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import numpy as np
import pi_heif
from PIL import Image, ImageFile, ImageOps, TiffImagePlugin

from core.errors import UnreadableFileError
from core.intake import limits

pi_heif.register_heif_opener()
# Pillow's own guard stops below a 600 dpi broadsheet; limits.check_pixels takes its place.
Image.MAX_IMAGE_PIXELS = None
warnings.filterwarnings("ignore", module=r"PIL\.")

FORMATS = ("JPEG", "PNG", "TIFF", "BMP", "GIF", "WEBP", "JPEG2000", "HEIF")
_SUBFILE_TYPE, _IS_THUMBNAIL = 254, 1
# Larger images of the rarer formats are too slow to try at upload; their page fails instead.
_TRIAL_PIXELS = 30_000_000


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        yield
    except (OSError, SyntaxError, ValueError, EOFError, TypeError, RuntimeError) as error:
        raise UnreadableFileError(
            "The image is truncated or damaged. Copy or scan it again."
        ) from error


class ImagePages:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        with _decoding():
            image = self._open()
            self.media_type = (
                "image/jpeg" if image.format == "MPO" else str(image.get_format_mimetype())
            )
            self._frames = self._page_frames(image)
        self.count = len(self._frames)

    def _open(self) -> ImageFile.ImageFile:
        self._file.seek(0)
        return Image.open(self._file, formats=FORMATS)

    @staticmethod
    def recognises(head: bytes) -> bool:
        Image.init()
        return any(accept and accept(head) for _, accept in map(Image.OPEN.__getitem__, FORMATS))

    @staticmethod
    def _page_frames(image: Image.Image) -> list[int]:
        # The further frames of other formats are previews, depth maps or animation.
        if not isinstance(image, TiffImagePlugin.TiffImageFile):
            limits.check_pixels(*image.size)
            return [0]
        frames: list[int] = []
        for frame in range(2 * limits.MAX_PAGES + 2):
            try:
                image.seek(frame)
            except EOFError:
                break
            limits.check_pixels(*image.size)
            if not image.tag_v2.get(_SUBFILE_TYPE, 0) & _IS_THUMBNAIL:
                frames.append(frame)
            limits.check_pages(len(frames))
        return frames or [0]

    def verify(self) -> None:
        """Find truncation without the cost of decoding every pixel."""
        with _decoding():
            size = self._file.seek(0, io.SEEK_END)
            image = self._open()
            if image.format == "PNG":
                image.verify()
            elif isinstance(image, TiffImagePlugin.TiffImageFile):
                for frame in self._frames:
                    image.seek(frame)
                    tags = image.tag_v2
                    starts, lengths = tags.get(273) or tags[324], tags.get(279) or tags.get(325, ())
                    if any(a + b > size for a, b in zip(starts, lengths, strict=False)):
                        raise EOFError
            else:
                image.draft("L", (1, 1))
                if image.width * image.height < _TRIAL_PIXELS:
                    image.load()

    def render(self, number: int, mode: str = "L") -> Image.Image:
        with _decoding():
            image = self._open()
            if frame := self._frames[number - 1]:
                image.seek(frame)
            image.draft(mode, None)
            across, down = (float(dpi) for dpi in image.info.get("dpi", (0, 0)))
            if image.getexif().get(0x0112) in (5, 6, 7, 8):
                across, down = down, across
            image.load()
            ImageOps.exif_transpose(image, in_place=True)
            page = _on_paper(image, mode)
        # A fax has half as many rows to the inch as columns.
        if across > 0 and down > 0 and 1.2 < max(across / down, down / across) < 4.5:
            stretch = max(1, down / across), max(1, across / down)
            size = round(page.width * stretch[0]), round(page.height * stretch[1])
            limits.check_pixels(*size)
            page = page.resize(size, Image.Resampling.BILINEAR)
        return page


def _on_paper(image: Image.Image, mode: str) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        # Pillow clips deep grey levels at 255, and scanners use anything from 10 to 16 bits.
        levels = np.asarray(image)
        image = Image.fromarray(
            (levels * np.float32(255 / max(levels.max(), 1e-6))).astype(np.uint8)
        )
    elif image.mode == "LAB":
        image = image.getchannel("L")
    elif image.has_transparency_data:
        ink = image.convert("RGBA")
        image = Image.new(mode, ink.size, "white")
        image.paste(ink.convert(mode), mask=ink.getchannel("A"))
    return image if image.mode == mode else image.convert(mode)
