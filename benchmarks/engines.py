"""Akhbar and Tesseract, run over the same images."""

import io
import resource
import subprocess
import zipfile
from collections.abc import Iterator
from pathlib import Path

import pypdfium2
from PIL import Image, ImageOps

from core import pipeline
from core.document import Document
from core.export import FORMATS, Source
from core.intake import open_pages
from core.options import Length, Mode


def items(labels: Path) -> Iterator[tuple[str, bytes]]:
    """Yield the stem and content of each image of a labelled folder or zip."""
    if labels.is_dir():
        yield from (
            (path.stem, path.read_bytes())
            for path in sorted(labels.iterdir())
            if path.suffix not in (".json", ".txt")
        )
    else:
        with zipfile.ZipFile(labels) as archive:
            yield from (
                (Path(name).stem, archive.read(name))
                for name in archive.namelist()
                if name != "labels.tsv"
            )


def first_page(data: bytes, layout: str = "page", model: str | None = None) -> Document:
    """Return Akhbar's reading of a file's first page."""
    read = pipeline.read_page(open_pages(io.BytesIO(data)), 1, Mode.of(layout, model))
    return Document([read.page], pipeline.summarize(read.articles, Length()))


def save(document: Document, path: Path) -> None:
    """Write a document as the JSON result."""
    with path.open("wb") as file:
        FORMATS["json"].write(document, Source(path.name, lambda _: Image.Image()), file)


def as_png(data: bytes, border: int = 0) -> bytes:
    """Return an image, or a PDF's first page at 300 dpi, as PNG."""
    image = (
        pypdfium2.PdfDocument(data)[0].render(scale=300 / 72).to_pil()
        if data.startswith(b"%PDF")
        else Image.open(io.BytesIO(data))
    )
    ImageOps.expand(image.convert("RGB"), border, "white").save(
        buffer := io.BytesIO(), "PNG", compress_level=1
    )
    return buffer.getvalue()


def tesseract(images: list[Path], language: str, *options: str) -> tuple[list[str], float]:
    """Return each image's text, and the CPU seconds of one process that reads them all."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    listing = "".join(f"{image}\n" for image in images)
    done = subprocess.run(
        ["tesseract", "-", "-", "-l", language, *options],
        input=listing,
        capture_output=True,
        text=True,
        check=True,
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return done.stdout.split("\f")[
        : len(images)
    ], after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
