"""The tables of users, their tokens and the installation's secrets."""

from sqlalchemy.orm import Mapped, mapped_column, relationship

from store.tables.base import Base, Created, OfUser, Serial


class Secret(Base):
    __tablename__ = "secrets"
    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]


class User(Base):
    __tablename__ = "users"
    id: Mapped[Serial]
    name: Mapped[str] = mapped_column(unique=True)
    password_hash: Mapped[str]
    # Cookies carry this in place of the id, so a new one ends all the user's sessions.
    session_key: Mapped[str] = mapped_column(unique=True)
    is_admin: Mapped[bool]
    # A reader can search, read and download, and change nothing.
    is_reader: Mapped[bool] = mapped_column(default=False)
    disabled: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[Created]


class Token(Base):
    __tablename__ = "tokens"
    id: Mapped[Serial]
    user_id: Mapped[OfUser]
    digest: Mapped[str] = mapped_column(unique=True)
    hint: Mapped[str]
    name: Mapped[str] = mapped_column(default="")
    created_at: Mapped[Created]
    user: Mapped[User] = relationship(lazy="joined")


class LoginAttempt(Base):
    __tablename__ = "login_attempts"
    id: Mapped[Serial]
    name: Mapped[str] = mapped_column(index=True)
    address: Mapped[str] = mapped_column(index=True)
    created_at: Mapped[Created]
