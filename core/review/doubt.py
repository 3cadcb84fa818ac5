"""How likely it is that a page's stories need a reviewer."""

from core.document import ReadPage, Role


def layout_confidence(read: ReadPage) -> float:
    """Return the confidence, from 0 to 1, that a page's stories are rightly put together.

    It is halfway between the stories' mean confidence and their lowest, since one wrong story is
    reason enough for a review.
    """
    scores = [article.confidence for article in read.articles]
    claimed = {n for article in read.articles for n in article.block_ids}
    claimed |= {n for item in read.items for n in item.block_ids}
    # Running text or a headline that belongs to nothing is a story that was lost.
    scores += [
        0.0
        for block in read.page.blocks
        if block.role in (Role.BODY, Role.HEADLINE) and block.id not in claimed
    ]
    return round((min(scores) + sum(scores) / len(scores)) / 2, 3) if scores else 1.0
