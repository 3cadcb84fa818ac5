from pathlib import Path

from akhbar.output_index import read_index
from akhbar.outputs import ResultFolder
from core.export.file_names import Stems


def run(out, *sources, suffix=".txt", mark=""):
    """Save each source's own name as its result, and return the results' names."""
    folder, names = ResultFolder(out, [suffix]), []
    for source, place in zip(sources, folder.assign([Path(s) for s in sources]), strict=True):
        names.append(f"{place.stem}{suffix}")
        folder.save(place, names[-1], lambda file, text=source + mark: file.write(text.encode()))
    return names


def texts(out):
    return {str(path.relative_to(out)): path.read_text() for path in out.rglob("*.txt")}


def test_folders_are_mirrored_only_where_stems_clash_between_them(tmp_path):
    names = run(tmp_path, "/s/may/001.jpg", "/s/june/001.jpg", "/s/may/x.jpg", "/s/may/X.png")
    assert names == ["may/001.txt", "june/001.txt", "x.txt", "X~2.txt"]


def test_a_name_stays_with_its_scan_in_later_runs(tmp_path):
    assert run(tmp_path, "/s/may/001.jpg") == ["001.txt"]
    assert run(tmp_path, "/s/april/001.jpg", "/s/may/001.jpg") == ["april/001.txt", "001.txt"]
    assert texts(tmp_path) == {"001.txt": "/s/may/001.jpg", "april/001.txt": "/s/april/001.jpg"}


def test_a_daily_job_finds_the_days_result_under_the_plain_name_and_no_day_is_lost(
    tmp_path, capsys
):
    for day in ("mon", "tue", "wed"):
        assert run(tmp_path, f"/{day}/page.png") == ["page.txt"]
    assert texts(tmp_path) == {
        "page.txt": "/wed/page.png",
        "akhbar-replaced/page.txt": "/mon/page.png",
        "akhbar-replaced/page~2.txt": "/tue/page.png",
    }
    assert {name: str(entry.source) for name, entry in read_index(tmp_path).items()} == texts(
        tmp_path
    )
    assert f"is kept as {tmp_path}/akhbar-replaced/page~2.txt." in capsys.readouterr().err
    assert run(tmp_path, "/mon/page.png", "/wed/page.png") == ["mon/page.txt", "page.txt"]


def test_a_typed_or_corrected_file_is_kept_and_an_unedited_result_is_replaced(tmp_path):
    (tmp_path / "typed.txt").write_text("typed")
    run(tmp_path, "/s/corrected.png", "/s/plain.png")
    (tmp_path / "corrected.txt").write_text("corrected")
    run(tmp_path, "/s/typed.png", "/s/corrected.png", "/s/plain.png", mark=" again")
    assert texts(tmp_path) == {
        "akhbar-replaced/typed.txt": "typed",
        "akhbar-replaced/corrected.txt": "corrected",
        **{f"{stem}.txt": f"/s/{stem}.png again" for stem in ("typed", "corrected", "plain")},
    }


def test_a_scan_that_is_read_again_alone_leaves_no_stale_result(tmp_path):
    run(tmp_path, "/s/may/1.jpg", "/s/june/1.jpg")
    run(tmp_path, "/s/june/1.jpg", mark=" again")
    assert texts(tmp_path) == {
        "may/1.txt": "/s/may/1.jpg",
        "june/1.txt": "/s/june/1.jpg again",
        "1.txt": "/s/june/1.jpg again",
    }


def test_of_two_scans_that_had_one_stem_it_stays_with_the_one_that_had_it_in_this_format(tmp_path):
    run(tmp_path, "/s/may/1.jpg", suffix=".json")
    run(tmp_path, "/s/june/1.jpg")
    assert run(tmp_path, "/s/may/1.jpg", "/s/june/1.jpg") == ["may/1.txt", "1.txt"]


def test_a_file_that_appears_later_in_a_run_does_not_take_a_name_from_that_run(tmp_path):
    folder = ResultFolder(tmp_path, [".txt"])
    stems = [folder.assign([Path(f"/s/{month}/1.jpg")])[0].stem for month in ("may", "june", "may")]
    assert stems == ["1", "june/1", "1"]


def test_a_name_that_a_zip_holds_twice_keeps_both_of_its_results(tmp_path):
    for _ in range(2):
        assert run(tmp_path, "/s/a.zip/1.jpg", "/s/a.zip/1.jpg") == ["1.txt", "1~2.txt"]


def test_many_files_of_one_name_are_each_named_at_the_first_try():
    tried = []
    stems = Stems(tried.append)
    assert [stems.claim("001.jpg") for _ in range(500)][-1] == "001~500"
    assert len(tried) == 500
