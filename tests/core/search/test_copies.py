from core.search.copies import Printed, group_copies
from tests.support import pages

STORY, OTHER = pages.TEXTS[:2]
WORDS = STORY.split()
CUT = " ".join(["संवाददाता", *WORDS[: len(WORDS) * 2 // 3], "यह", "जानकारी", "दी", "गई"])


def printed(text, title=None, date=None, is_story=True):
    return Printed(text, is_story, title, date, object())


def test_a_cut_copy_and_a_second_scan_go_under_the_fullest_text():
    misread = " ".join([*WORDS[:9], "गलत", *WORDS[10:-1]])
    texts = [CUT, OTHER, STORY, misread, "", ""]
    assert group_copies(list(map(printed, texts))) == [[2, 3, 0], [1], [4], [5]]


def test_alike_texts_of_other_days_and_alike_notices_stay_apart():
    today = printed(STORY, "सवेरा", "2024-03-12")
    others = [
        printed(CUT, "संध्या", "2024-03-13"),
        printed(CUT, "सवेरा", "2024-03-13"),
        printed(CUT, "संध्या", "2024-04-13"),
        printed(CUT, "संध्या", "2024-03-12", is_story=False),
    ]
    assert [len(group_copies([today, other])) for other in others] == [1, 2, 2, 2]


def test_badly_misread_copies_are_merged():
    def misread(start):
        return " ".join(w[:-1] + "ळ" if n % 9 == start else w for n, w in enumerate(WORDS))

    assert len(group_copies([printed(misread(0)), printed(misread(4))])) == 1


def test_briefs_in_the_same_stock_phrases_and_stories_of_other_years_stay_apart():
    brief = "विधायक ने सोमवार को {} का लोकार्पण किया। इस अवसर पर बड़ी संख्या में लोग उपस्थित रहे। {}"
    school = brief.format("रामपुर के स्कूल", "यहाँ बच्चे पढ़ेंगे।")
    hospital = brief.format("नए अस्पताल", "उसमें तीस बिस्तर होंगे और दवा मुफ्त मिलेगी।")
    assert len(group_copies([printed(school), printed(hospital)])) == 2
    assert len(group_copies([printed(STORY, date="2020"), printed(CUT, date="2024-03")])) == 2
