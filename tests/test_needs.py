"""An accuracy guard may skip only where there is no data at all."""

import pytest

from tests.support import needs


def test_a_missing_data_set_skips_without_any_data_and_fails_beside_other_data(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(needs, "SHARED", tmp_path)
    with pytest.raises(pytest.skip.Exception):
        needs.shared("data/print")
    (tmp_path / "data").mkdir()
    with pytest.raises(pytest.fail.Exception, match="data/print is missing"):
        needs.shared("data/print")
    (tmp_path / "data" / "print").mkdir()
    assert needs.shared("data/print") == tmp_path / "data" / "print"
