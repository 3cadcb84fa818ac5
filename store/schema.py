"""Bring a database up to this release's tables, or leave it exactly as it was."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import Script, ScriptDirectory
from sqlalchemy import Connection, func, inspect, select, table, text

from core.errors import AkhbarError
from store import upgrade_copies
from store.database import Database
from store.long_migrations import MIGRATIONS

_ADVISORY_LOCK = 0x414B48
# Jobs are claimed with UPDATE … RETURNING.
OLDEST_SQLITE = (3, 35)


def configuration(connection: Connection) -> Config:
    """Return Alembic's settings for working on an open connection."""
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def stored_revision(connection: Connection) -> str | None:
    """Return the revision that the database is at, or None if it holds no archive."""
    return MigrationContext.configure(connection).get_current_revision()


def pending_migrations(connection: Connection) -> list[Script]:
    """Return the migrations that the database lacks, oldest first. A newer archive is refused."""
    scripts = list(ScriptDirectory.from_config(configuration(connection)).walk_revisions())[::-1]
    known = [None, *(script.revision for script in scripts)]
    if (revision := stored_revision(connection)) not in known:
        raise AkhbarError(
            "The archive was made by a newer release of Akhbar (database revision %(revision)s),"
            " and has not been changed. Upgrade Akhbar to open it.",
            revision=revision,
        )
    return scripts[known.index(revision) :]


def migrate(database: Database) -> None:
    """Run the pending migrations in one transaction. Several processes may call this at once."""
    upgrade_copies.delete_old(database)
    # An archive that is up to date opens without a write, and so also on a full disk.
    with database.engine.connect() as connection:
        _require_supported_database(connection)
        if not pending_migrations(connection):
            return
    with _migration_transaction(database) as connection:
        if not (pending := pending_migrations(connection)):
            return
        if (revision := stored_revision(connection)) and database.file:
            upgrade_copies.keep(database.file, revision)
        rows, rules = _row_counts(connection), _sqlite_rules(connection)
        command.upgrade(configuration(connection), "head")
        if damage := _damage(connection, rows, rules, pending):
            raise AkhbarError(
                "The upgrade would have damaged the archive, so nothing was changed: %(damage)s.",
                damage=", ".join(damage),
            )


@contextmanager
def _migration_transaction(database: Database) -> Iterator[Connection]:
    """Yield a connection that holds the only right to migrate, and commit when the block ends."""
    with database.engine.connect().execution_options(writes=True) as connection:
        driver = connection.connection.driver_connection
        # The connection's settings are changed, so it must not go back to the pool.
        connection.detach()
        if database.is_sqlite and driver:
            # SQLite alters a table by dropping it, which would cascade to every row that refers to
            # it. This setting has no effect inside a transaction.
            driver.execute("PRAGMA foreign_keys=OFF")
        with connection.begin():
            if not database.is_sqlite:
                connection.execute(select(func.pg_advisory_xact_lock(_ADVISORY_LOCK)))
            yield connection


def _require_supported_database(connection: Connection) -> None:
    """Refuse a database that would take uploads, and then fail to read or keep them."""
    if connection.dialect.name == "sqlite":
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            raise AkhbarError(
                "This Python has SQLite %(version)s, and Akhbar needs 3.35 or later. Use a Python"
                " that brings its own, as `uv run --managed-python akhbar` does, or set"
                " AKHBAR_DATABASE_URL to use PostgreSQL.",
                version=sqlite3.sqlite_version,
            )
        return
    encoding = connection.scalar(text("SHOW server_encoding"))
    if encoding != "UTF8" and stored_revision(connection) is None:
        raise AkhbarError(
            "The database's encoding is %(encoding)s, and Akhbar needs UTF8. Make one with"
            " `createdb --encoding=UTF8 --template=template0 NAME`.",
            encoding=encoding,
        )


def _row_counts(connection: Connection) -> dict[str, int]:
    # The tables inside SQLite's full-text index grow and shrink as it pleases.
    names = [n for n in inspect(connection).get_table_names() if not n.startswith("article_index_")]
    return {
        name: connection.scalars(select(func.count()).select_from(table(name))).one()
        for name in names
    }


def _sqlite_rules(connection: Connection) -> set[str]:
    """Name the triggers and AUTOINCREMENT tables, as rebuilding a table silently drops both."""
    if connection.dialect.name != "sqlite":
        return set()
    query = "SELECT name FROM sqlite_master WHERE type = 'trigger' OR sql LIKE '%AUTOINCREMENT%'"
    return set(connection.scalars(text(query)))


def _damage(
    connection: Connection, rows: dict[str, int], rules: set[str], applied: Sequence[Script]
) -> list[str]:
    """List what was lost, apart from the tables and triggers that a migration names in `DISCARDS`."""
    discarded = {name for script in applied for name in getattr(script.module, "DISCARDS", ())}
    after = _row_counts(connection)
    damage = [
        f"{name} fell from {count} rows to {after.get(name, 0)}"
        for name, count in rows.items()
        if after.get(name, 0) < count and name not in discarded
    ]
    lost_rules = rules - _sqlite_rules(connection) - discarded
    damage += [f"the trigger or AUTOINCREMENT of {name} was lost" for name in sorted(lost_rules)]
    if connection.dialect.name == "sqlite":
        orphaned = set(connection.scalars(text("PRAGMA foreign_key_check")))
        damage += [f"{name} refers to rows that are missing" for name in sorted(orphaned)]
    return damage
