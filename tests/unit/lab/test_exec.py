import os
import subprocess

import pytest

from lab.paths import EXEC


def lab_exec(cache, *command, **options):
    environment = {**os.environ, "MESHWRIGHT_CACHE": str(cache), "https_proxy": "http://proxy.invalid"}
    return subprocess.run([EXEC, *command], env=environment, capture_output=True, text=True, **options)


def write_state(cache, driver):
    (cache / "run").mkdir()
    (cache / "run/env").write_text(f"export LAB_DRIVER={driver} LAB_CONTROL=headscale\n")
    (cache / "run/node.pid").write_text(f"{os.getpid()}\n")


@pytest.mark.parametrize("killed", [False, True])
def test_without_a_live_lab_nothing_runs(tmp_path, killed):
    if killed:
        write_state(tmp_path, "native")
    result = lab_exec(tmp_path, "echo", "ran")
    assert (result.returncode, result.stdout) == (125, "")
    assert "make lab-up" in result.stderr


def test_it_keeps_folder_input_and_status_but_no_proxy(tmp_path):
    write_state(tmp_path, "kind")
    script = 'pwd; cat; echo "$LAB_CONTROL ${https_proxy-direct}"; exit 7'
    result = lab_exec(tmp_path, "sh", "-c", script, cwd=tmp_path, input="typed\n")
    assert (result.returncode, result.stdout) == (7, f"{tmp_path}\ntyped\nheadscale direct\n")
