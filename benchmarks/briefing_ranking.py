"""How well stories are judged to be about a topic, and grouped into events, on labelled pages."""

import io
import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from typing import Any

import training
from core import pipeline
from core.document import Article, Box
from core.intake import open_pages
from core.options import Length, Mode
from core.search.events import group_events, top_events
from core.search.excerpts import passages
from core.search.matching import KeyedText, is_match
from core.search.printed_story import PrintedStory
from core.search.query import parse_query
from core.search.relevance import Standing, relevance_of
from training.paths import data_set

LABELS = Path(training.__file__).parent / "labels" / "briefing"
IMAGES = "dailies/hi-*.webp", "layout/hi-*.webp", "layout/clip-*.webp", "clippings/*.jpg"
# Events were tuned on the pages whose names start so. The others are held out.
TUNED_ON = (
    *("hi-amar", "hi-bhaskar", "hi-dainik", "hi-dimple", "hi-indore"),
    *("hi-jan", "hi-nai", "hi-prakhar", "hi-rashtriya"),
)
TIMED_STORIES = 2000


@dataclass(frozen=True)
class Entry:
    """A story or an item, with its page's name and the boxes of its blocks."""

    page: str
    kind: str
    boxes: Sequence[Box]
    printed: PrintedStory


def run() -> None:
    folder = data_set("newspapers")
    paths = (path for pattern in IMAGES for path in sorted(folder.glob(pattern)))
    report([entry for path in paths for entry in entries_of(path)])


def entries_of(path: Path) -> Iterator[Entry]:
    """Read a page, and yield its stories and items under its labelled paper and date, if it has any."""
    read = pipeline.read_page(open_pages(io.BytesIO(path.read_bytes())), 1, Mode.of("page", None))
    printed = json.loads(path.with_suffix(".json").read_text("utf-8"))
    title, date = printed.get("title") or read.page.title, printed.get("date") or read.page.date
    boxes = {block.id: block.box for block in read.page.blocks}
    held = [("story", article) for article in pipeline.summarize(read.articles, Length())]
    held += [(one.kind, Article(one.id, 1, one.block_ids, text=one.text)) for one in read.items]
    for kind, article in held:
        story = PrintedStory([article], path.stem, kind == "story", title, date)
        yield Entry(path.stem, kind, [boxes[n] for n in article.block_ids], story)


def report(entries: Sequence[Entry]) -> None:
    """Print the figures for topics, for events, and for the time that events take."""
    report_topics(entries)
    report_events(entries)
    stories = [entry.printed for entry in entries if entry.printed.is_story]
    one_day = [replace(stories[n % len(stories)], date=None) for n in range(TIMED_STORIES)]
    started = time.process_time()
    top_events(one_day)
    print(f"Top events of {TIMED_STORIES} stories: {time.process_time() - started:.1f} CPU s")


def report_topics(entries: Sequence[Entry]) -> None:
    texts = [_texts(entry.printed.parts) for entry in entries]
    parts: dict[str, list[tuple[Standing, bool]]] = {"Tuned on": [], "Held out": [], "All": []}
    for topic in _labels("topics.jsonl"):
        query, about = parse_query(topic["query"]), _labelled(entries, topic["about"])
        judged = [
            (relevance_of(entry.printed.parts, entry.kind, query).standing, n in about)
            for n, entry in enumerate(entries)
            if is_match(query, texts[n])
        ]
        print(f"  {topic['name']}: {_topic_figures(judged)}")
        parts["Held out" if topic["held_out"] else "Tuned on"] += judged
        parts["All"] += judged
    for name, judged in parts.items():
        print(f"Topics, {name}: {_topic_figures(judged)}")


def report_events(entries: Sequence[Entry]) -> None:
    events = [_labelled(entries, places) for places in _labels("events.jsonl")]
    groups = group_events([entry.printed for entry in entries])
    true, found = (
        {pair for group in own for pair in combinations(sorted(group), 2)}
        for own in (events, groups)
    )
    everything = set(range(len(entries)))
    tuned = {n for n in everything if entries[n].page.startswith(TUNED_ON)}
    for name, part in (
        ("Tuned on", tuned),
        ("Held out", everything - tuned),
        ("All", everything),
        ("All but the largest event", everything - max(events, key=len)),
    ):
        own_true, own_found = (set(filter(part.issuperset, pairs)) for pairs in (true, found))
        right = len(own_true & own_found)
        print(
            f"Event pairs, {name}: {_share(right, len(own_found))} grouped are right,"
            f" and {_share(right, len(own_true))} are found"
        )


def _labels(name: str) -> list[Any]:
    return list(map(json.loads, (LABELS / name).read_text("utf-8").splitlines()))


def _labelled(entries: Sequence[Entry], places: Sequence[str]) -> set[int]:
    """Return the indexes of the entries that hold these points, each written "PAGE X Y"."""
    points = [(page, int(x), int(y)) for page, x, y in map(str.split, places)]
    return {
        n
        for n, entry in enumerate(entries)
        for page, x, y in points
        if page == entry.page
        and any(box.left <= x <= box.right and box.top <= y <= box.bottom for box in entry.boxes)
    }


def _texts(parts: Sequence[Article]) -> list[KeyedText]:
    return [
        KeyedText(one, parts[0].language) for one in (parts[0].headline or "", *passages(parts))
    ]


def _topic_figures(judged: Sequence[tuple[Standing, bool]]) -> str:
    main = [is_about for standing, is_about in judged if standing == Standing.MAIN]
    about = [standing for standing, is_about in judged if is_about]
    return (
        f"{_share(len(about), len(judged))} matches and {_share(sum(main), len(main))} main entries"
        f" are about it; {_share(sum(main), len(about))} of those are main entries,"
        f" and {about.count(Standing.NOT_NEWS)} are left out"
    )


def _share(count: int, total: int) -> str:
    return f"{count} of {total} ({count / max(total, 1):.0%})"
