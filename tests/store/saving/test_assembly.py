from dataclasses import replace
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from akhbar.cli import akhbar
from core.options import Length
from core.readers.print_pages import PrintPageReader
from core.review.corrections import SetWord
from tests.support import pages


@pytest.mark.parametrize("settings", ["sqlite"], indirect=True)
def test_a_new_assembler_needs_no_ocr_and_loses_no_correction(portal, archive, monkeypatch):
    data = pages.saved(pages.clipping())
    plain, corrected = portal.read(data), portal.read(data)
    word = next(word for word in portal.page(corrected)[1].page.words if word.text == "धान")
    archive.correct(
        SimpleNamespace(id=corrected, page_count=1, length=Length()), 1, SetWord(word.id, "गेहूं")
    )
    before, real = portal.result(corrected), PrintPageReader.assemble
    monkeypatch.setattr(PrintPageReader, "recognize", lambda *_: pytest.fail("read again"))
    monkeypatch.setattr(
        PrintPageReader, "assemble", lambda *given: replace(real(*given), articles=())
    )
    done = CliRunner().invoke(akhbar, ["assemble"])
    assert done.stdout.splitlines()[0] == "2 pages assembled again"
    assert (portal.result(plain)["articles"], portal.result(corrected)) == ([], before)
    assert sorted(hit.kind for hit in archive.find("तालाब")) == ["other", "story"]
    assert "has the id absent" in CliRunner().invoke(akhbar, ["assemble", "absent"]).output
