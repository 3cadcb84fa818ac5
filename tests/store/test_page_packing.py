import io
from dataclasses import replace

from core.document import Page, ReadPage
from core.files.packing import pack
from core.intake import open_pages
from core.options import Mode
from core.readers import reader_for
from core.recognize.page_reading import PageReading
from store.readings.page_packing import pack_assembly, pack_reading, unpack_assembly, unpack_reading
from tests.support import pages


def test_an_assembly_comes_back_the_same_and_far_smaller(sample):
    packed = pack_assembly(sample)
    assert unpack_assembly(packed) == unpack_assembly(pack(sample)) == sample
    assert len(packed) < 0.5 * len(pack(sample))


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
