import io

import pytest

from core.intake import checking
from core.intake.checking import CheckedFile, check_file
from core.processes import CrashedError, ProcessPool
from tests.support.pages import SAMPLE


@pytest.fixture(autouse=True)
def no_pool_afterwards():
    yield
    checking.use_pool(None)


def test_a_sound_file_is_accepted_though_its_first_process_is_killed():
    class KilledOnce:
        was_killed = False

        def run(self, work, file, seconds):
            if not self.was_killed:
                self.was_killed = True
                raise CrashedError
            return work(file)

    checking.use_pool(KilledOnce())
    assert check_file(io.BytesIO(SAMPLE.read_bytes())) == CheckedFile(1, "image/png")


def test_a_file_is_not_called_unreadable_because_the_server_is_stopping():
    (pool := ProcessPool(1)).close()
    checking.use_pool(pool)
    with pytest.raises(OSError, match="stopping"):
        check_file(io.BytesIO(SAMPLE.read_bytes()))
