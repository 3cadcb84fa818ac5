"""PostgreSQL behind PgBouncer, which gives each transaction whichever connection is free."""

import subprocess
import tempfile
from pathlib import Path

import pytest
from sqlalchemy import text

from store.settings import Settings
from tests.support import pages
from tests.support.needs import program
from tests.support.services import free_port, listening, until


@pytest.fixture
def settings(postgres, tmp_path):
    pgbouncer, port = program("pgbouncer"), free_port()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        Path(folder, "users").write_text('"akhbar" ""\n')
        # Clearing the connection after each transaction shows any reliance on what it kept.
        Path(folder, "pool.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={postgres.port}\n[pgbouncer]\n"
            f"listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = trust\nauth_file = users\npool_mode = transaction\n"
            "default_pool_size = 2\nserver_reset_query_always = 1\n"
        )
        with subprocess.Popen(
            [pgbouncer, "-q", "pool.ini"], cwd=folder, user=postgres.user
        ) as pool:
            try:
                until(lambda: listening(port))
                url = postgres.new_database().replace(f":{postgres.port}/", f":{port}/")
                files_url = (tmp_path / "scans").as_uri()
                yield Settings(data_dir=tmp_path / "data", database_url=url, files_url=files_url)
            finally:
                pool.kill()


def test_a_page_is_read_found_and_deleted_through_transaction_pooling(portal):
    document_id, api = portal.read(pages.saved(pages.clipping())), portal.api()
    # The driver would prepare a statement once it has run five times.
    for _ in range(7):
        hits = api.get("/api/v1/search", query_string={"q": pages.TEXTS[1].split()[0]}).json["hits"]
        assert [hit["document_id"] for hit in hits] == [document_id]
    with portal.database.read() as session:
        assert session.scalar(text("SHOW idle_in_transaction_session_timeout")) == "2min"
    assert api.delete(f"/api/v1/documents/{document_id}").status_code == 204
