"""Connections and transactions, on SQLite and PostgreSQL."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Float, create_engine, event, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.orm import Session
from sqlalchemy.sql.functions import FunctionElement

from core.errors import AkhbarError
from store.settings import Settings


class Now(FunctionElement[float]):
    """Seconds since 1970 by the database's clock, which all hosts share."""

    type = Float()
    inherit_cache = True


compiles(Now, "sqlite")(lambda *_, **__: "((julianday('now') - 2440587.5) * 86400)")
compiles(Now, "postgresql")(lambda *_, **__: "date_part('epoch', clock_timestamp())")


class Database:
    def __init__(self, settings: Settings) -> None:
        url = _url(settings)
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.file = Path(url.database or "") if self.is_sqlite else None
        if self.is_sqlite:
            # Long enough for the largest upload to be written by another process.
            self.engine = create_engine(
                url, connect_args={"timeout": 120}, hide_parameters=True, max_overflow=30
            )
            event.listen(self.engine, "connect", _configure_sqlite)
            event.listen(self.engine, "begin", _begin_sqlite)
        else:
            # A frozen process must not hold its row locks for ever.
            arguments = {
                "connect_timeout": 5,
                "options": "-c idle_in_transaction_session_timeout=120s",
            }
            self.engine = create_engine(
                url,
                connect_args=arguments,
                hide_parameters=True,
                max_overflow=30,
                pool_pre_ping=True,
            )
        self._writer = self.engine.execution_options(writes=True)

    @contextmanager
    def read(self) -> Iterator[Session]:
        with Session(self.engine) as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One transaction, committed when the block ends."""
        with Session(self._writer, expire_on_commit=False) as session, session.begin():
            yield session


def _url(settings: Settings) -> URL:
    if not settings.database_url:
        return URL.create("sqlite", database=str(settings.local_file("akhbar.sqlite")))
    if not settings.database_url.startswith(("sqlite:", "postgres")):
        raise AkhbarError("AKHBAR_DATABASE_URL must start with postgresql:// or sqlite://.")
    url = make_url(settings.database_url)
    return url if url.drivername == "sqlite" else url.set(drivername="postgresql+psycopg")


def _configure_sqlite(connection: Any, _: object) -> None:  # noqa: ANN401
    # The driver's own BEGIN comes after a transaction's first reads, which loses updates.
    connection.isolation_level = None
    for pragma in (
        "journal_mode=WAL",
        "synchronous=FULL",
        "foreign_keys=ON",
        "journal_size_limit=67108864",
    ):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    connection.exec_driver_sql(
        "BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN"
    )


def is_sqlite(session: Session) -> bool:
    return session.get_bind().dialect.name == "sqlite"


def upsert(session: Session, table: type[Any], key: str, **values: object) -> None:
    """Insert a row or overwrite it. Either way it stays locked until the commit."""
    insert = sqlite.insert(table) if is_sqlite(session) else postgresql.insert(table)
    session.execute(insert.values(values).on_conflict_do_update(index_elements=[key], set_=values))
