import os
import time

import pytest

from core.errors import NotFoundError
from store import deletion, schema, upgrade_copies
from tests.support.scans import scan, upload

pytestmark = pytest.mark.parametrize("settings", ["sqlite"], indirect=True)


@pytest.fixture
def copy(database):
    upgrade_copies.keep(database.file, "0005")
    return database.file.with_name("akhbar.sqlite.revision-0005")


def test_the_copy_goes_at_the_first_deletion(database, users, copy):
    document = upload(database, users, scan(1))
    (renamed := copy.with_name(f"{copy.name}-keep")).touch()
    with pytest.raises(NotFoundError):
        deletion.delete_document(database, document.id, users["two"])
    assert copy.exists()
    deletion.delete_document(database, document.id, users["one"])
    assert (copy.exists(), renamed.exists()) == (False, True)


@pytest.mark.parametrize(("days", "is_kept"), [(6, True), (8, False)])
def test_the_copy_goes_after_a_week(database, copy, days, is_kept):
    os.utime(copy, (then := time.time() - days * 86400, then))
    schema.migrate(database)
    assert copy.exists() == is_kept
