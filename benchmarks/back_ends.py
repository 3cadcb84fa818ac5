"""Private, empty installations on each back end."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from store.settings import Settings
from tests.support.services import Postgres, Redis

BACK_ENDS = ("SQLite", "PostgreSQL and Redis")


@contextmanager
def installation(back_end: str) -> Iterator[tuple[Settings, Any]]:
    """Its settings, and its Redis server if it has one."""
    with tempfile.TemporaryDirectory() as folder:
        if back_end == "SQLite":
            yield Settings(data_dir=Path(folder), database_url=None, broker_url=None), None
            return
        with Postgres.running() as postgres, Redis.running() as redis:
            yield (
                Settings(
                    data_dir=Path(folder),
                    database_url=postgres.new_database(),
                    broker_url=redis.url,
                ),
                redis,
            )
