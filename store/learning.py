"""Each collection's corrected lines, and the versions of its character SVM."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from sqlalchemy import exists, func, select, update
from sqlalchemy.orm import Session

from core.document import Line
from core.errors import ConflictError, NotFoundError
from store import results, scans
from store.database import Database
from store.jobs import PENDING, Queue, Stage, State
from store.tables import Job, Model, StoredCorrection, StoredDocument, StoredPage, User


@dataclass(frozen=True)
class VerifiedPage:
    document: StoredDocument
    number: int
    # The upright page in grey.
    grey: np.ndarray
    lines: list[Line]


def verified_pages(database: Database, collection: str) -> Iterator[VerifiedPage]:
    """Corrected lines, and every line of an approved page. Pages with corrections come first."""
    has_corrections = exists().where(
        StoredCorrection.document_id == StoredPage.document_id,
        StoredCorrection.page == StoredPage.number,
        StoredCorrection.undone_at.is_(None),
    )
    with database.read() as session:
        found = session.execute(
            select(StoredDocument, StoredPage.number)
            .join(StoredPage)
            .where(
                func.coalesce(StoredDocument.collection, "") == collection,
                StoredDocument.model == "print",
                StoredPage.review != "rejected",
            )
            .where(has_corrections | (StoredPage.review == "approved"))
            .order_by(has_corrections.desc(), StoredDocument.created_at.desc(), StoredPage.number)
        ).all()
    for document, number in found:
        with database.read() as session:
            if not (row := session.get(StoredPage, (document.id, number))):
                continue
            page = results.current(session, row).page
        lines = [
            line
            for line in page.lines
            if line.words and (row.review == "approved" or any(w.corrected for w in line.words))
        ]
        if lines:
            grey = np.rot90(
                np.asarray(scans.scan(database, document, number, "L")), -page.rotation // 90
            )
            yield VerifiedPage(document, number, np.ascontiguousarray(grey), lines)


def request(session: Session, collection: str, user: User) -> Model:
    if session.scalar(
        select(
            exists().where(
                Job.model_id == Model.id, Model.collection == collection, Job.state.in_(PENDING)
            )
        )
    ):
        raise ConflictError("This collection is already being learnt from.")
    session.add(model := Model(collection=collection, user_id=user.id))
    session.flush()
    session.add(
        Job(model_id=model.id, stage=Stage.LEARN, state=State.WAITING, queue=Queue.INTERACTIVE)
    )
    return model


def active(session: Session, collection: str | None, network: str) -> Model | None:
    """A model that was fitted on another release's network is passed over."""
    return session.scalar(
        select(Model).where(
            Model.collection == (collection or ""), Model.active, Model.network == network
        )
    )


def adopt(session: Session, collection: str, model_id: int | None) -> None:
    """Use this version from now on, or with None the shipped SVM."""
    own = Model.collection == collection
    if model_id is not None and not session.scalar(
        select(exists().where(own, Model.id == model_id, Model.svm.is_not(None)))
    ):
        raise NotFoundError("There is no such model.")
    session.execute(update(Model).where(own).values(active=Model.id == (model_id or 0)))


def versions(session: Session) -> Sequence[tuple[Model, Job]]:
    return [
        (model, job)
        for model, job in session.execute(
            select(Model, Job).join(Job).order_by(Model.id.desc()).limit(200)
        )
    ]
