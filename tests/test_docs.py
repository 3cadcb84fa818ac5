"""The manual's links lead somewhere, and its index leads to every page."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DOCS = ROOT / "docs"
PAGES = [
    *ROOT.glob("*.md"),
    *(page for folder in ("docs", "core", "training") for page in (ROOT / folder).rglob("*.md")),
]


def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    """Return the anchors that GitHub makes of a page's headings."""
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Yield the file and the anchor of each relative link."""
    for path, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", prose(page)):
        yield (page.parent / path).resolve() if path else page, anchor


def test_every_relative_link_and_anchor_resolves():
    broken = [
        f"{page.relative_to(ROOT)}: {target.name}#{anchor}"
        for page in PAGES
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_every_page_of_the_manual_is_listed_in_the_index_or_the_benchmarks():
    lists = [DOCS / "index.md", DOCS / "benchmarks.md"]
    listed = {target for page in lists for target, _ in links(page)}
    assert set(DOCS.rglob("*.md")) - listed == {DOCS / "index.md"}
