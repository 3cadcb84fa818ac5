"""A small document with every kind of content, and the means to export and validate it."""

import io
from dataclasses import replace

from lxml import etree
from PIL import Image

from core.document import (
    Article,
    Band,
    Block,
    Box,
    Document,
    Item,
    ItemKind,
    Line,
    Page,
    Role,
    Word,
)
from core.export import FORMATS, Source
from tests.support import needs

BLANK = Source("scan.png", lambda number: Image.new("RGB", (600, 800), "white"), "पुराने अंक")


def line(name, text, top, left=20, **options):
    words = [
        Word(f"{name}w{n}", word, Box(left + 70 * n, top, left + 70 * n + 60, top + 20), 0.9)
        for n, word in enumerate(text.split())
    ]
    box = Box.around(word.box for word in words)
    band = Band(((box.left, top + 10), (box.right, top + 10)), 10)
    return Line(name, box, tuple(words), band, **options)


def block(name, role, *lines, **options):
    return Block(name, role, Box.around(line.box for line in lines), lines, **options)


def marathi_page():
    """A story with a word broken across two blocks and a caption, a table, and an advert."""
    cells = [("c1", "धान्य", 300, 20), ("c2", "भाव", 300, 200), ("c3", "गहू", 330, 20)]
    table = block(
        "b5",
        Role.TABLE,
        *(line(*cell) for cell in cells),
        cells=((("c1",), ("c2",)), (("c3",), ())),
    )
    blocks = (
        block("b1", Role.HEADLINE, line("l1", "नवे *वाचनालय*", 20)),
        block("b2", Role.BODY, line("l2", "गावात वाचना-", 60, hyphenated=True)),
        block("b3", Role.BODY, line("l3", "लय सुरू झाले.", 60, 300)),
        block("b4", Role.CAPTION, line("l4", "नवी इमारत", 100)),
        table,
        block("b6", Role.ADVERT, line("l6", "<b>मोठी सूट", 500)),
    )
    page = Page(1, 600, 800, blocks, label="५", edition="पुणे", language="mr")
    page = replace(page, title="पहाट", date="1998-11")
    text = "गावात वाचनालय सुरू झाले."
    story = Article("a1", 1, ("b1", "b2", "b3", "b4"), "नवे *वाचनालय*", text, ("नवी इमारत",))
    story = replace(story, summary=(text,), place="पुणे", agency="पीटीआय", language="mr")
    items = (
        Item("i1", 1, ItemKind.TABLE, ("b5",), table.text),
        Item("i2", 1, ItemKind.ADVERT, ("b6",), "<b>मोठी सूट"),
    )
    return Document([page], (story,), "पहाट", "1998-11", items)


def export_files(document, name, source=BLANK):
    files = []
    for _, write in FORMATS[name].files(document, source, "stem"):
        write(buffer := io.BytesIO())
        files.append(buffer.getvalue())
    return files


def export(document, name, source=BLANK):
    [data] = export_files(document, name, source)
    return data


class _LocalXlink(etree.Resolver):
    def resolve(self, url, _, context):
        if "xlink" in url:
            return self.resolve_filename(str(needs.shared("schemas/xlink.xsd")), context)
        return None


def assert_valid(data, schema):
    (parser := etree.XMLParser()).resolvers.add(_LocalXlink())
    validator = etree.XMLSchema(etree.parse(needs.shared(f"schemas/{schema}"), parser))
    assert validator.validate(etree.fromstring(data)), validator.error_log
