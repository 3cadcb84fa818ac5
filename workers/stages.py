"""Each stage reads its input, works with no transaction open, and commits under its claim."""

import gc
from functools import lru_cache, partial
from itertools import islice

from sqlalchemy.orm import Session

from core import pipeline
from core.document import Page
from core.models import load_recognizer
from core.readers import reader_for
from core.recognize.learning import VerifiedPage, learn_from_pages
from core.recognize.svm import CharacterSvm
from store.database import Database
from store.originals import scans
from store.readings import assembly, pages
from store.reviewing import learning
from store.settings import Settings
from store.submissions import completion, jobs
from store.submissions.jobs import Claim, LeaseLostError, Stage
from store.tables import Model, StoredDocument
from workers import handover
from workers.leases import Work

# This keeps learning under a minute.
MAX_LEARNT_PAGES = 40

# The libraries' objects live for good, and the collector would scan them again after each page.
gc.freeze()


def preprocess(database: Database, held: Claim, settings: Settings) -> bool:
    with database.read() as session:
        document = _document(session, held)
    with scans.opened(database, document, held.page) as scan:
        prepared = reader_for(document.mode).preprocess(scan, held.page)
    packed = handover.pack_prepared(prepared)
    with database.write() as session:
        jobs.advance(session, held, Stage.SEGMENT, packed, settings.lease_seconds)
    return True


def segment(database: Database, held: Claim, settings: Settings) -> bool:
    with database.read() as session:
        document, inputs = _document(session, held), jobs.handovers(session, held)
    prepared = handover.unpack_prepared(inputs[Stage.PREPROCESS])
    packed = handover.pack_layout(reader_for(document.mode).segment(prepared))
    with database.write() as session:
        jobs.advance(session, held, Stage.RECOGNIZE, packed, settings.lease_seconds)
    return True


def recognize(database: Database, held: Claim, settings: Settings) -> bool:
    """Read, assemble and store a page. Only a document's last page goes on to the summary."""
    with database.read() as session:
        document, inputs = _document(session, held), jobs.handovers(session, held)
        svm = _learnt_svm(session, document.collection) if document.model == "print" else None
    reader = reader_for(document.mode, svm)
    prepared = handover.unpack_prepared(inputs[Stage.PREPROCESS])
    reading = reader.recognize(prepared, handover.unpack_layout(inputs[Stage.SEGMENT]), held.page)
    was_last = False

    def finish(session: Session) -> None:
        nonlocal was_last
        was_last = jobs.finish(session, held, settings.lease_seconds)

    read = assembly.assemble(database, document, reading)
    pages.save_reading(database, document, reading, read, finish)
    return was_last


def summarize(database: Database, held: Claim, settings: Settings) -> bool:
    """Join and summarise the stories that run over several pages, and end the document."""
    with database.read() as session:
        document = _document(session, held)
    completion.join_stories(database, document)
    with database.write() as session:
        jobs.finish(session, held, settings.lease_seconds)
        completion.complete(session, _document(session, held))
    return True


def learn_from_corrections(database: Database, held: Claim, settings: Settings) -> bool:
    """Fit a collection's SVM on its verified lines, and adopt it if it beats the one in use."""
    with database.read() as session:
        collection = session.get_one(Model, held.model_id).collection
        in_use = _learnt_svm(session, collection) or load_recognizer().svm

    def read_with(document: StoredDocument, number: int, svm: CharacterSvm) -> Page:
        with scans.opened(database, document, number) as scan:
            return pipeline.read_page(scan, number, document.mode, svm).page

    verified = (
        VerifiedPage(page.grey, page.lines, partial(read_with, page.document, page.number))
        for page in islice(learning.verified_pages(database, collection), MAX_LEARNT_PAGES)
    )
    outcome = learn_from_pages(verified, load_recognizer(), in_use)
    with database.write() as session:
        jobs.finish(session, held, settings.lease_seconds)
        model = session.get_one(Model, held.model_id)
        model.network, model.lines = outcome.svm.network, outcome.line_count
        model.error_before, model.error_after = outcome.error_before, outcome.error_after
        if outcome.is_better:
            model.svm = outcome.svm.to_bytes()
            learning.adopt(session, collection, model.id)
    return True


WORK: dict[Stage, Work] = {
    Stage.PREPROCESS: preprocess,
    Stage.SEGMENT: segment,
    Stage.RECOGNIZE: recognize,
    Stage.SUMMARIZE: summarize,
    Stage.LEARN: learn_from_corrections,
}


def _document(session: Session, held: Claim) -> StoredDocument:
    if (document := session.get(StoredDocument, held.document_id)) is None:
        raise LeaseLostError
    return document


def _learnt_svm(session: Session, collection: str | None) -> CharacterSvm | None:
    model = learning.active(session, collection)
    return _unpacked_svm(model.svm, model.id) if model and model.svm else None


@lru_cache(maxsize=8)
def _unpacked_svm(data: bytes, model_id: int) -> CharacterSvm:
    return CharacterSvm.from_bytes(data, f"model-{model_id}")
