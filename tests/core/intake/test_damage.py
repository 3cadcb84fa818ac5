import base64
import io
import random
import tracemalloc
import zlib

import pikepdf
import pytest
from PIL import ExifTags, Image

from core.errors import UnreadableFileError
from core.intake import open_pages
from tests.support.pages import clipping, saved

END = b"\xff\xd9"
JPEG_OPTIONS = [{}, {"optimize": True}, {"progressive": True}, {"restart_marker_rows": 1}]


def zero(data, start, end):
    start, end = int(len(data) * start), int(len(data) * end)
    return data[:start] + bytes(end - start) + data[end:]


DAMAGE = {
    "second half zeroed": lambda data: zero(data, 0.5, 1),
    "second half zeroed but for the end": lambda data: zero(data, 0.5, 1)[:-2] + data[-2:],
    "a sector zeroed": lambda data: zero(data, 0.4, 0.45),
    "cut short and closed": lambda data: data[: len(data) // 2] + data[-2:],
    "overwritten": lambda data: data[:4000] + random.Random(1).randbytes(3000) + data[7000:],
}


def pdf_with(stream, filter_name, drawing=b"", page_size=(500, 200)):
    with pikepdf.new() as pdf:
        image = pdf.make_stream(
            stream,
            Subtype=pikepdf.Name.Image,
            Width=clipping().width,
            Height=clipping().height,
            BitsPerComponent=8,
            ColorSpace=pikepdf.Name.DeviceGray,
            Filter=pikepdf.Name(f"/{filter_name}"),
        )
        page = pdf.add_blank_page(page_size=page_size)
        page.Resources = pikepdf.Dictionary(XObject=pikepdf.Dictionary(Scan=image))
        page.Contents = pdf.make_stream(drawing + b" 500 0 0 200 0 0 cm /Scan Do")
        pdf.save(buffer := io.BytesIO(), compress_streams=False)
    return buffer.getvalue()


def render(data):
    return open_pages(io.BytesIO(data)).render(1, longest_side=500)


@pytest.mark.parametrize("options", JPEG_OPTIONS)
@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_jpeg_fails_alone_and_in_a_pdf(kind, options):
    data = DAMAGE[kind](saved(clipping(), "JPEG", **options))
    for file in (data, pdf_with(data, "DCTDecode")):
        with pytest.raises(UnreadableFileError, match="damaged"):
            render(file)


@pytest.mark.parametrize("options", JPEG_OPTIONS)
@pytest.mark.parametrize(
    "quirk",
    [
        lambda data: data,
        lambda data: data[:-2] + bytes(3000) + END,
        lambda data: data + bytes(3000) + b"\xff\xd8 a camera's trailer",
        lambda data: data.replace(b"\xff\xdb", b"\0\0\xff\xdb", 1),
    ],
)
def test_a_whole_jpeg_with_a_cameras_quirks_is_read(quirk, options):
    assert render(quirk(saved(clipping(), "JPEG", **options))).width == 500


@pytest.mark.parametrize("options", JPEG_OPTIONS)
def test_a_jpeg_that_lacks_its_end_marker_is_read_only_if_it_lacks_nothing_else(options):
    data = saved(clipping(), "JPEG", **options)
    for missing in (1, 2):
        open_pages(io.BytesIO(data[:-missing])).verify()
        assert render(data[:-missing]).tobytes() == render(data).tobytes()
    for broken in (data[:-40], data[: len(data) // 2], data[:-600] + bytes(600)):
        with pytest.raises(UnreadableFileError, match="damaged"):
            render(broken)


def test_white_paper_that_is_coded_as_zeros_is_no_damage():
    page = Image.new("L", (2000, 3000), 255)
    page.paste(clipping())
    data = saved(page, "JPEG", optimize=True)
    assert bytes(1000) in data
    assert render(data).height == 500


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_deflated_image_fails_its_page(kind):
    data = zlib.compress(clipping().tobytes())
    assert render(pdf_with(data, "FlateDecode")).getextrema()[0] < 100
    with pytest.raises(UnreadableFileError, match="image is damaged"):
        render(pdf_with(DAMAGE[kind](data), "FlateDecode"))


@pytest.mark.parametrize(
    "name", ["DCTDecode", "JPXDecode", "JBIG2Decode", "FlateDecode", "Unknown"]
)
def test_a_page_whose_image_cannot_be_decoded_is_not_called_blank(name):
    with pytest.raises(UnreadableFileError, match="image is damaged"):
        render(pdf_with(b"not an image at all" * 20, name))


def test_a_typeset_page_is_read_in_spite_of_a_small_broken_picture():
    data = pdf_with(b"broken", "DCTDecode", b"0 900 1500 200 re f", (1500, 1500))
    assert render(data).getextrema()[0] == 0


@pytest.mark.parametrize(
    ("mode", "kind", "compression"),
    [("1", "TIFF", "group4"), ("1", "TIFF", "group3"), ("L", "TIFF", "jpeg"), ("1", "PDF", None)],
)
def test_a_zeroed_stretch_in_a_fax_or_a_tiff_of_jpegs_fails_its_page(mode, kind, compression):
    data = saved(clipping().convert(mode, dither=Image.Dither.NONE), kind, compression=compression)
    assert render(data).width == 500
    with pytest.raises(UnreadableFileError, match="damaged"):
        render(zero(data, 0.4, 0.5))


def never_closed(data):
    stream = zlib.compressobj()
    return stream.compress(data) + stream.flush(zlib.Z_SYNC_FLUSH)


@pytest.mark.parametrize(
    ("encode", "name"),
    [
        (lambda data: zlib.compress(data)[:-4], "FlateDecode"),
        (lambda data: zlib.compress(data) + b"\r\n", "FlateDecode"),
        (never_closed, "FlateDecode"),
        (lambda data: base64.a85encode(data) + b"~>", "ASCII85Decode"),
    ],
)
def test_a_whole_image_from_a_careless_or_old_pdf_writer_is_read(encode, name):
    assert render(pdf_with(encode(clipping().tobytes()), name)).getextrema()[0] < 100


@pytest.mark.parametrize(
    "image",
    [
        b"/IM true /W 8 /H 1 ID \x0f",
        b"/CS /G /BPC 8 /W 2 /H 1 /F /AHx ID 00ff>",
        b"/CS [/I /RGB 1 <000000ffffff>] /BPC 1 /W 8 /H 1 ID \x0f",
    ],
)
def test_stencils_and_inline_images_are_no_damage(image):
    drawing = b"q 500 0 0 200 0 200 cm BI " + image + b"\nEI Q"
    data = pdf_with(saved(clipping().convert("L"), "JPEG"), "DCTDecode", drawing, (500, 400))
    assert render(data).getpixel((5, 5)) < 100


@pytest.mark.parametrize("mode", ["CMYK", "RGB", "P", "LA"])
def test_a_whole_pdf_image_in_any_colour_space_is_read(mode):
    assert render(saved(clipping().convert(mode), "PDF")).getextrema()[0] < 100


def zero_sectors(data):
    """Zero the third and fourth kilobyte, as a failing disk would."""
    return data[:2047] + b"\1" + bytes(2048) + b"\1" + data[4097:]


@pytest.mark.parametrize("kind", ["WEBP", "JPEG2000", "AVIF"])
def test_a_zeroed_stretch_fails_a_coding_that_has_no_checksum(kind):
    data = saved(clipping().crop((0, 0, 600, 325)), kind, speed=10)
    assert render(data).width == 500
    for damage in (DAMAGE["second half zeroed but for the end"], zero_sectors):
        with pytest.raises(UnreadableFileError, match="damaged"):
            render(damage(data))


def test_zeros_for_blank_paper_or_in_metadata_are_no_damage_in_webp():
    page = Image.new("L", (2000, 3000), 255)
    page.paste(clipping())
    assert render(saved(page, "WEBP", method=0)).height == 500
    exif = Image.Exif()
    exif[ExifTags.Base.MakerNote] = bytes(30_000)
    assert render(saved(clipping(), "WEBP", exif=exif)).width == 500


def test_a_zeroed_jpeg_2000_fails_in_a_pdf():
    data = saved(clipping(), "JPEG2000", quality_layers=[80])
    assert render(pdf_with(data, "JPXDecode")).width == 500
    with pytest.raises(UnreadableFileError, match="image is damaged"):
        render(pdf_with(zero(data, 0.5, 1), "JPXDecode"))


@pytest.mark.parametrize("start", [b"<<\n/Type /XObject", b"<<\n/Length"])
def test_a_page_that_has_lost_its_image_or_its_commands_fails_alone(start):
    data = saved(clipping(), "PDF", save_all=True, append_images=[clipping()])
    place = data.rindex(b"\n", 0, data.index(b"obj" + start)) + 1
    pages = open_pages(io.BytesIO(data[:place] + bytes(40) + data[place + 40 :]))
    with pytest.raises(UnreadableFileError, match="damaged"):
        pages.render(1)
    assert pages.render(2).getextrema()[0] < 100


def changed(data, change):
    with pikepdf.open(io.BytesIO(data)) as pdf:
        change(pdf, pdf.pages[0])
        pdf.save(buffer := io.BytesIO(), compress_streams=False)
    return buffer.getvalue()


@pytest.mark.parametrize("part", ["commands", "form", "mask"])
def test_a_page_fails_if_its_commands_or_its_images_mask_are_damaged(part):
    def pdf_of(damage):
        def deflated(pdf, data, **keys):
            data = damage(zlib.compress(data))
            return pdf.make_stream(data, Filter=pikepdf.Name.FlateDecode, **keys)

        def change(pdf, page):
            dots = b"".join(b"%d %d 2 2 re f " % (n % 499, n * n % 199) for n in range(3000))
            if part == "commands":
                page.Contents = deflated(pdf, dots)
            elif part == "form":
                keys = {"Subtype": pikepdf.Name.Form, "BBox": [0, 0, 500, 200]}
                page.Resources.XObject.Form = deflated(pdf, dots, **keys)
                page.Contents = pdf.make_stream(b"/Form Do")
            else:
                scan = page.Resources.XObject.Scan
                names = ("Subtype", "Width", "Height", "BitsPerComponent", "ColorSpace")
                keys = {name: scan[f"/{name}"] for name in names}
                scan.SMask = deflated(pdf, clipping().tobytes(), **keys)

        return changed(pdf_with(saved(clipping(), "JPEG"), "DCTDecode"), change)

    assert render(pdf_of(lambda data: data)).getextrema()[0] < 250
    with pytest.raises(UnreadableFileError, match="damaged"):
        render(pdf_of(DAMAGE["a sector zeroed"]))


@pytest.mark.parametrize("commands", [None, b"", b"0 0 500 99 re f 20 0 0 20 0 0 cm /Absent Do"])
def test_an_empty_page_or_a_small_missing_picture_is_no_damage(commands):
    def change(pdf, page):
        del page.Contents
        if commands is not None:
            page.Contents = pdf.make_stream(commands)

    assert render(changed(pdf_with(b"unused", "DCTDecode"), change)).width == 500


def test_checking_a_large_jpeg_does_not_hold_it_in_memory(tmp_path):
    (path := tmp_path / "large.jpg").write_bytes(saved(clipping(), "JPEG") + bytes(40 << 20))
    with path.open("rb") as file:
        pages = open_pages(file)
        tracemalloc.start()
        pages.verify()
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert peak < 5 << 20
