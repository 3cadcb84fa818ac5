import pytest

from core.furniture.file_names import read_file_name


@pytest.mark.parametrize(
    ("name", "date", "page"),
    [
        ("run/jagran_1998-05-12_p03.jpg", "1998-05-12", 3),
        ("19980512_0004.tif", "1998-05-12", 4),
        ("Aaj 25.05.1998 Page 12.png", "1998-05-25", 12),
        ("आज १९९८-०५-१२ पृष्ठ ३.jpg", "1998-05-12", 3),
        ("aaj_1998_05_12.pdf", "1998-05-12", None),
        ("scan_1998-05-12_p2.jpg", "1998-05-12", 2),
        ("page7.jpg", None, 7),
        ("aaj 05-06-1998 p2.jpg", None, 2),
        ("aaj_1998-02-30_p2.jpg", None, 2),
        ("IMG_20240312_101500.jpg", None, None),
        ("IMG-20240312-WA0003.jpg", None, None),
        ("WhatsApp Image 2024-03-12 at 10.15.00.jpeg", None, None),
        ("20240312_101500.jpg", None, None),
        ("Scan_20240312_001.pdf", None, None),
        ("clip3.jp2", None, None),
    ],
)
def test_a_name_gives_its_date_and_page_unless_they_are_a_cameras_or_ambiguous(name, date, page):
    found = read_file_name(name)
    assert (found.date, found.page) == (date, page)
