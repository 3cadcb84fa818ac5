from core.document import Page, ReadPage
from core.labels.from_result import label_page


def test_a_masthead_that_the_machine_read_is_not_given_as_truth():
    read = ReadPage(Page(1, 9, 9, title="सवेरा", date="1998-05-21", label="3"))
    labels = label_page(read, is_checked=True)
    assert (labels.title, labels.date, labels.page) == (None, None, None)
