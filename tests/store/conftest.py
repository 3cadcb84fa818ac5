import os
import secrets

import pytest

from tests.support import s3


@pytest.fixture(scope="session")
def s3_server():
    with s3.running() as variables:
        yield variables


@pytest.fixture
def use_s3(monkeypatch):
    """Return a function that points the client at a server, and returns a new place there."""

    def use(variables):
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            monkeypatch.delenv(name)
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return f"s3://{s3.BUCKET}/{secrets.token_hex(4)}/archive"

    return use


@pytest.fixture
def s3_url(s3_server, use_s3):
    return use_s3(s3_server)


@pytest.fixture
def folder_url(tmp_path):
    return (tmp_path / "पुराने scans").as_uri()


@pytest.fixture(params=["folder_url", "s3_url"])
def url(request):
    return request.getfixturevalue(request.param)
