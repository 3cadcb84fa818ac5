from sqlalchemy import select, update

from store.readings import whole_stories
from store.searching.printed_stories import printed_stories
from store.tables import StoredArticle, StoredPage
from tests.support.archive import page, story


def test_a_story_has_its_citation_and_on_a_whole_page_its_headlines_size(archive):
    read = page(1, story("a", 0, "नया पुल", "लोग आए"))
    document = archive.add(read, title="सवेरा", date="2024-03-12", first_page=5)

    def described(is_whole_page):
        with archive.database.write() as session:
            session.execute(update(StoredPage).values(is_whole_page=is_whole_page))
            parts = [whole_stories.part_of(session, session.scalars(select(StoredArticle)).one())]
            return printed_stories(session, [(parts, whole_stories.articles_of(parts))])[0]

    found = described(True)
    assert (found.title, found.date, found.page_number) == ("सवेरा", "2024-03-12", 5)
    assert (found.page, found.is_story) == ((document.id, 1), True)
    assert 0 < found.headline_size < 1
    assert described(False).headline_size is None
