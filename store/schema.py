"""Bring a database up to this release's tables."""

from importlib import resources

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Connection, text

from core.errors import AkhbarError
from store.database import Database

_ADVISORY_LOCK = 0x414B48


def configuration(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(resources.files("migrations")).replace("%", "%%"))
    return config


def migrate(database: Database) -> None:
    """Safe to run from several processes at once."""
    with database.write() as session:
        if not database.is_sqlite:
            session.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _ADVISORY_LOCK})
        try:
            command.upgrade(configuration(session.connection()), "head")
        except CommandError as error:
            raise AkhbarError(
                f"The database was made by a newer release of Akhbar. ({error})"
            ) from error
