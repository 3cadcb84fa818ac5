"""Archives that release 0.1.0 made. `make.py` says how."""

import json
import lzma
import subprocess
from pathlib import Path

FOLDER = Path(__file__).parent


def restore(settings, request):
    """Put the archive into the empty database, and return the answers that the release gave."""
    name, suffix = ("postgresql", "sql") if settings.database_url else ("sqlite", "db")
    load(_unpacked(f"{name}.{suffix}.xz"), settings, request)
    return json.loads(_unpacked(f"{name}.json.xz"))


def load(dump, settings, request):
    """Put a plain PostgreSQL dump, or a SQLite file, into the empty database."""
    if settings.database_url:
        psql = request.getfixturevalue("postgres").programs / "psql"
        subprocess.run(
            [psql, "--quiet", "--set=ON_ERROR_STOP=1", settings.database_url],
            input=dump,
            stdout=subprocess.DEVNULL,
            check=True,
        )
    else:
        settings.local_file("akhbar.sqlite").write_bytes(dump)


def _unpacked(name):
    return lzma.decompress((FOLDER / name).read_bytes())
