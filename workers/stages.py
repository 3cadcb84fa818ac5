"""Each stage reads its input, works with no transaction open, and commits under its claim."""

import gc
import os
import time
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
from workers.handover import PageInHand
from workers.heartbeat import process_name
from workers.leases import Next

# For this long a task goes straight on to its job's next stage, which is far cheaper than a handover.
# After that it hands over, so that a slow page gives way to urgent ones and its work is kept.
TURN_SECONDS = 1.0
# This keeps learning under a minute.
MAX_LEARNT_PAGES = 40

# The libraries' objects live for good, and the collector would scan them again after each page.
gc.freeze()


class Turn:
    """One task's work on a job, which holds what its stages have made for those that follow."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self._database, self._lease = database, settings.lease_seconds
        self._ends_at = time.monotonic() + TURN_SECONDS
        self._page: PageInHand | None = None

    def do(self, held: Claim) -> Next:
        """Do the stage that is held."""
        if held.stage is Stage.LEARN:
            _learn_from_corrections(self._database, held, self._lease)
            return None
        if held.stage is Stage.SUMMARIZE:
            _summarize(self._database, held, self._lease)
            return None
        page = self._page = self._page or _take_up(self._database, held)
        if held.stage is Stage.PREPROCESS:
            page.prepared()
            return self._move_on(held, page, Stage.SEGMENT)
        if held.stage is Stage.SEGMENT:
            page.layout()
            return self._move_on(held, page, Stage.RECOGNIZE)
        return self._recognize(held, page)

    @property
    def _has_time(self) -> bool:
        return time.monotonic() < self._ends_at

    def _move_on(self, held: Claim, page: PageInHand, stage: Stage) -> Next:
        if self._has_time:
            with self._database.write() as session:
                return jobs.go_on(session, held, stage, self._lease)
        made = page.packed_for_handover()
        with self._database.write() as session:
            jobs.advance(session, held, stage, made, self._lease)
        return stage

    def _recognize(self, held: Claim, page: PageInHand) -> Next:
        """Read, assemble and store a page. Only a document's last page goes on to the summary."""
        database, document = self._database, page.document
        with database.read() as session:
            svm = _learnt_svm(session, document.collection) if document.model == "print" else None
        reading = reader_for(document.mode, svm).recognize(
            page.prepared(), page.layout(), held.page
        )
        following: Next = None

        def finish(session: Session) -> None:
            nonlocal following
            if not jobs.finish(session, held, self._lease):
                return
            if self._has_time:
                following = jobs.claim_summary(
                    session, held, self._lease, process_name(os.getpid())
                )
            else:
                following = Stage.SUMMARIZE

        read = assembly.assemble(database, document, reading)
        pages.save_reading(database, document, reading, read, finish)
        return following


def _take_up(database: Database, held: Claim) -> PageInHand:
    with database.read() as session:
        handed_over = {} if held.stage is Stage.PREPROCESS else jobs.handovers(session, held)
        return PageInHand(database, _document(session, held), held.page, handed_over)


def _summarize(database: Database, held: Claim, lease: float) -> None:
    """Join and summarise the stories that run over several pages, and end the document."""
    with database.read() as session:
        document = _document(session, held)
    completion.join_stories(database, document)
    with database.write() as session:
        jobs.finish(session, held, lease)
        completion.complete(session, _document(session, held))


def _learn_from_corrections(database: Database, held: Claim, lease: float) -> None:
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
        jobs.finish(session, held, lease)
        model = session.get_one(Model, held.model_id)
        model.network, model.lines = outcome.svm.network, outcome.line_count
        model.error_before, model.error_after = outcome.error_before, outcome.error_after
        if outcome.is_better:
            model.svm = outcome.svm.to_bytes()
            learning.adopt(session, collection, model.id)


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
