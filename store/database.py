"""Connections and transactions, on SQLite and PostgreSQL."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, Float, create_engine, event, make_url, text
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.orm import Session
from sqlalchemy.sql.functions import FunctionElement

from core.errors import AkhbarError
from store.disk import Disk
from store.outages import is_disk_full
from store.settings import Settings

SQLITE_NAME = "akhbar.sqlite"
_SQLITE_PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=FULL",
    "foreign_keys=ON",
    "journal_size_limit=67108864",
    # Deleted text is overwritten, and does not linger in the file's free pages.
    "secure_delete=ON",
)
_POSTGRESQL_SETTINGS = {
    # A frozen process must not hold its row locks for ever.
    "idle_in_transaction_session_timeout": "120s",
    # Compiling a query to machine code takes far longer here than it ever saves.
    "jit": "off",
}
_POSTGRESQL_WHEREABOUTS = (
    "SELECT system_identifier, current_setting('port'), oid"
    " FROM pg_control_system(), pg_database WHERE datname = current_database()"
)


class Now(FunctionElement[float]):
    """Seconds since 1970 by the database's clock, which all hosts share."""

    type = Float()
    inherit_cache = True


compiles(Now, "sqlite")(lambda *_, **__: "((julianday('now') - 2440587.5) * 86400)")
compiles(Now, "postgresql")(lambda *_, **__: "date_part('epoch', clock_timestamp())")


class Database:
    """The configured database. With `create` false, a SQLite file that is missing is an error."""

    def __init__(self, settings: Settings, create: bool = True, url: URL | None = None) -> None:
        url = url or _url(settings)
        self.settings = settings
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.file = Path(url.database or "") if self.is_sqlite else None
        self.disk = Disk(self.file)
        if self.file:
            if not (create or self.file.exists()):
                raise AkhbarError(
                    "There is no archive at %(path)s. Check AKHBAR_DATA_DIR.", path=str(self.file)
                )
            self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            make_private(self.file)
            self.disk.tend_reserve()
        self.engine = _sqlite_engine(url) if self.is_sqlite else _postgresql_engine(url)
        self._writer = self.engine.execution_options(writes=True)

    @contextmanager
    def read(self) -> Iterator[Session]:
        """Yield a session that takes no write lock."""
        with Session(self.engine, info={"disk": self.disk}) as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """Yield a session with one transaction, which is committed when the block ends."""
        self.disk.tend_reserve()
        session = Session(self._writer, expire_on_commit=False, info={"disk": self.disk})
        try:
            with session, session.begin():
                yield session
        except DBAPIError as error:
            if is_disk_full(error):
                self.disk.note_failed_write()
            raise

    def empty_journal(self) -> None:
        """Erase SQLite's journal, which holds earlier states of the file, unless it is in use."""
        if self.file:
            with closing(sqlite3.connect(self.file, timeout=0.2)) as connection:
                connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def make_private(file: Path) -> None:
    """Create a SQLite file that only its owner can read, or close an existing one to others."""
    # Closing any descriptor of a database drops this process's locks on it, so an existing file is
    # never opened here.
    with suppress(FileExistsError):
        os.close(os.open(file, os.O_CREAT | os.O_EXCL, 0o600))
    for suffix in ("", "-wal", "-shm"):
        # A file that belongs to another account stays as that account has set it.
        with suppress(FileNotFoundError, PermissionError):
            path = file.with_name(file.name + suffix)
            if path.stat().st_mode & 0o077:
                path.chmod(0o600)


def copy_sqlite(source: Path, target: Path) -> None:
    """Copy a SQLite database, as it is at one moment, to a new file that only its owner can read."""
    # It holds password hashes and the cookie key. An existing file is never overwritten.
    target.touch(0o600, exist_ok=False)
    try:
        with closing(sqlite3.connect(source)) as connection:
            connection.execute("VACUUM INTO ?", [str(target)])
    except BaseException:
        target.unlink()
        raise


def _url(settings: Settings) -> URL:
    if not settings.database_url:
        return URL.create("sqlite", database=str(settings.data_dir.resolve() / SQLITE_NAME))
    with suppress(ArgumentError, ValueError):
        url = make_url(settings.database_url)
        if url.drivername == "sqlite" and url.database:
            return url
        if url.drivername.startswith("postgres"):
            return url.set(drivername="postgresql+psycopg")
    raise AkhbarError("AKHBAR_DATABASE_URL must start with postgresql:// or sqlite://.")


def _sqlite_engine(url: URL) -> Engine:
    # The wait is far longer than any write, except another process's upgrade of a large archive.
    engine = create_engine(
        url, connect_args={"timeout": 120}, hide_parameters=True, max_overflow=30
    )
    event.listen(engine, "connect", _configure_sqlite)
    event.listen(engine, "begin", _begin_sqlite)
    return engine


def _postgresql_engine(url: URL) -> Engine:
    """Return an engine that keeps no state between transactions, as poolers like PgBouncer need."""
    engine = create_engine(
        url.set(query={"connect_timeout": "5", **url.query, "client_encoding": "UTF8"}),
        connect_args={"prepare_threshold": None},
        hide_parameters=True,
        max_overflow=30,
        pool_pre_ping=True,
    )
    given = " ".join(url.normalized_query.get("options") or [os.environ.get("PGOPTIONS", "")])
    # What the user's own options set is left as they set it.
    statements = "; ".join(
        f"SET LOCAL {name} = '{value}'"
        for name, value in _POSTGRESQL_SETTINGS.items()
        if f"{name}=" not in given.replace("-", "_")
    )
    if statements:
        event.listen(engine, "begin", lambda connection: connection.exec_driver_sql(statements))
    return engine


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    # The driver's own BEGIN comes after a transaction's first reads, which loses updates.
    connection.isolation_level = None
    for pragma in _SQLITE_PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")


def whereabouts(connection: Connection) -> str:
    """Return where the database is, in words that differ for a copy of its file or of its dump."""
    if connection.dialect.name == "sqlite":
        # Containers give different volumes the same path, but their files have different numbers.
        file = Path(connection.engine.url.database or "").resolve()
        return f"{file.as_uri()}, inode {file.stat().st_ino}"
    # The server's own port, as clients may reach one server under several addresses.
    cluster, port, number = connection.execute(text(_POSTGRESQL_WHEREABOUTS)).one()
    return f"PostgreSQL cluster {cluster}, port {port}, database {number}"


def is_sqlite(session: Session) -> bool:
    return session.get_bind().dialect.name == "sqlite"


def has_room(session: Session, size: int = 0) -> bool:
    """Return whether the database can grow by `size` bytes and still keep its reserve."""
    disk: Disk = session.info["disk"]
    if disk.has_room(size, reusable=0):
        return True
    reusable = "SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size"
    return disk.has_room(size, session.scalars(text(reusable)).one())


def is_full(session: Session) -> bool:
    """Return whether the disk is too full for reading pages, or has just refused a write."""
    return session.info["disk"].has_just_failed() or not has_room(session)


def insert_into(session: Session, table: type[Any]) -> sqlite.Insert | postgresql.Insert:
    """Return an INSERT that has this database's ON CONFLICT clauses."""
    return sqlite.insert(table) if is_sqlite(session) else postgresql.insert(table)


def upsert(session: Session, table: type[Any], key: str, **values: object) -> None:
    """Insert a row or overwrite it. Either way it stays locked until the commit."""
    insert = insert_into(session, table).values(values)
    session.execute(insert.on_conflict_do_update(index_elements=[key], set_=values))
