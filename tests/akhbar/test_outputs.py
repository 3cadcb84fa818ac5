import csv
from pathlib import Path

from akhbar.outputs import INDEX_NAME, ResultFolder
from core.export.file_names import Stems


def run(out, *sources):
    """Save each source's own name as its result, and return the results' names."""
    folder, names = ResultFolder(out, [".txt"]), []
    for source, place in zip(sources, folder.assign([Path(s) for s in sources]), strict=True):
        names.append(f"{place.stem}.txt")
        folder.save(place, names[-1], lambda file, source=source: file.write(source.encode()))
    return names


def test_folders_are_mirrored_only_where_stems_clash_between_them(tmp_path):
    names = run(tmp_path, "/s/may/001.jpg", "/s/june/001.jpg", "/s/may/x.jpg", "/s/may/X.png")
    assert names == ["may/001.txt", "june/001.txt", "x.txt", "X~2.txt"]


def test_a_name_stays_with_its_scan_in_later_runs(tmp_path):
    assert run(tmp_path, "/s/may/001.jpg") == ["001.txt"]
    assert run(tmp_path, "/s/april/001.jpg", "/s/may/001.jpg") == ["april/001.txt", "001.txt"]
    assert run(tmp_path, "/s/june/001.jpg") == ["june/001.txt"]
    with (tmp_path / INDEX_NAME).open() as file:
        rows = list(csv.DictReader(file, dialect="excel-tab"))
    assert [(tmp_path / row["output"]).read_text() for row in rows] == [
        row["source"] for row in rows
    ]
    assert len(rows) == 3


def test_a_name_that_a_zip_holds_twice_keeps_both_of_its_results(tmp_path):
    for _ in range(2):
        assert run(tmp_path, "/s/a.zip/1.jpg", "/s/a.zip/1.jpg") == ["1.txt", "1~2.txt"]


def test_a_deleted_result_frees_its_name(tmp_path):
    run(tmp_path, "/s/may/001.jpg")
    (tmp_path / "001.txt").unlink()
    assert run(tmp_path, "/s/june/001.jpg") == ["001.txt"]
    assert run(tmp_path, "/s/may/001.jpg") == ["may/001.txt"]


def test_many_files_of_one_name_are_each_named_at_the_first_try():
    tried = []
    stems = Stems(tried.append)
    assert [stems.claim("001.jpg") for _ in range(500)][-1] == "001~500"
    assert len(tried) == 500
