import json
import random
from dataclasses import asdict, replace

import pytest

from core.document import Article, Band, Block, Box, Line, Page, ReadPage, Role, Word
from core.evaluation.layout import score_layout
from core.evaluation.scores import Scores
from core.evaluation.verified import score_verified_lines
from core.labels.page import LabelledItem, LabelledLine, LabelledPage, LabelledPart
from tests.support import needs


def part(role, *rows, verified=False):
    lines = [
        LabelledLine("एक दो", ((0, 20 * y), (100, 20 * y)), 8, verified=verified) for y in rows
    ]
    return LabelledPart(role, tuple(lines))


LABELS = LabelledPage(
    100,
    300,
    (
        LabelledItem(
            "article", (part("headline", 1), part("body", 2, 3), part("body", 4)), "एक दो"
        ),
        LabelledItem("advert", (part("other", 6),)),
    ),
    "सवेरा",
    "2024-01-02",
)


def read_line(line):
    (left, first_y), (right, last_y) = line.points[0], line.points[-1]
    texts = line.text.split()
    words = []
    for n, text in enumerate(texts):
        start, end = (left + (right - left) * k / len(texts) for k in (n, n + 1))
        y = first_y + (last_y - first_y) * (n + 0.5) / len(texts)
        words.append(Word("w", text, Box(round(start), round(y - 4), round(end), round(y + 4)), 1))
    return Line("l", Box(0, 0, 1, 1), tuple(words), Band(line.points, line.height))


def reading(labels, stories, **details):
    """A reading with a block for each labelled part, and an article for each list of their numbers."""
    parts = [part for item in labels.items for part in item.parts]
    blocks = [
        Block(
            str(n),
            Role(part.role if part.role in ("headline", "subhead", "caption") else "body"),
            Box(0, 0, 1, 1),
            tuple(map(read_line, part.lines)),
        )
        for n, part in enumerate(parts)
    ]
    articles = [
        Article(
            f"a{n}",
            1,
            tuple(map(str, story)),
            " ".join(blocks[k].text for k in story if blocks[k].role is Role.HEADLINE) or None,
        )
        for n, story in enumerate(stories)
    ]
    return ReadPage(Page(1, labels.width, labels.height, tuple(blocks), **details), tuple(articles))


@pytest.mark.parametrize(
    ("stories", "verdict"),
    [
        ([[0, 1, 2]], "whole"),
        ([], "lost"),
        ([[0, 1], [2]], "incomplete"),
        ([[0, 1, 2, 3]], "mixed"),
        ([[0, 2, 1]], "order"),
        ([[1, 2]], "headline"),
    ],
)
def test_each_way_to_miss_a_story_is_named(stories, verdict):
    [story] = score_layout(LABELS, reading(LABELS, stories)).stories
    assert story.verdict == verdict


def test_an_advert_taken_for_a_story_and_a_wrong_date_count_and_a_missing_title_is_not_wrong():
    result = score_layout(LABELS, reading(LABELS, [[0, 1, 2], [3]], date="2024-02-01"))
    assert [article.id for article in result.false_articles] == ["a1"]
    assert result.scores.percentages() == {
        "headlines": 100,
        "headline_cer": 0,
        "text_placed": 100,
        "articles": 100,
        "precision": 50,
        "adverts_kept_out": 0,
        "dates": 0,
        "wrong_dates": 100,
        "titles": 0,
        "wrong_titles": 0,
    }


def test_text_is_scored_only_on_verified_lines():
    page = reading(LABELS, []).page
    assert score_verified_lines(LABELS, page).percentages() == {}
    [line] = part("body", 2, verified=True).lines
    checked = LabelledItem("article", (LabelledPart("body", (replace(line, text="एक दस"),)),))
    scores = score_verified_lines(replace(LABELS, items=(checked,)), page)
    assert scores.percentages() == {"cer": 20, "wer": 50}


def test_layout_scores_agree_with_the_shared_scorer():
    theirs, rng, total = needs.shared_tool("score_layout"), random.Random(1), Scores()
    for path in sorted(needs.shared("data/newspapers/layout").glob("*.json"))[::15]:
        labels = LabelledPage.load(path)
        stories = [[] for _ in labels.items]
        homes = [n for n, item in enumerate(labels.items) for _ in item.parts]
        for number, home in enumerate(homes):
            story = rng.choice(stories) if rng.random() < 0.07 else stories[home]
            story.insert(0 if rng.random() < 0.07 else len(story), number)
        read = reading(
            labels,
            [s for s, item in zip(stories, labels.items, strict=True) if item.kind != "masthead"],
            title=rng.choice([labels.title, None, "और कोई"]),
            date=rng.choice([labels.date, None, "2001-01-01"]),
        )
        result = {"pages": [asdict(read.page)], "articles": [asdict(a) for a in read.articles]}
        result |= {"title": read.page.title, "date": read.page.date}
        tally = theirs.Tally()
        verdicts = theirs.score_page(json.loads(path.read_bytes()), result, tally)
        ours = score_layout(labels, read)
        assert [(story.verdict, story.headline) for story in ours.stories] == verdicts
        assert ours.scores.percentages() == pytest.approx(tally.figures(), abs=0.011)
        total += ours.scores
    assert 10 < total.percentages()["articles"] < 90
