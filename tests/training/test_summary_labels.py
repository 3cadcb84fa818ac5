import json

import click
import pytest

from tests.support import needs
from training.summaries import records, sources

ROWS = [json.loads(line) for line in records.LABELS.read_text(encoding="utf-8").splitlines()]


def test_the_labels_hold_positions_and_no_text():
    assert records.LABELS.read_bytes().isascii()
    labellings = [own for row in ROWS for own in row["labellings"]]
    assert all(start < end for own in labellings for start, end in own["keep"] + own["terms"])
    assert sum(not row["labellings"] for row in ROWS) == 100


@pytest.mark.parametrize("kind", ["newspapers/layout/", "newspapers/issues/", "text/hi-covidnews"])
def test_a_labelled_story_is_rebuilt_from_its_data_set(kind, monkeypatch):
    monkeypatch.setattr(sources, "data_set", lambda name: needs.shared(f"data/{name}"))
    row = next(row for row in ROWS if row["file"].startswith(kind) and row["labellings"])
    record = records.labelled_record(row)
    assert record.best[0] in record.references[0]
    assert record.best[0] in " ".join(record.text.split())
    with pytest.raises(click.ClickException, match="not the one that was labelled"):
        records.labelled_record(row | {"checksum": 0})
