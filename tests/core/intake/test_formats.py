import io
import struct
import sys
import zipfile
import zlib
from pathlib import Path

import numpy as np
import pikepdf
import pytest
import tifffile
from PIL import Image, ImageChops

from core.errors import TooLargeError, UnreadableFileError
from core.intake import limits, open_pages
from tests.support import pages
from tests.support.pages import HEADLINES, TEXTS, clipping, saved

RED = Image.new("RGB", (80, 40), "red")
HEIC = Path(__file__).with_name("clipping.heic")


def story(data, number=1):
    return [
        (article.headline, article.text) for article in pages.read(data, number=number).articles
    ]


def deep_grey():
    return saved(
        Image.fromarray((5000 + np.asarray(clipping(), np.uint16) * 200).astype(np.uint16))
    )


def bilevel():
    return clipping().point(lambda level: 255 * (level > 140)).convert("1")


def jpeg_xl(image=None, **options):
    pytest.importorskip("pillow_jxl")
    return saved(image or clipping(), "JXL", effort=1, **options)


def ink_in_alpha(colour="black"):
    image = Image.new("RGBA", clipping().size, colour)
    image.putalpha(clipping().point(lambda level: 255 - level))
    return saved(image)


def transparent_palette():
    image = clipping().point(lambda level: int(level < 140)).convert("P")
    image.putpalette([0, 0, 0, 0, 0, 0])
    return saved(image, transparency=0)


def group4(photometric):
    return saved(bilevel(), "TIFF", compression="group4", tiffinfo={262: photometric})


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


def layered_pdf(key="/Mask"):
    """Black at 50 dpi, seen through a mask that holds the text at 300."""

    def add_mask(document):
        [image] = document.pages[0].Resources.XObject.values()
        kind = {"ImageMask": True} if key == "/Mask" else {"ColorSpace": pikepdf.Name.DeviceGray}
        image[key] = document.make_stream(
            bilevel().tobytes(),
            Subtype=pikepdf.Name.Image,
            Width=bilevel().width,
            Height=bilevel().height,
            BitsPerComponent=1,
            Decode=[0, 1] if key == "/Mask" else [1, 0],
            **kind,
        )

    return pdf(add_mask, dpi=50, image=Image.new("L", clipping().reduce(5).size))


def trimmed_pdf(share=0.5):
    """The clipping twice, with only the upper one inside the TrimBox."""
    width, height = clipping().size
    image = Image.fromarray(np.vstack([clipping(), clipping()]))

    def trim(document):
        document.pages[0].TrimBox = [0, 2 * height * (1 - share), width, 2 * height]

    return pdf(trim, dpi=72, image=image)


def wrap_in_form(document):
    form = document.pages[0].as_form_xobject()
    page = document.add_blank_page(page_size=[float(side) / 2 for side in form.BBox[2:]])
    page.add_overlay(form)
    del document.pages[0]


FILES = {
    kind: (lambda kind=kind: saved(clipping(), kind))
    for kind in ("JPEG", "PNG", "TIFF", "BMP", "GIF", "WEBP", "JPEG2000", "AVIF")
} | {
    "PGM": lambda: saved(clipping(), "PPM"),
    "PPM": lambda: saved(clipping().convert("RGB"), "PPM"),
    "PBM": lambda: saved(bilevel(), "PPM"),
    "JPEG XL": jpeg_xl,
    "white ink in alpha": lambda: ink_in_alpha("white"),
    "layered PDF": layered_pdf,
    "PDF with a printer's note outside the TrimBox": trimmed_pdf,
    "HEIC": HEIC.read_bytes,
    "HEIC under the general brand": lambda: HEIC.read_bytes().replace(b"ftypheic", b"ftypmif1"),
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


def test_a_heic_is_not_taken_for_a_damaged_avif_once_pillow_has_loaded_its_plugins(monkeypatch):
    Image.init()
    monkeypatch.delitem(Image.OPEN, "HEIF", raising=False)
    file = io.BytesIO(FILES["HEIC under the general brand"]())
    assert open_pages(file).media_type == "image/heif"


@pytest.mark.parametrize(
    "make", [pdf, lambda: pdf(wrap_in_form), layered_pdf, lambda: layered_pdf("/SMask")]
)
def test_a_scan_in_a_pdf_is_rendered_at_its_own_resolution(make):
    assert open_pages(io.BytesIO(make())).render(1).size == pytest.approx(clipping().size, abs=1)


def test_a_trim_box_too_small_to_be_the_page_hides_nothing():
    page = np.asarray(open_pages(io.BytesIO(trimmed_pdf(share=0.2))).render(1))
    assert page[-clipping().height :].min() < 50


@pytest.mark.parametrize("byte_order", "<>")
@pytest.mark.parametrize("compression", [None, "zlib"])
def test_a_tiff_of_deep_grey_with_alpha_keeps_its_levels(byte_order, compression):
    grey = np.asarray(clipping(), np.uint16) * 256
    tifffile.imwrite(
        buffer := io.BytesIO(),
        np.dstack([grey, np.full_like(grey, 0xFF00)]),
        photometric="minisblack",
        extrasamples=["unassalpha"],
        byteorder=byte_order,
        compression=compression,
    )
    assert np.array_equal(open_pages(buffer).pixels(1).array, clipping())


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "PDF"])
def test_a_page_comes_in_colour_only_if_its_file_has_colour(kind):
    grey, red = (open_pages(io.BytesIO(saved(i, kind))) for i in (clipping(), RED))
    assert grey.pixels(1).array.ndim == 2
    assert red.pixels(1).array[5, 5] == pytest.approx((255, 0, 0), abs=3)
    assert (red.render(1, "RGB", 20).size, grey.render(1, "RGB").mode) == ((20, 10), "RGB")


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
    assert source.stored_size(1) == clipping().size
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


@pytest.mark.parametrize("kind", ["GIF", "PNG", "WEBP", "AVIF"])
def test_every_frame_of_an_animation_is_a_page(kind):
    first, *others = (Image.new("L", (64, 64), level) for level in (250, 130, 10))
    source = open_pages(io.BytesIO(saved(first, kind, save_all=True, append_images=others)))
    levels = [source.render(number + 1).getpixel((9, 9)) for number in range(source.count)]
    assert levels == pytest.approx([250, 130, 10], abs=4)


@pytest.mark.parametrize(("tile", "widths"), [((16, 16), [401, 300]), (None, [401, 200, 100, 300])])
def test_a_pyramid_is_one_page_but_a_small_page_after_a_large_one_is_another(tile, widths):
    with tifffile.TiffWriter(buffer := io.BytesIO()) as writer:
        for side in (401, 200, 100, 300):
            writer.write(np.zeros((side, side), np.uint8), tile=tile, metadata=None)
    source = open_pages(buffer)
    assert [source.render(number + 1).width for number in range(source.count)] == widths


def pyramid_in_strips(*pictures):
    return pages.book(*(picture.reduce(2**level) for level, picture in enumerate(pictures)))


def test_a_pyramid_in_strips_is_one_page_but_other_pages_of_those_sizes_are_kept():
    page = Image.open(pages.SAMPLE).convert("L")
    for last, count in ((page, 1), (ImageChops.offset(page, 90, 0), 3)):
        assert open_pages(io.BytesIO(pyramid_in_strips(page, page, last))).count == count


@pytest.mark.parametrize(
    ("mode", "kind", "dpi", "height"),
    [
        ("RGB", "JPEG", (300, 72), 100),
        ("RGB", "TIFF", (300, 96), 100),
        ("RGB", "JPEG", (600, 300), 200),
        ("L", "PNG", (200, 50), 400),
        ("1", "TIFF", (192, 96), 200),
    ],
)
def test_unequal_resolutions_are_honoured_unless_one_is_a_programs_default(mode, kind, dpi, height):
    data = saved(Image.new(mode, (100, 100)), kind, dpi=dpi)
    assert open_pages(io.BytesIO(data)).render(1).size == (100, height)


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
        (lambda: b"Pythons are snakes", "not an image or a PDF"),
        (lambda: b"AT&TFORM\0\0\0\4DJVU", "DjVu .* ddjvu"),
        (lambda: pdf(encryption=pikepdf.Encryption(user="secret")), "password-protected"),
        (lambda: half(pdf()), "truncated"),
        *[
            (lambda kind=kind: half(FILES[kind]()), "truncated")
            for kind in (
                "JPEG",
                "PNG",
                "TIFF",
                "BMP",
                "GIF",
                "WEBP",
                "JPEG2000",
                "HEIC",
                "AVIF",
                "PGM",
                "JPEG XL",
            )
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


@pytest.mark.parametrize("use_container", [False, True])
@pytest.mark.parametrize("size", [(64, 32), (1000, 364), (900, 600)])
def test_a_jpeg_xl_is_measured_before_it_is_decoded(size, use_container, monkeypatch):
    data = jpeg_xl(Image.new("L", size), use_container=use_container)
    monkeypatch.setattr(limits, "MAX_PIXELS", 1000)
    with pytest.raises(TooLargeError, match="{} × {} pixels".format(*size)):
        open_pages(io.BytesIO(data[:-8]))


def test_jpeg_xl_is_refused_by_name_without_its_plug_in(monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_jxl", None)
    with pytest.raises(UnreadableFileError, match="JPEG XL needs"):
        open_pages(io.BytesIO(b"\xff\x0a" + bytes(30)))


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
