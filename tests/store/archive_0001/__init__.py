"""Archives that release 0.1.0 made. `make.py` says how."""

import json
import lzma
import subprocess
from pathlib import Path

FOLDER = Path(__file__).parent


def restore(settings, request):
    """Put the archive into the empty database, and return the answers that the release gave."""
    name = "postgresql" if settings.database_url else "sqlite"
    if settings.database_url:
        psql = request.getfixturevalue("postgres").programs / "psql"
        subprocess.run(
            [psql, "--quiet", "--set=ON_ERROR_STOP=1", settings.database_url],
            input=_unpacked("postgresql.sql.xz"),
            stdout=subprocess.DEVNULL,
            check=True,
        )
    else:
        settings.local_file("akhbar.sqlite").write_bytes(_unpacked("sqlite.db.xz"))
    return json.loads(_unpacked(f"{name}.json.xz"))


def _unpacked(name):
    return lzma.decompress((FOLDER / name).read_bytes())
