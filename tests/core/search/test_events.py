import random
from dataclasses import replace

from core.document import Article
from core.search.best_copy import best_copy
from core.search.events import group_events, top_events
from core.search.printed_story import PrintedStory

FLOOD = (
    "बेतवा में उफान, रामपुरा का पुल बहा",
    "बेतवा नदी के उफान में मंगलवार को रामपुरा का पुल बह गया। कलेक्टर नीलिमा बघेल ने बताया कि"
    " बारह गांवों का संपर्क टूट गया है। ग्रामीणों को नावों से निकाला जा रहा है।",
)
FLOOD_AGAIN = (
    "पुल बहने से बारह गांव कटे",
    "रामपुरा में बेतवा पर बना पुल कल रात बह गया, जिससे ग्रामीणों को नावों का सहारा लेना पड़ा।"
    " नदी उफान पर है। कलेक्टर बघेल ने मौके पर पहुंचकर राहत शिविर खुलवाए।",
)
MATCH = (
    "कबड्डी में सागर की बेटियां विजेता",
    "राज्य कबड्डी प्रतियोगिता के फाइनल में मंगलवार को सागर ने रीवा को हराया। कलेक्टर ने बताया कि"
    " खिलाड़ियों को पुरस्कार दिया जा रहा है।",
)


def printed(story, title=None, date="2024-03-12", garbled=(), **fields):
    article = Article("a", 1, (), *story, garbled=garbled)
    return PrintedStory([article], object(), title=title, date=date, **fields)


def test_differently_written_reports_of_one_time_are_one_event():
    stories = [
        printed(FLOOD),
        printed(MATCH),
        printed(FLOOD_AGAIN, "संध्या", "2024-03-13"),
        printed(FLOOD, date="2023-03-12"),
        printed(FLOOD, is_story=False),
    ]
    assert group_events(stories) == [[2, 0], [1], [3], [4]]


def test_a_clipping_with_no_date_joins_its_event():
    assert group_events([printed(FLOOD, "सवेरा"), printed(FLOOD_AGAIN, date=None)]) == [[0, 1]]


def test_more_papers_outrank_an_inner_page_and_a_front_page_lead_outranks_two_briefs():
    brief = {"page_number": 7, "page_share": 0.02}
    floods = [printed(FLOOD, "सवेरा", **brief), printed(FLOOD_AGAIN, "संध्या", **brief)]
    inner = printed(MATCH, "सवेरा", page_number=5, page_share=0.1)
    first, second = top_events([inner, *floods])
    assert (set(first.papers), second.stories) == ({"सवेरा", "संध्या"}, (0,))
    lead = replace(inner, page_number=1, page_share=0.3, headline_size=0.03)
    assert top_events([*floods, lead])[0].stories == (2,)


def test_a_paper_counts_once_however_many_copies_arrive():
    stories = [*(printed(MATCH, "सवेरा") for _ in range(5)), printed(FLOOD, "सवेरा")]
    events = top_events([*stories, printed(FLOOD, "संध्या")])
    assert [event.papers for event in events] == [("सवेरा", "संध्या"), ("सवेरा",)]


def test_items_and_teasers_are_no_events():
    teaser = printed((FLOOD[0], "विस्तृत खबर पेज 5 पर"))
    assert top_events([teaser, printed(MATCH, is_story=False)]) == top_events([]) == []


def test_the_best_read_copy_with_a_known_paper_leads():
    headline, text = FLOOD
    misread = (headline, text.replace("ब", "ळ") + " आगे की खबर कल आएगी।")
    doubted = printed(FLOOD, "सवेरा", garbled=("नदी", "पुल", "गया"))
    copies = [printed(FLOOD), printed(misread, "सवेरा"), doubted, printed((None, text), "संध्या")]
    assert best_copy([*copies, printed(FLOOD, "संध्या")]) == 4
    assert best_copy(copies[:2]) == 1


def test_every_story_is_in_one_group_whatever_it_holds():
    rng, words = random.Random(1), " ".join([*FLOOD, *MATCH, "12 ॰ - bridge"]).split()
    for count in range(1, 30, 4):
        texts = (" ".join(rng.choices(words, k=rng.randrange(40))) for _ in range(count))
        dates = [None, "2024", "2024-03-12", "2024-03-14"]
        groups = group_events([printed((None, text), date=rng.choice(dates)) for text in texts])
        assert sorted(n for group in groups for n in group) == list(range(count))
