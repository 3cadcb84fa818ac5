import os
import subprocess
import sys

from training.paths import ROOT


def printed_by(code):
    clean = {name: value for name, value in os.environ.items() if not name.startswith("ORT_")}
    command = [sys.executable, "-c", f"import os, sys; {code}"]
    return subprocess.check_output(command, env=clean, cwd=ROOT, text=True).strip()


def test_onnx_runtime_is_told_to_report_nothing_before_it_loads():
    code = "import core; print(os.environ['ORT_DISABLE_TELEMETRY'], 'onnxruntime' in sys.modules)"
    assert printed_by(code) == "1 False"


def test_the_command_loads_no_numpy_before_its_threads_are_set():
    assert (
        printed_by("import akhbar.cli, akhbar.commands.reading; print('numpy' in sys.modules)")
        == "False"
    )
