"""What PDFium does not show of a page: its images' masks, and objects that it could not load."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO, Any, BinaryIO, cast

import pikepdf
from pikepdf import Array, Dictionary, Object, Stream

from core.intake.damage import is_damaged_stream
from core.intake.pdf_contents import Size

# Only a page tree that loops is deeper than this.
MAX_TREE_DEPTH = 64
# A scan lies in one of a page's first few forms, and this keeps the recursion shallow.
MAX_FORMS = 200
# qpdf warns in these words when the place that the file gives for an object holds none.
_OBJECT_LOST = "not found in file after regenerating"
_IDENTITY = (1, 0, 0, 1, 0, 0)
# With one of these in its dictionary, an image may be shown otherwise than its stream decodes.
_ALTERING_KEYS = ("/Mask", "/SMask", "/Decode", "/DecodeParms", "/OC")


@dataclass
class PageObjects:
    """What a page's objects add to PDFium's account of it."""

    # The size of each masked image's mask, by the image's own size. A layered scan keeps its text
    # in the mask of a coarse image.
    mask_sizes: dict[Size, Size] = field(default_factory=dict)
    # The square points that missing images and damaged masks cover. It is infinite if the drawing
    # commands themselves are damaged.
    lost_area: float = 0
    # How many images are drawn with their values as they are: not masked, inverted or hidden.
    plain_images: int = 0


def inspect_page(file: IO[bytes], number: int) -> PageObjects:
    """Follow a page's drawing commands, and read no other page's objects."""
    found = PageObjects()
    file.seek(0)
    try:
        with pikepdf.open(cast(BinaryIO, file), inherit_page_attributes=False) as pdf:
            page, resources = _find_page(pdf, number - 1)
            pdf.get_warnings()
            contents = page.get("/Contents", Array())
            streams = list(contents.as_list()) if isinstance(contents, Array) else [contents]
            if any(_OBJECT_LOST in text for text in pdf.get_warnings()) or any(
                _is_damaged(stream) for stream in streams if stream is not None
            ):
                found.lost_area = math.inf
            elif streams:
                _inspect_drawing(page, resources, 1, found, set())
    except (pikepdf.PdfError, AttributeError, LookupError, TypeError, ValueError):
        pass  # PDFium forgives more, and can still render the page at its images' resolution.
    return found


def _find_page(pdf: pikepdf.Pdf, index: int) -> tuple[Object, Object]:
    """Return a page and the resources that it has or inherits. `pdf.pages` would load every page."""
    node: Object = pdf.Root.Pages
    resources: Object = Dictionary()
    for _ in range(MAX_TREE_DEPTH):
        resources = node.get("/Resources", resources)
        if "/Kids" not in node:
            return node, resources
        if int(node.Count) == len(node.Kids):
            node, index = node.Kids[index], 0
            continue
        for kid in node.Kids.as_list():
            count = int(kid.Count) if "/Kids" in kid else 1
            if index < count:
                node = kid
                break
            index -= count
    raise LookupError


def _inspect_drawing(
    holder: Object, resources: Object, scale: float, found: PageObjects, forms: set[object]
) -> None:
    """Note the masks and losses of what a page or a form draws. `forms` are those already seen."""
    objects, maps_levels = resources.get("/XObject", Dictionary()), _has_transfer(resources)
    for name, area in _placements(holder, scale):
        item = objects.get(name)
        if not isinstance(item, Stream):
            found.lost_area += area
        elif item.get("/Subtype") != "/Form":
            _inspect_mask(item, area, found)
            found.plain_images += not (maps_levels or any(key in item for key in _ALTERING_KEYS))
        elif item.objgen not in forms and len(forms) < MAX_FORMS:
            forms.add(item.objgen)
            if _is_damaged(item):
                found.lost_area += area * _form_area(item)
            else:
                own_scale = area * _area_scale(item.get("/Matrix", _IDENTITY))
                _inspect_drawing(item, item.get("/Resources", resources), own_scale, found, forms)


def _has_transfer(resources: Object) -> bool:
    """Say whether any graphics state has a transfer function, which may show a scan as its negative."""
    by_name = resources.get("/ExtGState")
    states = by_name.as_dict().values() if isinstance(by_name, Dictionary) else ()
    # A name, such as /Identity, leaves the levels as they are.
    return any(
        isinstance(state.get(key), Array | Dictionary | Stream)
        for state in states
        if isinstance(state, Dictionary)
        for key in ("/TR", "/TR2")
    )


def _placements(holder: Object, scale: float) -> Iterator[tuple[str, float]]:
    """Yield the name of each object that is drawn, and the factor by which its area is scaled."""
    saved: list[float] = []
    for command in pikepdf.parse_content_stream(holder, "q Q cm Do"):
        operator, operands = str(command.operator), list(command.operands)
        if operator == "q":
            saved.append(scale)
        elif operator == "Q" and saved:
            scale = saved.pop()
        elif operator == "cm" and len(operands) == len(_IDENTITY):
            scale *= _area_scale(operands)
        elif operator == "Do" and operands:
            yield str(operands[-1]), scale


def _area_scale(matrix: Any) -> float:  # noqa: ANN401
    a, b, c, d = (float(matrix[n]) for n in range(4))
    return abs(a * d - b * c)


def _form_area(form: Object) -> float:
    box = pikepdf.Rectangle(cast(Array, form.BBox))
    return abs(box.width * box.height) * _area_scale(form.get("/Matrix", _IDENTITY))


def _inspect_mask(image: Object, area: float, found: PageObjects) -> None:
    mask = image.get("/SMask", image.get("/Mask"))
    if isinstance(mask, Stream):
        size = int(mask.Width), int(mask.Height)
        found.mask_sizes[int(image.Width), int(image.Height)] = size
        if _is_damaged(mask, math.prod(size)):
            found.lost_area += area


def _is_damaged(stream: Object, pixel_count: int = 0) -> bool:
    if not isinstance(stream, Stream):
        return True
    filters = stream.get("/Filter", Array())
    names = filters.as_list() if isinstance(filters, Array) else [filters]
    data = stream.read_raw_bytes()
    return bool(data.strip()) and is_damaged_stream(
        [str(name).removeprefix("/") for name in names], data, pixel_count
    )
