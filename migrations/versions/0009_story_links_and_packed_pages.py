"""One table of links between stories' parts, and every page and correction in today's form.

This migration uses the product's own code to pack pages, replay corrections and make search keys.
If a change to that code breaks it, the tests that open the releases' archives fail. Before the packed
format changes again, copy the present packing into `migrations`, and use that copy here.
"""

import json
import zlib
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
import sqlalchemy as sa
from alembic import op

from core.document import Article, ReadPage
from core.review.corrections import derive_page, parse
from store import long_migrations
from store.index import index_terms
from store.readings.page_packing import unpack_assembly

revision = "0009"
down_revision = "0008"
# Links between files move to `story_links`. A story's parts become one entry of the index.
DISCARDS = ("file_jumps", "article_index")

BATCH_PAGES = 100
THIS_PAGE = "document_id = :document_id AND {} = :number"
# Links between files that different people see were not stored. The running service finds them when
# it places each document again, as the revision before this one asks.
LINKS = """
INSERT INTO story_links (start_id, rest_id, is_reviewers, is_indexed)
SELECT a.id, b.id, coalesce(a.linked_to = b.key, false), true
FROM articles a JOIN articles b ON b.document_id = a.document_id AND b.key = a.continued_in
UNION
SELECT start_id, rest_id, linked_to IS NOT NULL, true FROM file_jumps JOIN articles ON id = start_id
"""
# Release 0.1.0 kept a verdict on the page alone.
VERDICTS = """
INSERT INTO corrections (document_id, page, user_id, change, created_at)
SELECT document_id, number, reviewer_id, :start || review || :end, reviewed_at FROM pages
WHERE review <> 'unreviewed' AND NOT EXISTS (
    SELECT 1 FROM corrections c WHERE c.document_id = pages.document_id AND c.page = pages.number
    AND c.undone_at IS NULL AND c.change LIKE :start || '%'
)
"""
# Corrections to a masthead now change how its page is cited. The running service derives a page
# again if its format is an earlier one.
REFRESH_CORRECTED = """
UPDATE pages SET format = 1 WHERE format = 2 AND (document_id, number) IN (
    SELECT document_id, page FROM corrections WHERE undone_at IS NULL AND change NOT LIKE :verdict
)
"""


def _run(statement: str, values: Any = None) -> Any:  # noqa: ANN401
    return op.get_bind().execute(sa.text(statement), values)


def upgrade() -> None:
    _move_links()
    op.add_column("articles", sa.Column("boxes_before_merge", sa.Text))
    _repack_pages()
    _convert_corrections()
    _run(VERDICTS, {"start": '{"kind":"verdict","state":"', "end": '","before":"unreviewed"}'})
    oldest = _run("SELECT document_id, number FROM pages WHERE format < 2").all()
    for page in long_migrations.with_progress(oldest, len(oldest), "Indexing pages of 0.1.0"):
        _complete_page(page._asdict())
    _run(REFRESH_CORRECTED, {"verdict": '{"kind":"verdict"%'})


def _move_links() -> None:
    def end(name: str) -> sa.Column[int]:
        key = sa.ForeignKey("articles.id", ondelete="CASCADE", name=f"fk_story_links_{name}")
        return sa.Column(name, sa.Integer, key, nullable=False)

    op.create_table(
        "story_links",
        end("start_id"),
        end("rest_id"),
        sa.Column("is_reviewers", sa.Boolean, nullable=False),
        sa.Column("is_indexed", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("start_id", "rest_id", name="pk_story_links"),
    )
    op.create_index("ix_story_links_rest_id", "story_links", ["rest_id"])
    _run(LINKS)
    op.drop_table("file_jumps")
    for name in ("continued_in", "continued_from", "continues_elsewhere"):
        op.drop_column("articles", name)


def _repack_pages() -> None:
    count = _run("SELECT count(*) FROM pages").scalar_one()
    store = f"UPDATE pages SET machine = :machine, reading = :reading WHERE {THIS_PAGE.format('number')}"
    with long_migrations.converter("old_pages", "repacked_page", count) as repack:
        rows = (row for batch in _batches_of_pages() for row in repack(batch))
        for row in long_migrations.with_progress(rows, count, "Upgrading stored pages"):
            _run(store, row)


def _batches_of_pages() -> Iterator[list[dict[str, Any]]]:
    batch = (
        "SELECT document_id, number, machine, reading FROM pages"
        " WHERE (document_id, number) > (:document_id, :number)"
        f" ORDER BY document_id, number LIMIT {BATCH_PAGES}"
    )
    after = {"document_id": "", "number": 0}
    while rows := [row._asdict() for row in _run(batch, after)]:
        yield rows
        after = {name: rows[-1][name] for name in after}


def _machine(page: dict[str, Any]) -> ReadPage:
    query = f"SELECT machine FROM pages WHERE {THIS_PAGE.format('number')}"
    return unpack_assembly(_run(query, page).scalar_one())


def _corrections(page: dict[str, Any]) -> Sequence[Any]:
    columns = "id, change, created_at, undone_at"
    return _run(
        f"SELECT {columns} FROM corrections WHERE {THIS_PAGE.format('page')} ORDER BY id", page
    ).all()


def _convert_corrections() -> None:
    old_corrections = long_migrations.module("old_corrections")
    starts = {kind: f'{{"kind":"{kind}"%' for kind in old_corrections.OLD_KINDS}
    is_old = " OR ".join(f"change LIKE :{kind}" for kind in starts)
    found = _run(
        f"SELECT DISTINCT document_id, page AS number FROM corrections WHERE {is_old}", starts
    )
    for page in (row._asdict() for row in found.all()):
        stored = _corrections(page)
        changes = old_corrections.converted(_machine(page), [row[1:] for row in stored])
        rows = [{"id": row.id, "change": new} for row, new in zip(stored, changes, strict=True)]
        _run("UPDATE corrections SET change = :change WHERE id = :id", rows)


def _complete_page(page: dict[str, Any]) -> None:
    """Give a page of release 0.1.0 its size, its text, its stories' boxes and today's search keys.

    Its format stays as it is, so the running service later adds its text that is in no story.
    """
    changes = [parse(row.change) for row in _corrections(page) if row.undone_at is None]
    read = derive_page(_machine(page), changes).page
    values = {"width": read.width, "height": read.height, "text": zlib.compress(read.text.encode())}
    columns = "width = :width, height = :height, text = :text"
    _run(f"UPDATE pages SET {columns} WHERE {THIS_PAGE.format('number')}", page | values)
    boxes = {block.id: block.box for block in read.blocks}
    for row in _run(
        f"SELECT id, packed FROM articles WHERE {THIS_PAGE.format('page')}", page
    ).all():
        own = [boxes[n] for n in _article(row.packed).block_ids if n in boxes]
        _run(
            "UPDATE articles SET boxes = :boxes WHERE id = :id",
            {"id": row.id, "boxes": json.dumps(own)},
        )
        _remove_from_index(row.id)
        if not _run("SELECT 1 FROM story_links WHERE rest_id = :id", {"id": row.id}).first():
            _add_to_index(row.id, index_terms.keys_of_story(list(_parts_from(row)), ()))


def _article(packed: bytes) -> Article:
    return msgspec.json.decode(zlib.decompress(packed), type=Article)


def _parts_from(row: Any) -> Iterator[Article]:  # noqa: ANN401
    """Yield a row's part of a story, and then each part that continues it."""
    rest = "SELECT id, packed FROM story_links JOIN articles ON id = rest_id WHERE start_id = :id"
    while row:
        yield _article(row.packed)
        row = _run(rest, {"id": row.id}).first()


def _remove_from_index(row_id: int) -> None:
    row = {"id": row_id}
    _run("DELETE FROM article_index_entries WHERE rowid = :id", row)
    if op.get_bind().dialect.name != "sqlite":
        _run("DELETE FROM article_index WHERE rowid = :id", row)
    elif packed := _run("SELECT index_keys FROM articles WHERE id = :id", row).scalar():
        _run(
            "INSERT INTO article_index (article_index, rowid, headline, body, alternatives, prefixed)"
            " VALUES ('delete', :id, :headline, :body, :alternatives, :prefixed)",
            row | index_terms.columns(*zlib.decompress(packed).decode().split("\n")),
        )
        _run("UPDATE articles SET index_keys = NULL WHERE id = :id", row)


def _add_to_index(row_id: int, keys: index_terms.Keys) -> None:
    row: dict[str, Any] = {"id": row_id}
    entry = "SELECT id, document_id, page, kind FROM articles WHERE id = :id"
    _run(f"INSERT INTO article_index_entries {entry}", row)
    if op.get_bind().dialect.name != "sqlite":
        insert = "INSERT INTO article_index (rowid, terms) VALUES (:id, CAST(:terms AS tsvector))"
        _run(insert, row | {"terms": index_terms.vector(keys)})
        return
    _run(
        "INSERT INTO article_index (rowid, headline, body, alternatives, prefixed)"
        " VALUES (:id, :headline, :body, :alternatives, :prefixed)",
        row | index_terms.columns(*keys),
    )
    packed = zlib.compress("\n".join(keys).encode())
    _run("UPDATE articles SET index_keys = :keys WHERE id = :id", row | {"keys": packed})
