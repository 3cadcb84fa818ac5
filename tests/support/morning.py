"""A morning's papers, with stories about one minister, stored with no OCR."""

from tests.support import pages
from tests.support.archive import page, story

VISIT = "गहलोत का दौरा", "मंत्री सोमवार को नगर में आए।"
POND = "तालाब की सफाई", f"{pages.TEXTS[0]} अंत में गहलोत ने निःशुल्क किताबें बाँटीं।"
FAIR = "=मेला <b>लगा</b>", "गहलोत ने मेले में झूले देखे।"


def add_papers(archive, user="one"):
    """Store three stories, of which one ran in two papers and one has no date."""
    first = page(1, story("a", 0, *VISIT), story("b", 300, *POND))
    archive.add(first, user=user, title="सवेरा", date="2024-03-12", first_page=3)
    copy = page(1, story("a", 0, "गाँव में सफाई", POND[1].partition(" ")[2]))
    archive.add(copy, user=user, title="संध्या", date="2024-03-13", first_page=5)
    archive.add(page(1, story("a", 0, *FAIR)), user=user)
