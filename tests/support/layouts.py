"""Read pages that are put together by hand, with no picture behind them."""

from core.articles.text import with_text
from core.document import Article, Band, Block, Box, Line, Page, Role, Word


def block(name, role, left, top, *texts, width=280, size=10):
    """Return a block with a line for each text. Its lines are `name` and 1, 2, and so on."""
    lines = []
    for number, text in enumerate(texts, 1):
        line_id, y, words = f"{name}{number}", top + 2 * size * (number - 1), text.split()
        step = width // len(words)
        placed = tuple(
            Word(
                f"{line_id}w{n + 1}",
                word,
                Box(left + n * step, y, left + (n + 1) * step, y + 2 * size),
                0.9,
            )
            for n, word in enumerate(words)
        )
        band = Band(
            ((float(left), float(y + size)), (float(left + width), float(y + size))), float(size)
        )
        box = Box(left, y, left + width, y + 2 * size)
        lines.append(Line(line_id, box, placed, band, starts_paragraph=number == 1))
    box = (
        Box.around(line.box for line in lines) if lines else Box(left, top, left + width, top + 80)
    )
    return Block(name, Role(role), box, tuple(lines))


def page_of(*stories, loose=()):
    """Return a page with an article for each list of blocks."""
    blocks = (*(block for story in stories for block in story), *loose)
    articles = [
        Article(f"p1a{number}", 1, tuple(block.id for block in story))
        for number, story in enumerate(stories, 1)
    ]
    return with_text(Page(1, 1000, 1000, blocks), articles)


def two_stories():
    """Return a story of three columns that has swallowed a brief, another story, and an advert."""
    return page_of(
        [
            block("head", "headline", 0, 0, "नदी पर नया पुल बना", width=880, size=25),
            block("left", "body", 0, 60, "पुल कल खुला।", "लोगों ने उसे", "देखकर कहा कि"),
            block("middle", "body", 300, 60, "काम अच्छा है।", "गांव खुश है।"),
            block("brief", "body", 300, 160, "मेला सोमवार से", "नदी किनारे लगेगा।"),
            block("right", "body", 600, 60, "सड़क भी बनेगी।", "धन मिल गया है।"),
            block("cross", "subhead", 300, 120, "मेले की तैयारी", size=15),
            block("photo", "picture", 600, 120),
        ],
        [
            block("second", "headline", 0, 300, "वर्षा से फसल बची", width=580, size=20),
            block("rain", "body", 0, 350, "दो दिन पानी गिरा।", "खेतों में अब"),
            block("more", "body", 300, 350, "नमी लौट आई है।"),
        ],
        loose=[block("advert", "advert", 600, 300, "सस्ती साइकिल", "आज ही लें")],
    )


def outline(read):
    """Return each article's blocks as `id:role`."""
    roles = {block.id: block.role for block in read.page.blocks}
    return [" ".join(f"{n}:{roles[n]}" for n in article.block_ids) for article in read.articles]
