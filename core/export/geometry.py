"""Convert positions on the upright page to positions in the image that an export refers to."""

from dataclasses import dataclass

from core.document import Box, Line, Page
from core.export import Source


@dataclass(frozen=True)
class ImageFrame:
    """An image of `width` by `height` pixels, which shows the page if turned `rotation` clockwise."""

    page: Page
    width: int
    height: int
    rotation: int = 0

    @classmethod
    def upright(cls, page: Page) -> "ImageFrame":
        """Return the frame of an image that shows the page upright and at its own size."""
        return cls(page, page.width, page.height)

    @classmethod
    def in_file(cls, page: Page, source: Source) -> "ImageFrame":
        """Return the frame of the page's image as its file holds it."""
        size = (page.height, page.width) if page.rotation % 180 else (page.width, page.height)
        if page.blocks and source.stored_size:
            size = source.stored_size(page.number) or size
        return cls(page, *size, page.rotation)

    def point(self, x: float, y: float) -> tuple[int, int]:
        """Return where a point of the upright page is in the image."""
        across = min(max(x / self.page.width, 0), 1)
        down = min(max(y / self.page.height, 0), 1)
        for _ in range(self.rotation // 90):
            across, down = down, 1 - across
        return round(across * self.width), round(down * self.height)

    def box(self, box: Box) -> Box:
        """Return where a box of the upright page is in the image."""
        xs, ys = zip(self.point(*box[:2]), self.point(*box[2:]), strict=True)
        return Box(min(xs), min(ys), max(xs), max(ys))


def writing_direction(line: Line) -> tuple[int, int]:
    """Return the axis along which a line is read on the upright page: (1, 0) unless it is turned."""
    (first_x, first_y), (last_x, last_y) = line.band.points[0], line.band.points[-1]
    across, down = last_x - first_x, last_y - first_y
    if abs(down) > abs(across):
        return 0, 1 if down > 0 else -1
    return 1 if across >= 0 else -1, 0
