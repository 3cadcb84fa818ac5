"""A searchable PDF: the scan, over invisible text.

The text is not shaped. It is written in logical order in a font with one empty glyph, each word
stretched to its box, as PDF readers cannot get Hindi words back from shaped glyphs.
"""

import math
from importlib import resources
from typing import IO, BinaryIO, cast

import pikepdf
from pikepdf import Dictionary, Name

from core.document import Document, Line, Page
from core.export import Source
from core.export.pictures import jpeg, upright

# The file does not say how large the paper was; type of this core height in points is about right.
BODY_CORE = 5.5
MAX_SIDE = 14_000
GLYPH_WIDTH = 0.5


def _font(pdf: pikepdf.Pdf) -> pikepdf.Object:
    # A range may vary only in its last byte, and a section may hold only 100 ranges.
    ranges = [f"<{n:02X}00> <{n:02X}FF> <{n:02X}00>" for n in range(256)]
    sections = [
        f"{len(part)} beginbfrange {' '.join(part)} endbfrange"
        for part in (ranges[:100], ranges[100:200], ranges[200:])
    ]
    to_unicode = (
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap "
        "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def "
        "/CMapName /Adobe-Identity-UCS def /CMapType 2 def "
        f"1 begincodespacerange <0000> <FFFF> endcodespacerange {' '.join(sections)} "
        "endcmap CMapName currentdict /CMap defineresource pop end end"
    )
    descriptor = Dictionary(
        Type=Name.FontDescriptor,
        FontName=Name.Glyphless,
        Flags=5,
        FontBBox=[0, -250, 500, 750],
        ItalicAngle=0,
        Ascent=750,
        Descent=-250,
        CapHeight=750,
        StemV=80,
        FontFile2=pdf.make_stream(
            resources.files("core.export").joinpath("glyphless.ttf").read_bytes()
        ),
    )
    glyphs = Dictionary(
        Type=Name.Font,
        Subtype=Name.CIDFontType2,
        BaseFont=Name.Glyphless,
        DW=int(1000 * GLYPH_WIDTH),
        CIDSystemInfo=Dictionary(Registry="Adobe", Ordering="Identity", Supplement=0),
        FontDescriptor=pdf.make_indirect(descriptor),
        CIDToGIDMap=pdf.make_stream(b"\0\1" * 65536),
    )
    return pdf.make_indirect(
        Dictionary(
            Type=Name.Font,
            Subtype=Name.Type0,
            BaseFont=Name.Glyphless,
            Encoding=Name("/Identity-H"),
            DescendantFonts=[pdf.make_indirect(glyphs)],
            ToUnicode=pdf.make_stream(to_unicode.encode()),
        )
    )


def _line(line: Line, page: Page, scale: float) -> str:
    size, commands = 1.6 * line.band.height * scale, []
    # One level baseline for a whole line, or readers break it into pieces.
    baseline = (page.height - line.band.points[len(line.band.points) // 2][1]) * scale - 0.25 * size
    for word in line.words:
        letters = len(word.text.encode("utf-16-be")) // 2
        stretch = 100 * max(word.box.width, 1) * scale / (letters * GLYPH_WIDTH * size)
        commands.append(
            f"1 0 0 1 {word.box.left * scale:.2f} {baseline:.2f} Tm {stretch:.2f} Tz "
            # With its space, as PDFium drops a lone empty glyph.
            f"<{word.text.encode('utf-16-be').hex()}0020> Tj"
        )
    return f"/Hidden {size:.2f} Tf " + " ".join(commands)


def _points_a_pixel(page: Page) -> float:
    cores = sorted(line.band.height for line in page.lines)
    scale = BODY_CORE / cores[len(cores) // 2] if cores else 72 / 300
    return min(
        max(scale, 72 / math.hypot(page.width, page.height)),
        MAX_SIDE / max(page.width, page.height),
    )


def write(document: Document, source: Source, out: IO[bytes]) -> None:
    with pikepdf.new() as pdf:
        font = _font(pdf)
        for page in document.pages:
            scan, scale = upright(source.picture_of(page), page.rotation), _points_a_pixel(page)
            width, height = max(3, page.width * scale), max(3, page.height * scale)
            picture = pdf.make_stream(
                jpeg(scan),
                Type=Name.XObject,
                Subtype=Name.Image,
                Width=scan.width,
                Height=scan.height,
                ColorSpace=Name.DeviceRGB,
                BitsPerComponent=8,
                Filter=Name.DCTDecode,
            )
            text = "\n".join(_line(line, page, scale) for line in page.lines)
            sheet = pdf.add_blank_page(page_size=(width, height))
            sheet.Resources = Dictionary(
                XObject=Dictionary(Scan=picture), Font=Dictionary(Hidden=font)
            )
            sheet.Contents = pdf.make_stream(
                f"q {width:.2f} 0 0 {height:.2f} 0 0 cm /Scan Do Q\nBT 3 Tr\n{text}\nET".encode()
            )
        pdf.Root.Lang = "hi"
        pdf.docinfo[Name.Producer] = "Akhbar"
        if document.title:
            pdf.docinfo[Name.Title] = document.title
        pdf.save(cast(BinaryIO, out))
