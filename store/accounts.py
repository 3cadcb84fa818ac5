"""Users, their API tokens, and logging in."""

import hashlib
import secrets
import unicodedata
from collections.abc import Sequence
from functools import cache

import regex
from sqlalchemy import delete, exists, func, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session
from werkzeug.security import check_password_hash, generate_password_hash

from core.errors import AkhbarError, ConflictError, NotFoundError, ThrottledError
from store.database import Database, Now, upsert
from store.tables import LoginAttempt, Secret, Token, User

MIN_PASSWORD, MAX_PASSWORD = 8, 1000
# Failed logins allowed in the window: for one name from one address, for an address, for a name.
WINDOW_SECONDS, PAIR_LIMIT, ADDRESS_LIMIT, NAME_LIMIT = 600, 5, 50, 100
_NAME = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}._@ -]{0,63}")


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _normal(text: str) -> str:
    """Keyboards differ in how they compose Devanagari."""
    return unicodedata.normalize("NFC", text)


def _hash_password(password: str) -> str:
    if not MIN_PASSWORD <= len(password) <= MAX_PASSWORD:
        raise AkhbarError(
            "A password needs %(least)s to %(most)s characters.",
            least=MIN_PASSWORD,
            most=MAX_PASSWORD,
        )
    return generate_password_hash(_normal(password))


def add_user(session: Session, name: str, password: str, is_admin: bool = False) -> User:
    if not _NAME.fullmatch(name := _normal(name).strip()):
        raise AkhbarError("A name has up to 64 letters, digits, spaces, dots, hyphens, _ and @.")
    user = User(
        name=name,
        password_hash=_hash_password(password),
        session_key=secrets.token_hex(16),
        is_admin=is_admin,
    )
    session.add(user)
    try:
        session.flush()
    except IntegrityError as error:
        raise ConflictError("There is already a user called %(name)s.", name=name) from error
    return user


def user_named(session: Session, name: str) -> User:
    user = session.scalar(select(User).where(User.name == _normal(name).strip()))
    if user is None:
        raise NotFoundError("There is no user called %(name)s.", name=name)
    return user


def all_users(session: Session) -> Sequence[User]:
    return session.scalars(select(User).order_by(User.name)).all()


def set_password(user: User, password: str) -> None:
    user.password_hash = _hash_password(password)
    end_sessions(user)


def end_sessions(user: User) -> None:
    user.session_key = secrets.token_hex(16)


def set_disabled(user: User, disabled: bool, by: User) -> None:
    if user.id == by.id:
        raise AkhbarError("You cannot disable your own account.")
    user.disabled = disabled
    end_sessions(user)


def user_of_session(session: Session, key: str) -> User | None:
    return session.scalar(select(User).where(User.session_key == key, ~User.disabled))


@cache
def _decoy_hash() -> str:
    return generate_password_hash(secrets.token_hex())


def log_in(database: Database, name: str, password: str, address: str) -> User | None:
    name = _normal(name).strip()
    name = name if _NAME.fullmatch(name) else ""
    same_name, same_address = LoginAttempt.name == name, LoginAttempt.address == address
    # The attempt is recorded before it is judged, so that parallel guesses all count.
    with database.write() as session:
        session.execute(
            delete(LoginAttempt).where(LoginAttempt.created_at < Now() - WINDOW_SECONDS)
        )
        for where, limit in (
            (same_name & same_address, PAIR_LIMIT),
            (same_address, ADDRESS_LIMIT),
            (same_name, NAME_LIMIT),
        ):
            if session.scalars(select(func.count()).where(where)).one() >= limit:
                raise ThrottledError("Too many failed logins. Try again in ten minutes.")
        session.add(LoginAttempt(name=name, address=address))
        user = session.scalar(select(User).where(User.name == name, ~User.disabled))
    # An unknown name takes as long as a wrong password.
    matches = check_password_hash(user.password_hash if user else _decoy_hash(), _normal(password))
    if not (user and matches):
        return None
    with database.write() as session:
        session.execute(delete(LoginAttempt).where(same_name & same_address))
    return user


def create_token(session: Session, user: User) -> str:
    """Only a digest is kept, so the token can be shown only now."""
    token = "akh_" + secrets.token_urlsafe(32)
    session.add(Token(user_id=user.id, digest=_digest(token), hint=token[:8]))
    return token


def tokens_visible_to(session: Session, viewer: User) -> Sequence[Token]:
    query = select(Token).order_by(Token.id)
    return session.scalars(
        query if viewer.is_admin else query.where(Token.user_id == viewer.id)
    ).all()


def revoke_token(session: Session, token_id: int, viewer: User) -> None:
    token = next((t for t in tokens_visible_to(session, viewer) if t.id == token_id), None)
    if token is None:
        raise NotFoundError("There is no such token.")
    session.delete(token)


def user_of_token(session: Session, token: str) -> User | None:
    return session.scalar(
        select(User).join(Token).where(Token.digest == _digest(token), ~User.disabled)
    )


def cookie_key(session: Session) -> str:
    """Made at random when the database is, and shared by all web servers."""
    return session.get_one(Secret, "cookie_key").value


def has_admin(session: Session) -> bool:
    return bool(session.scalar(select(exists().where(User.is_admin))))


def new_setup_token(session: Session) -> str | None:
    """A token that creates the first admin, or None if there is one."""
    if has_admin(session):
        return None
    token = secrets.token_urlsafe(24)
    upsert(session, Secret, "name", name=f"setup {_digest(token)}", value="")
    return token


def check_setup_token(session: Session, token: str) -> None:
    if has_admin(session) or session.get(Secret, f"setup {_digest(token)}") is None:
        raise NotFoundError("This link has been used, or is not valid.")


def create_first_admin(session: Session, token: str, name: str, password: str) -> User:
    session.get_one(Secret, "cookie_key", with_for_update=True)
    check_setup_token(session, token)
    session.execute(delete(Secret).where(Secret.name.startswith("setup ")))
    return add_user(session, name, password, is_admin=True)
