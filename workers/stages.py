"""Each stage reads its input, works with no transaction open, and commits under its claim."""

import gc
from functools import lru_cache
from itertools import islice
from typing import IO, cast

from sqlalchemy.orm import Session

from core import pipeline
from core.files.packing import pack
from core.intake import open_pages
from core.models import load_recognizer, network_hash
from core.recognize.learning import Lesson, learn, line_picture
from core.recognize.svm import CharacterSvm
from store import jobs, learning, results
from store.database import Database
from store.files import StoredFile
from store.jobs import Claim, LeaseLostError, Stage
from store.settings import Settings
from store.tables import Model, StoredDocument
from workers import handover

# Enough to keep learning under a minute.
MAX_LESSONS, MAX_LESSON_PAGES = 3000, 40

# The libraries' objects live for good, and the collector would scan them again after each page.
gc.freeze()


def _document(session: Session, held: Claim) -> StoredDocument:
    if (document := session.get(StoredDocument, held.document_id)) is None:
        raise LeaseLostError
    return document


def _svm(session: Session, collection: str | None) -> CharacterSvm:
    model = learning.active(session, collection, network_hash())
    return _unpacked(model.svm, model.id) if model and model.svm else load_recognizer().svm


@lru_cache(maxsize=8)
def _unpacked(data: bytes, model_id: int) -> CharacterSvm:
    return CharacterSvm.from_bytes(data, f"model-{model_id}")


def preprocess(database: Database, held: Claim, settings: Settings) -> bool:
    with database.read() as session:
        document = _document(session, held)
    with StoredFile(database, document.file_id) as file:
        prepared = pipeline.preprocess(open_pages(cast(IO[bytes], file)), held.page, document.mode)
    packed = handover.pack_prepared(prepared)
    with database.write() as session:
        jobs.advance(session, held, Stage.SEGMENT, packed, settings.lease_seconds)
    return True


def segment(database: Database, held: Claim, settings: Settings) -> bool:
    with database.read() as session:
        document, inputs = _document(session, held), jobs.handovers(session, held)
    layout = pipeline.segment(handover.unpack_prepared(inputs[Stage.PREPROCESS]), document.mode)
    with database.write() as session:
        jobs.advance(
            session, held, Stage.RECOGNIZE, handover.pack_layout(layout), settings.lease_seconds
        )
    return True


def recognize(database: Database, held: Claim, settings: Settings) -> bool:
    with database.read() as session:
        document, inputs = _document(session, held), jobs.handovers(session, held)
        svm = _svm(session, document.collection) if document.model == "print" else None
    prepared, layout = (
        handover.unpack_prepared(inputs[Stage.PREPROCESS]),
        handover.unpack_layout(inputs[Stage.SEGMENT]),
    )
    read = pipeline.recognize(prepared, layout, held.page, document.mode, svm)
    packed = pack(read)
    with database.write() as session:
        was_last = jobs.finish(session, held, settings.lease_seconds)
        results.save_page(session, document.id, read, packed)
    return was_last


def summarize(database: Database, held: Claim, settings: Settings) -> bool:
    with database.read() as session:
        articles = results.summarized(session, _document(session, held), [])
    with database.write() as session:
        jobs.finish(session, held, settings.lease_seconds)
        # Only stories that a reviewer has changed meanwhile are summarised again.
        results.complete(session, _document(session, held), articles)
    return True


def learn_from_corrections(database: Database, held: Claim, settings: Settings) -> bool:
    with database.read() as session:
        collection = session.get_one(Model, held.model_id).collection
        current = _svm(session, collection)
    pages = islice(learning.verified_pages(database, collection), MAX_LESSON_PAGES)
    lessons = list(
        islice(
            (Lesson(line_picture(p.grey, line.band), line.text) for p in pages for line in p.lines),
            MAX_LESSONS,
        )
    )
    outcome = learn(lessons, load_recognizer(), current)
    with database.write() as session:
        jobs.finish(session, held, settings.lease_seconds)
        model = session.get_one(Model, held.model_id)
        model.network, model.lines = outcome.svm.network, len(lessons)
        model.error_before, model.error_after = outcome.error_before, outcome.error_after
        if outcome.is_better:
            model.svm = outcome.svm.to_bytes()
            learning.adopt(session, collection, model.id)
    return True
