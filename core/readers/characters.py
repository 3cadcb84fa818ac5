"""The reader of images that hold one handwritten character, or a sheet of them."""

from dataclasses import dataclass

import numpy as np

from core.characters import reader as characters
from core.document import Page
from core.intake import Pages
from core.models import load_character_model
from core.preprocess import Prepared
from core.readers.steps import Reader
from core.recognize.page_reading import PageReading
from core.segment.layout import Layout


@dataclass(frozen=True)
class CharacterReader(Reader):
    """Reads each row of characters as a line. `model` is a shipped model's name, or a path."""

    model: str

    def preprocess(self, pages: Pages, number: int) -> Prepared:
        return characters.prepare(np.asarray(pages.render(number)))

    def segment(self, prepared: Prepared) -> Layout:
        return Layout.of(characters.find_tracks(prepared))

    def recognize(self, prepared: Prepared, layout: Layout, number: int) -> PageReading:
        model = load_character_model(self.model)
        lines, notice = characters.read_rows(prepared, layout.tracks, model, f"p{number}")
        name = f"{model.svm.network}/{model.name}"
        page = Page(number, prepared.width, prepared.height, notice=notice, model=name)
        return PageReading(page, tuple(lines), layout, prepared.to_page)
