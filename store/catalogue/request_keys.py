"""Recognise a request that is sent again, by the key that its sender gave it."""

import hashlib
import json

from sqlalchemy import select
from sqlalchemy.orm import Session

from core.errors import AkhbarError
from store.tables import StoredDocument, UploadKey


def hash_of(*parts: object) -> str:
    """Return a hash of some JSON values, which has the form of a public id."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:24]


def remember(session: Session, document: StoredDocument, key: str, fingerprint: str) -> None:
    """Keep an upload's key for as long as its document. A key that is taken is an IntegrityError."""
    stored_key = hash_of(document.user_id, key)
    session.add(UploadKey(key=stored_key, fingerprint=fingerprint, document_id=document.id))
    session.flush()


def document_of(
    session: Session, user_id: int, key: str, fingerprint: str
) -> StoredDocument | None:
    """Return the document that a user has uploaded with this key, if the upload was the same."""
    if (row := session.get(UploadKey, hash_of(user_id, key))) is None:
        return None
    if row.fingerprint != fingerprint:
        raise AkhbarError("This Idempotency-Key was used for another file, or with other fields.")
    return session.scalar(select(StoredDocument).filter_by(id=row.document_id))
