import io
from dataclasses import replace
from unittest import mock

from core.document import Document, Page, ReadPage
from core.export import FORMATS
from core.files.packing import pack
from core.intake import open_pages
from core.options import Mode
from core.readers import reader_for
from core.recognize.page_reading import PageReading
from core.review.corrections import SetWord, derive_page
from store.readings.page_packing import pack_assembly, pack_reading, unpack_assembly, unpack_reading
from tests.support import pages
from tests.support.layouts import two_stories


def test_an_assembly_comes_back_the_same_and_far_smaller(sample):
    packed = pack_assembly(sample)
    assert unpack_assembly(packed) == sample
    assert pack_assembly(unpack_assembly(packed)) == packed
    assert len(packed) < 0.5 * len(pack(sample))


def test_characters_are_unpacked_only_for_what_needs_them(sample):
    def as_json(page):
        FORMATS["json"].write(Document([page], ()), None, out := io.BytesIO())
        return out.getvalue()

    unpack_assembly.cache_clear()
    page = unpack_assembly(pack_assembly(sample)).page
    with mock.patch("store.readings.page_packing.from_columns", side_effect=AssertionError):
        assert page.text == sample.page.text
        assert [len(w.characters) for w in page.words] == [
            len(w.characters) for w in sample.page.words
        ]
    assert as_json(page) == as_json(sample.page)


def test_words_that_have_no_characters_or_unusual_ids_come_back_the_same():
    read = derive_page(two_stories(), [SetWord("left1w1", "किसी स्थिति")])
    assert unpack_assembly(pack_assembly(read)) == read


def test_an_empty_page_comes_back_the_same():
    assert unpack_assembly(pack_assembly(ReadPage(Page(1, 5, 5)))) == ReadPage(Page(1, 5, 5))


def test_a_reading_comes_back_whole_also_where_the_assembly_lacks_its_words():
    reader = reader_for(Mode())
    prepared = reader.preprocess(open_pages(io.BytesIO(pages.saved(pages.clipping()))), 1)
    reading = reader.recognize(prepared, reader.segment(prepared), 1)
    whole = reader.assemble(reading)
    reading = PageReading.from_bytes(replace(reading, turned=(reading,)).to_bytes())
    for assembly in (whole, ReadPage(replace(whole.page, blocks=whole.page.blocks[:0:-1]))):
        assert (
            unpack_reading(pack_reading(reading, assembly), assembly).to_bytes()
            == reading.to_bytes()
        )
