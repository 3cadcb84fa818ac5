"""The whole product through its public names, with the real queue."""

import json
import shutil
import subprocess
import sys
import zipfile

import pytest

from akhbar import Client
from store.settings import Settings
from tests.support import needs, pages
from tests.support.services import Site


def run(site, *arguments):
    environment = site.environment | {"AKHBAR_URL": site.url, "AKHBAR_TOKEN": site.token}
    return subprocess.run(
        [*site.command, *map(str, arguments)],
        env=environment,
        capture_output=True,
        text=True,
        timeout=240,
    )


def test_every_real_clipping_gets_its_text_and_a_summary(tmp_path):
    clippings = needs.shared("data/newspapers/clippings")
    with Site(Settings()) as site:
        site.client()
        site.start("serve")
        assert (
            run(site, "submit", clippings, "--out", tmp_path / "out", "--format", "json").returncode
            == 0
        )
    results = [json.loads(path.read_text()) for path in (tmp_path / "out").iterdir()]
    assert len(results) == len(list(clippings.glob("*.jpg")))
    assert all(
        result["pages"][0]["text"] and any(a["summary"] for a in result["articles"])
        for result in results
    )
    scored = subprocess.check_output(
        [sys.executable, needs.shared("tools/score.py"), clippings, tmp_path / "out"]
    )
    figures = json.loads(scored.splitlines()[-1])
    assert figures["words_missed"] <= 4.0
    assert figures["cer"] <= 8.0


def test_submit_takes_folders_zips_and_manifests_and_sends_nothing_twice(tmp_path):
    (folder := tmp_path / "scans").mkdir()
    shutil.copy(pages.SAMPLE, folder / "a.png")
    (folder / "empty.jpg").touch()
    (folder / "Thumbs.db").write_text("clutter")
    with zipfile.ZipFile(folder / "more.zip", "w") as archive:
        archive.writestr("../a.tif", pages.saved(pages.clipping(), "TIFF"))
        archive.writestr("copy.png", pages.SAMPLE.read_bytes())
        archive.writestr("__MACOSX/._a.tif", "clutter")
        archive.writestr("bomb.tif", bytes(8 << 20), zipfile.ZIP_BZIP2)
    (manifest := tmp_path / "list.csv").write_text(
        "file;title\nscans/a.png;सवेरा\nscans/absent.png;\n"
    )
    with Site(Settings()) as site:
        client = site.client()
        site.start("serve", "--workers", "1")
        first = run(
            site, "submit", folder, manifest, "--wait", "--out", tmp_path / "out", "--parallel", 1
        )
        again = run(site, "submit", folder)
        assert len(list(client.documents())) == 2
        assert [document.filename for document in client.documents(title="सवेरा")] == ["a.png"]
    assert first.returncode == 1
    assert [line.rpartition("/")[2] for line in first.stderr.splitlines()[1:]] == [
        "absent.png: No such file or directory",
        "empty.jpg: The file is empty.",
        "bomb.tif: It expands more than the limit of 1100 times.",
    ]
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == [
        "a.txt",
        "a~2.txt",
        "copy.txt",
    ]
    assert again.stderr.startswith("0 sent")


def test_a_backup_taken_while_running_restores_whole(settings, request, tmp_path):
    with Site(settings) as site:
        client = site.client()
        site.start("serve", "--workers", "1")
        document_id = client.wait(client.submit(pages.SAMPLE).id, timeout=90).id
        result, copy = client.result(document_id), Settings(data_dir=tmp_path / "restored")
        if settings.database_url:
            postgres = request.getfixturevalue("postgres")
            copy.database_url = postgres.new_database()
            postgres.run("pg_dump", "--format=custom", "--file=dump", settings.database_url)
            postgres.run("pg_restore", "--no-owner", f"--dbname={copy.database_url}", "dump")
        else:
            assert run(site, "backup", copy.local_file("akhbar.sqlite")).returncode == 0
            assert "File exists" in run(site, "backup", copy.local_file("akhbar.sqlite")).stderr
    with Site(copy) as restored, Client(restored.url, site.token) as client:
        restored.start("web")
        assert client.result(document_id) == result
        assert [hit["document_id"] for hit in client.search("तालाब")] == [document_id]
        assert client.export(document_id, "pdf").startswith(b"%PDF")


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_reads_and_serves(source, tmp_path):
    needs.need(needs.EVERYTHING, "AKHBAR_TEST_EVERYTHING=1, as it downloads packages")
    uv, root = needs.program("uv"), pages.SAMPLE.parents[2]
    package = f"git+{root.as_uri()}"
    if source == "wheel":
        subprocess.run([uv, "build", "--quiet", "--wheel", "--out-dir", tmp_path, root], check=True)
        [package] = tmp_path.glob("*.whl")
    subprocess.run(
        [uv, "venv", "--quiet", "--python", sys.executable, tmp_path / "venv"], check=True
    )
    subprocess.run(
        [uv, "pip", "install", "--quiet", "--python", tmp_path / "venv", package], check=True
    )
    with Site(Settings(), [tmp_path / "venv/bin/akhbar"], PYTHONPATH="") as site:
        client = site.client()
        site.start("serve", "--workers", "1")
        served = client.result(client.wait(client.submit(pages.SAMPLE).id, timeout=120).id)
        assert json.loads(run(site, "read", pages.SAMPLE, "--format", "json").stdout) == served
    assert [article["text"] for article in served["articles"]] == pages.TEXTS
