import pytest

from akhbar.manifest import read_manifest
from core.errors import AkhbarError
from store.details import Details


def entries(tmp_path, text, **options):
    (path := tmp_path / "list.csv").write_text(text, newline="")
    return [
        entry.problem or (entry.path.relative_to(tmp_path).as_posix(), entry.details)
        for entry in read_manifest(path, **options)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "file,title,date,collection\nscans/a.jpg,सवेरा,1998-05-21,क\n",
        "\ufeffFile;Title;Date;Collection\r\nscans\\a.jpg;सवेरा;21.05.1998;क\r\n;;;\r\n",
        'Holdings,,,\n\n Date ,Notes,File name,Collection,Paper\n5/21/1998 0:00,"a, b",scans/a.jpg ,क,सवेरा\n',
        "sep=\t\nफ़ाइल\tशीर्षक\tतारीख\tसंग्रह\nscans/a.jpg\tसवेरा\t२१ मई १९९८\tक",
        "file,title,date,collection\nscans/a.jpg,सवेरा,21-May-1998,क\n",
    ],
)
def test_a_manifest_means_the_same_however_it_was_saved(tmp_path, text):
    assert entries(tmp_path, text) == [("scans/a.jpg", Details("सवेरा", "1998-05-21", "क"))]


def test_an_ambiguous_date_is_settled_by_another_row_or_by_the_option_and_never_guessed(tmp_path):
    text = "file,date\na,01/02/2024\n"
    assert "day or the month first" in entries(tmp_path, text)[0]
    assert entries(tmp_path, text + "b,13/02/2024")[0][1].date == "2024-02-01"
    assert entries(tmp_path, text, date_order="mdy")[0][1].date == "2024-01-02"


def test_a_bad_row_fails_alone(tmp_path):
    assert entries(tmp_path, "file,date\na,2024-02-30\nb,\nc,21/05/98")[:2] == [
        "There is no such date as 2024-02-30.",
        ("b", Details()),
    ]


def test_a_table_with_no_file_column_is_refused(tmp_path):
    with pytest.raises(AkhbarError, match='no column headed "file"'):
        entries(tmp_path, "a.jpg,सवेरा\n")
