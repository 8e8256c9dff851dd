import json
from datetime import UTC, datetime

import pytest

from bench.audit import Activity


def entry(verb, resource, name="web", namespace="tailscale", query="", second=1):
    target = {"resource": resource, "namespace": namespace, "name": name}
    answered = f"2027-01-02T08:00:{second:02}.250000Z"
    return json.dumps({"verb": verb, "objectRef": target, "requestURI": f"/api{query}", "stageTimestamp": answered})


@pytest.fixture
def log(tmp_path):
    file = tmp_path / "audit.jsonl"
    file.write_text(entry("create", "secrets", second=59) + "\n")
    return file


def append(activity, text):
    with activity.log.open("a") as file:
        file.write(text)
    activity.catch_up()


@pytest.mark.parametrize(
    ("line", "requests", "writes", "dry_runs"),
    [
        (entry("get", "secrets"), 1, 0, 0),
        (entry("update", "services"), 1, 1, 0),
        (entry("deletecollection", "secrets"), 1, 1, 0),
        (entry("patch", "statefulsets", query="?dryRun=All&force=true"), 1, 0, 1),
        (entry("watch", "services"), 0, 0, 0),
        (entry("update", "leases", "meshwright"), 0, 0, 0),
        (entry("create", "events", "meshwright.18a4f"), 0, 0, 0),
        (entry("create", "events", "web.18a4f"), 1, 1, 0),
        (entry("create", "events", "meshwright.18a4f", namespace="default"), 1, 1, 0),
        (json.dumps({"verb": "get", "requestURI": "/apis", "stageTimestamp": "2027-01-02T08:00:00Z"}), 1, 0, 0),
    ],
)
def test_what_counts(log, line, requests, writes, dry_runs):
    activity = Activity(log)
    append(activity, line + "\n")
    assert (activity.requests, activity.writes, activity.dry_runs) == (requests, writes, dry_runs)


def test_the_last_answer_is_the_latest_that_counts(log):
    activity = Activity(log)
    lines = [entry("get", "pods", second=5), entry("get", "pods", second=3), entry("watch", "pods", second=9)]
    append(activity, "\n".join([*lines, ""]))
    assert activity.last_answer == datetime(2027, 1, 2, 8, 0, 5, 250000, UTC).timestamp()


def test_a_half_written_line_counts_once_it_is_whole(log):
    activity, line = Activity(log), entry("update", "services") + "\n"
    append(activity, line[:20])
    assert activity.writes == 0
    append(activity, line[20:])
    activity.catch_up()
    assert activity.writes == 1
