import pytest

from akhbar.manifest import read_manifest
from core.errors import AkhbarError
from store.catalogue.details import Details


def read(tmp_path, text, encoding="utf-8", **options):
    (path := tmp_path / "list.csv").write_text(text, encoding, newline="")
    return read_manifest(path, **options)


def entries(tmp_path, text, **options):
    return [
        entry.problem.partition(": ")[2]
        if entry.problem
        else (entry.path.relative_to(tmp_path).as_posix(), entry.details)
        for entry in read(tmp_path, text, **options).files
    ]


@pytest.mark.parametrize(
    "text",
    [
        "file,title,date,collection\nscans/a.jpg,सवेरा,1998-05-21,क\n",
        "\ufeffFile;Title;Date;Collection\r\nscans\\a.jpg;सवेरा;21.05.1998;क\r\n;;;\r\n",
        'Holdings,,,\n\n Date ,Notes,File name,Collection,Paper\n5/21/1998 0:00,"a, b",scans/a.jpg ,क,सवेरा\n',
        "sep=\t\nफ़ाइल\tशीर्षक\tतारीख\tसंग्रह\nscans/a.jpg\tसवेरा\t२१ मई १९९८\tक",
        "file,title,date,collection\nscans/a.jpg,सवेरा,21-May-1998,क\n",
        'File Name,Newspaper Name,Issue Date,Collection\r"scans/a.jpg" ,सवेरा,"May 21, 1998",क\r',
        'file,title,date,collection,notes\nscans/a.jpg,सवेरा,19980521,क,"torn\n""badly"""\n',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_manifest_means_the_same_however_it_was_saved(tmp_path, text, encoding):
    text = text if encoding == "utf-8" else text.removeprefix("\ufeff")
    assert entries(tmp_path, text, encoding=encoding) == [
        ("scans/a.jpg", Details("सवेरा", "1998-05-21", "क"))
    ]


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


@pytest.mark.parametrize(
    ("cell", "date"),
    [(cell, "1998-11") for cell in ("1998-11", "1998/11", "11/1998", "Nov 1998", "नवम्बर १९९८")]
    + [("1998", "1998"), ("1998-1", "1998-01"), ("1998-1-1", "1998-01-01")],
)
def test_a_date_says_no_more_than_its_cell(tmp_path, cell, date):
    assert entries(tmp_path, f"file,date\na,{cell}") == [("a", Details(date=date))]


@pytest.mark.parametrize(
    "cell", ["199811", "1998-13", "1998-99", "36100", "Nov-98", "1-7 May 1998"]
)
def test_a_date_that_would_need_a_guess_fails_its_row(tmp_path, cell):
    assert cell in entries(tmp_path, f"file,date\na,{cell}")[0]


def test_a_row_may_start_with_a_hash_and_a_note_is_passed_over_aloud(tmp_path):
    (tmp_path / "#2.jpg").touch()
    manifest = read(tmp_path, "file,title\n#1.jpg,सवेरा\n#2.jpg,\n# checked in May\n")
    assert [entry.path.name for entry in manifest.files] == ["#1.jpg", "#2.jpg"]
    assert manifest.warnings == [
        f"{tmp_path}/list.csv, line 4: It names no file, and is passed over."
    ]


def test_every_column_that_is_not_used_is_named(tmp_path):
    manifest = read(tmp_path, "Shelf,file,Paper,Title,,Edition,First page\n7,a,क,ख,x,पुणे,५\n")
    assert manifest.files[0].details == Details("ख", edition="पुणे", first_page=5)
    assert [warning.partition(": ")[2] for warning in manifest.warnings] == [
        'The column "Shelf" is not used.',
        'The column "Paper" is not used.',
        "Column 5 has no heading, and is not used.",
    ]


@pytest.mark.parametrize("rest", ["", "\nb,ख\n", '\nb,"ख"\nc,ग\n', "\nb,ख" * 50_000], ids=len)
def test_an_unclosed_quote_is_refused_with_its_line(tmp_path, rest):
    with pytest.raises(AkhbarError, match="on line 2 is never closed"):
        read(tmp_path, 'file,title\na,"क' + rest)


def test_a_row_that_an_unquoted_comma_has_shifted_fails(tmp_path):
    assert "more cells" in entries(tmp_path, "file,title,collection\na,सवेरा, पटना,क")[0]


@pytest.mark.parametrize("heading", ["title", "notes"])
def test_ditto_marks_that_pair_up_round_a_row_are_refused(tmp_path, heading):
    (tmp_path / "c.jpg").touch()
    with pytest.raises(AkhbarError, match="on line 3 is never closed"):
        read(tmp_path, f'file,{heading}\na.jpg,सवेरा\nb.jpg,"\nc.jpg,"\n')


def test_a_cell_may_say_that_a_detail_is_unknown_and_a_page_may_be_roman(tmp_path):
    text = "file,title,date,edition,first page\na,unknown,Unknown,अज्ञात,UNKNOWN\nb,,,,iv"
    assert entries(tmp_path, text) == [
        ("a", Details("unknown", "unknown", None, "unknown", "unknown")),
        ("b", Details(first_page="IV")),
    ]
