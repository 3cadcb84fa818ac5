import zipfile

import pytest

from akhbar.sources import find_uploads
from store.catalogue.details import Details

LONG_NOTE = "यह सूची मई में जाँची गई " * 10


@pytest.fixture
def find(tmp_path):
    """Return a function that gives a manifest's uploads as titles by name, and its warnings."""
    (tmp_path / "scans" / "may").mkdir(parents=True)
    (tmp_path / "empty").mkdir()
    for name in ("a.jpg", "b.jpg", "may/c.jpg"):
        (tmp_path / "scans" / name).touch()

    def find(rows):
        (manifest := tmp_path / "list.csv").write_text(f"file,title\n{rows}")
        warnings = []
        uploads = find_uploads([manifest], Details(), None, warnings.append)
        titles = {upload.name: upload.details.title for upload in uploads}
        return titles, [warning.partition(": ")[2] for warning in warnings]

    return find


def test_a_files_own_row_outranks_that_of_its_folder(find):
    titles = {"a.jpg": "क", "b.jpg": "ग", "c.jpg": "ख"}
    assert find("scans,क\nscans/may,ख\nscans/b.jpg,ग\n") == (titles, [])


def test_no_row_goes_unused_without_a_word(find):
    assert find("scans/a.jpg,क\nscans/a.jpg,क\nscans/may/../a.jpg,ख\nempty,ग\n") == (
        {"a.jpg": "क"},
        [
            "It is listed again with other details. Only its first row is used.",
            "It holds no scans.",
        ],
    )


def test_a_note_that_is_too_long_for_a_file_name_stops_nothing(find):
    titles, warnings = find(f"# {LONG_NOTE}\nscans/a.jpg,क\n{LONG_NOTE}\n")
    assert titles == {"a.jpg": "क", LONG_NOTE.strip(): None}
    assert warnings == ["It names no file, and is passed over."]


def names_in(path):
    found = find_uploads([path], Details(), None, print)
    return [upload.location.relative_to(path).as_posix() for upload in found]


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("कतरनें/सवेरा 14 मई 1998.png".encode(), "कतरनें/सवेरा 14 मई 1998.png"),
        ("cafe\u0301.png".encode(), "café.png"),
        ("café.png".encode("cp437"), "café.png"),
        (b"may\\front.png", "may/front.png"),
    ],
)
def test_a_zip_that_does_not_name_its_encoding_gives_the_names_that_its_maker_saw(
    tmp_path, written, name
):
    with zipfile.ZipFile(path := tmp_path / "scans.zip", "w") as archive:
        archive.writestr(placeholder := "x" * len(written), "scan")
        archive.writestr("may\\@eaDir\\small.jpg", "thumbnail")
    path.write_bytes(path.read_bytes().replace(placeholder.encode(), written))
    assert names_in(path) == [name]
    with find_uploads([path], Details(), None, print)[0].open() as file:
        assert (file.seek(0), file.read()) == (0, b"scan")


def test_a_network_drives_bins_and_thumbnails_are_no_scans(tmp_path):
    bins = ["#recycle", "$RECYCLE.BIN/S-1-5", "$Recycle.Bin", "may/@eaDir/a.jpg", "@Recycle"]
    for folder in (*bins, "#snapshot", "may", "#12"):
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
        (tmp_path / folder / "a.jpg").touch()
    assert names_in(tmp_path) == ["#12/a.jpg", "may/a.jpg"]
    assert names_in(tmp_path / "#recycle") == ["a.jpg"]
