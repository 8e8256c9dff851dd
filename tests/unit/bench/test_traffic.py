"""The count of lost connections, from the real script with a scripted curl."""

import os

import pytest

from bench import traffic
from lab.shell import LabError, wait_for

# Fails once for each file in the folder that the URL names.
CURL = """#!/bin/sh
for url; do :; done
for failure in "$url"/*; do rm "$failure" 2>/dev/null && exit 7; done
echo "the page"
"""


@pytest.fixture
def failures(tmp_path, monkeypatch):
    (tmp_path / "curl").write_text(CURL)
    (tmp_path / "curl").chmod(0o755)
    (tmp_path / "failures").mkdir()
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.setattr(traffic, "shell_on", lambda pod, script, *arguments: ("sh", "-c", script, "sh", *arguments))
    monkeypatch.setattr(traffic, "_STEADY_REPLIES", 4)
    return tmp_path / "failures"


def test_losses_count_during_the_change_and_just_after_it_but_not_before(failures):
    (failures / "before").touch()
    with traffic.steady_requests(str(failures), pod="client", page="page") as counted:
        (failures / "during").touch()
        wait_for("the failure", lambda: not (failures / "during").exists())
        (failures / "after").touch()
    assert counted.lost == 2


def test_running_out_of_requests_is_an_error(failures, monkeypatch):
    monkeypatch.setattr(traffic, "_MOST_REQUESTS", 3)
    with pytest.raises(LabError, match="outlasted"), traffic.steady_requests(str(failures), pod="client", page="page"):
        pytest.fail("the replies never became steady")
