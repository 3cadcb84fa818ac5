import json
import os
import pty
import shutil
import subprocess
import sys
from contextlib import suppress

import pytest
from click.testing import CliRunner
from PIL import Image

import akhbar
from akhbar.cli import akhbar as command
from core.errors import UnreadableFileError
from core.evaluation.text import split_words
from core.labels.from_result import label_page
from core.processes import ProcessPool
from tests.support import pages
from tests.support.decoder import faulty_environment
from tests.support.faulty_decoder.sitecustomize import CRASHES, CRASHES_WHEN_OPENED
from tests.support.pages import HEADLINES, TEXTS


def run(*arguments, **options):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False, **options)


def test_read_returns_the_document():
    document = akhbar.read(pages.SAMPLE, sentences=1)
    assert [(article.headline, len(article.summary)) for article in document.articles] == [
        (h, 1) for h in HEADLINES
    ]
    assert TEXTS[0] in document.text


@pytest.mark.parametrize("workers", [1, 2])
def test_bad_files_are_named_and_the_rest_get_distinct_outputs(tmp_path, workers):
    pages.clipping().save(tmp_path / "समाचार १.png")
    pages.clipping().save(tmp_path / "समाचार १.jpg")
    (tmp_path / "cut.png").write_bytes(pages.SAMPLE.read_bytes()[:5000])
    names = ["cut.png", "समाचार १.png", "absent.png", "समाचार १.jpg"]
    done = run(
        "read",
        *(tmp_path / name for name in names),
        "--out",
        tmp_path / "out",
        "--workers",
        workers,
    )
    assert done.exit_code == 1
    assert "cut.png: The image is truncated" in done.stderr
    assert "absent.png: The file cannot be opened: No such file" in done.stderr
    outputs = {path.name: path.read_text() for path in (tmp_path / "out").glob("*.txt")}
    assert outputs == dict.fromkeys(
        ["समाचार १.txt", "समाचार १~2.txt"], f"{HEADLINES[1]}\n\n{TEXTS[1]}\n"
    )


def test_an_input_is_never_overwritten(tmp_path):
    pages.clipping().save(source := tmp_path / "a.pdf")
    before = source.read_bytes()
    assert run("read", source, "--out", tmp_path, "--format", "pdf", "--overlay").exit_code == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "a.pdf",
        "akhbar-index.tsv",
        "a~2.overlay.jpg",
        "a~2.pdf",
    ]
    assert source.read_bytes() == before


def test_a_blank_page_says_so_and_keeps_its_number(tmp_path):
    (book := tmp_path / "book.tif").write_bytes(
        pages.book(Image.new("L", (300, 300), 255), pages.clipping())
    )
    done = run("read", book, "--format", "json", "--workers", 1, "--title", "सवेरा")
    result = json.loads(done.stdout)
    assert (done.exit_code, done.stderr) == (0, f"{book}, page 1: The page is blank.\n")
    assert (result["title"], [article["page"] for article in result["articles"]]) == ("सवेरा", [2])


def test_a_date_that_is_given_as_unknown_overrules_the_printed_one():
    done = run("read", pages.SAMPLE, "--format", "json", "--date", "unknown")
    result = json.loads(done.stdout)
    assert result["title"]
    assert (result["date"], result["pages"][0]["date"]) == (None, None)


def test_summarize_prints_a_sentence_a_line_however_the_file_was_saved(tmp_path):
    (text := tmp_path / "story.txt").write_text(
        f"\n{HEADLINES[0]}\n{TEXTS[0]}", "utf-8-sig", newline="\r\n"
    )
    done = run("summarize", text, "--titled", "--sentences", 3)
    assert done.stdout.splitlines() == akhbar.summarize(TEXTS[0], title=HEADLINES[0], sentences=3)
    text.write_text(f"{HEADLINES[0]}\r{TEXTS[0]}", "utf-16")
    assert run("summarize", text, "--titled", "--sentences", 3).stdout == done.stdout
    assert "Save it as UTF-8" in run("summarize", pages.SAMPLE).stderr


def test_a_titled_text_of_one_line_is_still_summarised():
    done = run("summarize", "-", "--titled", input="नदी का पानी बढ़ा।\n")
    assert done.stdout == "नदी का पानी बढ़ा।\n"


def test_a_folder_is_read_through_its_links_and_earlier_results_are_left_out(tmp_path):
    (scans := tmp_path / "scans").mkdir()
    (elsewhere := tmp_path / "elsewhere").mkdir()
    pages.clipping().save(elsewhere / "001.png")
    (scans / "linked").symlink_to(elsewhere)
    (elsewhere / "loop").symlink_to(scans)
    (scans / "notes.txt").touch()
    (scans / "lost.png").symlink_to(tmp_path / "absent")
    for _ in range(2):
        done = run("read", scans, "--out", scans, "--format", "markdown", "--overlay")
        assert (
            done.stderr
            == f"{scans}/lost.png: The file cannot be opened: No such file or directory.\n"
        )
    assert [path.name for path in scans.glob("*.md")] == ["001.md"]
    assert f"## {HEADLINES[1]}\n\n> **Summary:** " in (scans / "001.md").read_text()


def test_progress_shows_on_a_terminal_and_stays_out_of_the_result(tmp_path):
    pages.clipping().save(tmp_path / "a.png")
    screen, terminal = pty.openpty()
    arguments = [sys.executable, "-m", "akhbar", "read", tmp_path]
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(
        arguments, stdout=subprocess.PIPE, stderr=terminal, env=environment
    ) as process:
        os.close(terminal)
        shown = b""
        with suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
        assert process.stdout.read().decode() == f"{HEADLINES[1]}\n\n{TEXTS[1]}\n"
    os.close(screen)
    assert b"Reading pages" in shown


def test_errors_are_raised_under_the_public_name():
    with pytest.raises(akhbar.AkhbarError, match="language must be one of: auto, hi"):
        akhbar.read(pages.SAMPLE, language="fr")


def test_evaluate_scores_corrected_pages_and_only_their_verified_text(sample, tmp_path):
    shutil.copy(pages.SAMPLE, tmp_path / "page.png")
    (tmp_path / "page.json").write_bytes(label_page(sample, is_checked=True).to_json())
    (tmp_path / "orphan.json").write_text("{}")
    done = run("evaluate", tmp_path, "--workers", 1)
    assert (done.exit_code, "orphan.json: It needs one scan" in done.stderr) == (1, True)
    assert "100.00%  stories that came out whole (2 of 2)" in done.stdout
    assert "running text is not scored" in done.stdout
    labels = label_page(sample, {line.id for line in sample.page.lines})
    (tmp_path / "page.json").write_bytes(
        labels.to_json().replace("तालाब".encode(), "ताला".encode())
    )
    figures = json.loads(run("evaluate", tmp_path, "--json", "--workers", 1).stdout)
    words = split_words(" ".join(line.text for line in sample.page.lines))
    changed = sum("तालाब" in word for word in words)
    assert figures["wer"] == round(100 * changed / len(words), 2) > 0
    assert set(figures) == {"cer", "wer"}


@pytest.fixture
def read_as_sample(sample, monkeypatch):
    """Make each file's first page read as the sample at once, and any other page fail."""

    def read_page(pages, number, mode):
        if number > 1:
            raise UnreadableFileError("It is torn.")
        return sample

    monkeypatch.setattr(ProcessPool, "run", lambda _, work, *given, seconds: work(*given))
    monkeypatch.setattr("core.pipeline.read_page", read_page)


def test_evaluate_takes_a_result_as_a_label_only_once_it_is_edited(read_as_sample, tmp_path):
    shutil.copy(pages.SAMPLE, tmp_path / "p.png")
    run("read", tmp_path, "--out", tmp_path, "--overlay")
    done = run("evaluate", tmp_path)
    assert (done.exit_code, done.stdout) == (1, "")
    assert done.stderr.startswith(f"{tmp_path}/p.txt: This is Akhbar's own reading")
    (text := tmp_path / "p.txt").write_text(text.read_text().replace("तालाब", "ताला"))
    run("read", tmp_path, "--out", tmp_path, "--format", "json")
    done = run("evaluate", tmp_path, "--json")
    assert (done.exit_code, done.stderr, json.loads(done.stdout)["cer"] > 0) == (0, "", True)


@pytest.mark.parametrize(
    ("label", "content", "message"),
    [
        ("misnamed.txt", "पानी", "b.tif: It has no .json or .txt of the same name."),
        ("b.txt", "पानी", "b.tif, page 2: It is torn."),
        ("b.json", '{"articles": [], "page": 3}', "of page 3, which it lacks."),
        ("b.json", '{"articles": [], "page": 0}', "of page 0, which it lacks."),
    ],
)
def test_evaluate_names_what_it_cannot_score(read_as_sample, tmp_path, label, content, message):
    blank = Image.new("L", (50, 50), 255)
    blank.save(tmp_path / "a.png")
    (tmp_path / "a.txt").write_text("पानी")
    (tmp_path / "b.tif").write_bytes(pages.book(blank, blank))
    (tmp_path / label).write_text(content)
    done = run("evaluate", tmp_path, "--workers", 1)
    assert (done.exit_code, done.stderr.endswith(f"{message}\n")) == (1, True)
    assert done.stdout.startswith(f"Pages scored: {2 if label == 'b.txt' else 1}\n")


def test_markdown_of_several_files_keeps_its_paragraphs(read_as_sample, tmp_path):
    for name in ("a.png", "b.png"):
        shutil.copy(pages.SAMPLE, tmp_path / name)
    text = run("read", tmp_path, "--format", "markdown", "--workers", 1).stdout
    # A rule of dashes straight under a paragraph would make it a heading.
    assert ("---" in text, f"{TEXTS[1][-20:]}\n\n# " in text) == (False, True)


def test_a_user_and_a_token_are_made_from_a_script():
    assert run("user", "add", "मीरा", "--admin", input="long enough\n").exit_code == 0
    assert (
        run("user", "add", "मीरा", input="long enough\n").stderr
        == "Error: There is already a user called मीरा.\n"
    )
    [token] = run("token", "create", "मीरा").stdout.split()
    assert token.startswith("akh_")
    assert run("token", "create", "nobody").stderr == "Error: There is no user called nobody.\n"


def test_a_users_own_core_module_leaves_the_client_alone_and_read_says_what_is_wrong(tmp_path):
    (tmp_path / "core.py").write_text("raise SystemExit('loaded')")
    shutil.copy(pages.SAMPLE, tmp_path)
    script = "import akhbar; akhbar.Client(token='x'); print('client'); akhbar.read('sample.png')"
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout == "client\n"
    assert "'core' is hidden by another" in done.stderr


def test_a_page_or_a_file_that_crashes_its_process_fails_alone(tmp_path, monkeypatch):
    for name, value in faulty_environment(tmp_path / "notes").items():
        monkeypatch.setenv(name, value)
    (scans := tmp_path / "scans").mkdir()
    Image.new("L", (CRASHES_WHEN_OPENED, 90)).save(scans / "a.png")
    (scans / "b.tif").write_bytes(pages.book(Image.new("L", (CRASHES, 90)), pages.clipping()))
    done = run("read", scans, "--out", tmp_path / "out", "--workers", 1)
    assert done.exit_code == 1
    assert "a.png: Opening the file crashed the decoder" in done.stderr
    assert "Reading the page crashed" in done.stderr
    assert HEADLINES[1] in (tmp_path / "out/b.txt").read_text()
