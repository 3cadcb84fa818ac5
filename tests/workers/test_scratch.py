import os

import pytest

from store.job_queue.jobs import Claim, Stage
from store.settings import Settings
from workers.scratch import Scratch, ScratchLostError, own_scratch


def claim(token=1):
    return Claim(7, token, Stage.PREPROCESS, "document", 1, 1, None)


def test_an_attempt_reads_only_what_it_saved_itself():
    with own_scratch(Settings()) as scratch:
        scratch.save(claim(), "pixels")
        assert scratch.load(claim(), Stage.PREPROCESS) == "pixels"
        with pytest.raises(ScratchLostError):
            scratch.load(claim(token=2), Stage.PREPROCESS)
    assert list(scratch.folder.iterdir()) == []


def test_no_other_account_can_look_into_the_folders():
    before = os.umask(0)
    try:
        with own_scratch(Settings()) as scratch:
            assert [f.stat().st_mode & 0o777 for f in (scratch.folder, scratch.folder.parent)] == [
                0o700
            ] * 2
    finally:
        os.umask(before)


def test_two_workers_with_one_data_folder_leave_each_other_alone():
    with own_scratch(Settings()) as first:
        first.save(claim(), "pixels")
        with own_scratch(Settings()) as second:
            assert second.host_name != first.host_name
        assert first.attempts() == {(7, 1)}


def test_a_new_worker_empties_what_killed_ones_left_and_takes_over_a_queue():
    left = [Scratch(Settings().local_file("scratch") / name) for name in ("a", "b")]
    for scratch in left:
        scratch.save(claim(), "pixels")
    with own_scratch(Settings()) as scratch:
        assert scratch.host_name == left[0].host_name
        assert [one.attempts() for one in left] == [set(), set()]
