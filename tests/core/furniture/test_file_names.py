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
        ("page-1998-05-12.jpg", "1998-05-12", None),
        ("jagran_m_p_1998-05-12_03.tif", "1998-05-12", 3),
        ("Amar Ujala 12 May 1998 p3.pdf", "1998-05-12", 3),
        ("जागरण 12 मई 1998 पृष्ठ 3.jpg", "1998-05-12", 3),
        ("vol 12 delhi 1998-05-12 p3.jpg", "1998-05-12", 3),
        ("jagran_25051998_03.jpg", "1998-05-25", 3),
        ("jagran_05061998_03.jpg", None, 3),
        ("jagran_scan_1998-05-12.pdf", "1998-05-12", None),
        ("jagran_1998-05-12_01-04.pdf", "1998-05-12", None),
        ("1998-05-12/page3.tif", "1998-05-12", 3),
        ("aaj/1998/05/12/003.jpg", "1998-05-12", 3),
        ("aaj/1998/05/12.jpg", None, None),
        ("2024-03-12/clip3.jpg", None, None),
        ("2024-03-12 10-15-00.jpg", None, None),
        ("clip3.jp2", None, None),
    ],
)
def test_a_name_gives_its_date_and_page_unless_they_are_a_cameras_or_ambiguous(name, date, page):
    found = read_file_name(name)
    assert (found.date, found.page) == (date, page)
