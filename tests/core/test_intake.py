import io
import struct
import zipfile
import zlib
from pathlib import Path

import numpy as np
import pikepdf
import pytest
from PIL import Image

from core.errors import TooLargeError, UnreadableFileError
from core.intake import limits, open_pages
from tests.support import pages
from tests.support.pages import HEADLINES, TEXTS, clipping, saved

HEIC = Path(__file__).with_name("clipping.heic")


def story(data, number=1):
    return [
        (article.headline, article.text) for article in pages.read(data, number=number).articles
    ]


def deep_grey():
    return saved(
        Image.fromarray((5000 + np.asarray(clipping(), np.uint16) * 200).astype(np.uint16))
    )


def ink_in_alpha():
    image = Image.new("RGBA", clipping().size)
    image.putalpha(clipping().point(lambda level: 255 - level))
    return saved(image)


def transparent_palette():
    image = clipping().point(lambda level: int(level < 140)).convert("P")
    image.putpalette([0, 0, 0, 0, 0, 0])
    return saved(image, transparency=0)


def group4(photometric):
    image = clipping().point(lambda level: 255 * (level > 140)).convert("1")
    return saved(image, "TIFF", compression="group4", tiffinfo={262: photometric})


def fax():
    image = clipping()
    return saved(image.resize((image.width * 2, image.height)), "TIFF", dpi=(204, 102))


def odd_scan_header():
    """As some phones write their screenshots."""
    data = bytearray(saved(clipping(), "JPEG", quality=90))
    start = data.index(b"\xff\xda")
    data[start + int.from_bytes(data[start + 2 : start + 4])] = 0
    return bytes(data)


def pdf(change=lambda pdf: None, dpi=150, image=None, **options):
    with pikepdf.open(
        io.BytesIO(saved(image or clipping(), "PDF", resolution=dpi, quality=95))
    ) as document:
        change(document)
        document.save(buffer := io.BytesIO(), **options)
    return buffer.getvalue()


def add_legacy_text_layer(document):
    page = document.pages[0]
    font = pikepdf.Dictionary(
        Type=pikepdf.Name.Font, Subtype=pikepdf.Name.Type1, BaseFont=pikepdf.Name.Helvetica
    )
    page.Resources.Font = pikepdf.Dictionary(F=font)
    page.contents_add(b"BT 3 Tr /F 20 Tf 30 60 Td (Hkkjr) Tj ET")


FILES = {
    kind: (lambda kind=kind: saved(clipping(), kind))
    for kind in ("JPEG", "PNG", "TIFF", "BMP", "GIF", "WEBP", "JPEG2000")
} | {
    "HEIC": HEIC.read_bytes,
    "16-bit grey": deep_grey,
    "ink only in alpha": ink_in_alpha,
    "palette with transparency": transparent_palette,
    "CMYK": lambda: saved(clipping().convert("CMYK"), "JPEG"),
    "group 4, white is zero": lambda: group4(0),
    "group 4, black is zero": lambda: group4(1),
    "fax": fax,
    "invalid SOS parameters": odd_scan_header,
    "PDF of one image": pdf,
    "PDF with a huge page": lambda: pdf(dpi=6),
    "PDF with a wrong text layer": lambda: pdf(add_legacy_text_layer),
    "PDF with /Rotate": lambda: pdf(
        lambda d: d.pages[0].rotate(90, relative=False), image=clipping().rotate(90, expand=True)
    ),
    "PDF with only an owner password": lambda: pdf(
        encryption=pikepdf.Encryption(owner="secret", user="")
    ),
}


@pytest.mark.parametrize("kind", FILES)
def test_every_kind_of_file_gives_the_same_text_quietly(kind, capfd):
    open_pages(io.BytesIO(data := FILES[kind]())).verify()
    assert story(data) == [(HEADLINES[1], TEXTS[1])]
    assert capfd.readouterr().err == ""


def test_a_scan_in_a_pdf_is_rendered_at_its_own_resolution():
    assert open_pages(io.BytesIO(pdf())).render(1).size == clipping().size


T = Image.Transpose


@pytest.mark.parametrize("kind", ["JPEG", "TIFF"])
@pytest.mark.parametrize(
    ("tag", "stored"),
    [
        *enumerate(
            [
                None,
                None,
                T.FLIP_LEFT_RIGHT,
                T.ROTATE_180,
                T.FLIP_TOP_BOTTOM,
                T.TRANSPOSE,
                T.ROTATE_90,
                T.TRANSVERSE,
                T.ROTATE_270,
            ]
        )
    ],
)
def test_exif_orientation_sets_text_and_preview_upright(tag, stored, kind):
    (exif := Image.Exif())[0x0112] = tag
    image = clipping() if stored is None else clipping().transpose(stored)
    source = open_pages(io.BytesIO(saved(image, kind, exif=exif)))
    for mode in ("L", "RGB"):
        assert (
            np.abs(
                np.asarray(source.render(1, mode).convert("L"), int) - np.asarray(clipping())
            ).mean()
            < 4
        )


def test_every_frame_of_a_tiff_is_a_page_even_a_blank_one():
    data = pages.book(clipping(), Image.new("L", (600, 800), 255), clipping())
    assert open_pages(io.BytesIO(data)).count == 3
    assert [len(story(data, number)) for number in (1, 2, 3)] == [1, 0, 1]


def test_a_phone_photos_second_image_is_no_page():
    image = clipping().convert("RGB")
    assert (
        open_pages(
            io.BytesIO(saved(image, "MPO", save_all=True, append_images=[image.reduce(4)]))
        ).count
        == 1
    )


def docx():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", "<w/>")
    return buffer.getvalue()


def half(data):
    return data[: len(data) // 2]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (bytes, "empty"),
        (docx, "office document"),
        (lambda: b"plain words", "not an image or a PDF"),
        (lambda: pdf(encryption=pikepdf.Encryption(user="secret")), "password-protected"),
        (lambda: half(pdf()), "truncated"),
        *[
            (lambda kind=kind: half(FILES[kind]()), "truncated")
            for kind in ("JPEG", "PNG", "TIFF", "BMP", "GIF", "WEBP", "JPEG2000", "HEIC")
        ],
    ],
)
def test_an_unreadable_file_is_refused_with_its_cause(make, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        open_pages(io.BytesIO(make())).verify()


def test_too_many_pixels_are_refused_from_the_header_alone():
    data = bytearray(saved(Image.new("L", (8, 8))))
    data[16:24] = struct.pack(">II", 20_000, 20_000)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    with pytest.raises(TooLargeError, match="20000 × 20000 pixels"):
        open_pages(io.BytesIO(data))


def test_too_many_pages_are_refused():
    with pytest.raises(TooLargeError, match="2000 pages"):
        open_pages(
            io.BytesIO(
                pdf(lambda document: [document.add_blank_page() for _ in range(limits.MAX_PAGES)])
            )
        )


def test_too_many_bytes_are_refused(tmp_path):
    with (tmp_path / "sparse").open("w+b") as file, pytest.raises(TooLargeError, match="2 GiB"):
        file.truncate(limits.MAX_BYTES + 1)
        open_pages(file)


def test_a_broadsheet_at_600_dpi_is_read():
    page, part = Image.new("1", (9400, 15_000), 1), clipping()
    page.paste(
        part.resize((part.width * 3, part.height * 3)).point(lambda level: 255 * (level > 140)),
        (600, 900),
    )
    assert story(saved(page, "TIFF", compression="group4")) == [(HEADLINES[1], TEXTS[1])]
