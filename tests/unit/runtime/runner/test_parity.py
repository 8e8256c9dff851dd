"""The same roles make the same requests, with the same results, on both runners."""

import pytest

from tests.unit.runtime.harness import Runner

TEXT = "{{ 7*7 }} {% raw %} '\"\\ é\n#: ["
CASES = {
    "flow": ("flow", {"size": 3}),
    "includes": ("includes", {}),
    "rescued": ("failures", {"ending": "rescued"}),
    "exception": ("failures", {"ending": "exception"}),
    "undefined": ("failures", {"ending": "undefined"}),
    "explained": ("failures", {"ending": "explained"}),
    "text": ("text", {"text": TEXT, "labels": {"{{ 6*6 }}": "{{ 5*5 }}"}}),
    "secrets": ("secrets", {}),
    "success": ("shared", {"shared_whom": "you"}),
}


@pytest.fixture(scope="module")
def runs():
    roles = {role for role, _ in CASES.values()}
    with Runner(roles) as resident, Runner(roles, MESHWRIGHT_RUNNER="stock") as stock:
        started = {
            name: [runner.start(*case, name=name) for runner in (resident, stock)] for name, case in CASES.items()
        }
        yield {name: [run.finish() for run in pair] for name, pair in started.items()}


def observed(run):
    line = {key: value for key, value in run.line.items() if key not in ("ts", "seconds", "queued_seconds")}
    return {"requests": run.requests, "line": line, "verdict": run.verdict}


def seen(run):
    return [request.get("seen") for request in run.requests]


@pytest.mark.parametrize("case", CASES)
def test_runners_agree(runs, case):
    resident, stock = runs[case]
    assert resident.requests
    assert observed(resident) == observed(stock)
    assert not any("never" in request for request in resident.requests)


def test_flow(runs):
    run = runs["flow"][0]
    assert seen(run)[:4] == [["green-3", "role", 4, "3", "flow"], "0/0/False", "2/2/True", "a=1"]
    assert run.requests[6:9] == [
        {"seen": "block", "check_mode": True},
        {"seen": "task"},
        {"seen": "keywords", "check_mode": True},
    ]
    assert run.requests[-1]["facts"] == [6, "fact", "GREEN"]
    assert run.line["changes"] == ["Secret/a created", "Pod/0 deleted", "Pod/2 deleted"]
    assert (run.line["outcome"], run.verdict) == ("waiting", "requeue 5s")


def test_includes(runs):
    assert seen(runs["includes"][0]) == [
        "hello import from shared",
        "hi include main from shared",
        {"name": "include other", "labels": {}},
        *("imported", "one", "three", "broken", "Step"),
    ]


@pytest.mark.parametrize(
    ("case", "outcome", "reason", "last", "verdict"),
    [
        ("success", "done", None, "hello you from shared", "success"),
        ("rescued", "done", None, "after", "retry"),
        ("exception", "failed", "TaskFailed", "always", "retry"),
        ("undefined", "failed", "TaskFailed", "always", "retry"),
        ("explained", "failed", "ControlDown", "always", "retry"),
    ],
)
def test_endings(runs, case, outcome, reason, last, verdict):
    run = runs[case][0]
    assert (run.line["outcome"], run.line.get("reason"), seen(run)[-1], run.verdict) == (outcome, reason, last, verdict)


def test_users_text_stays_text(runs):
    manifest = {"name": TEXT, "labels": {"{{ 6*6 }}": "{{ 5*5 }}"}}
    assert seen(runs["text"][0]) == [TEXT, f"<{TEXT}>", "{{ 6*6 }}", manifest]


@pytest.mark.parametrize("runner", [0, 1], ids=["resident", "stock"])
def test_no_log_hides_all_but_the_public_keys(runs, runner):
    run = runs["secrets"][runner]
    assert run.requests[-1] == {"explode": "tskey-hush"}
    assert (run.line["changes"], run.line["control_calls"]) == (["AuthKey created"], 1)
    assert run.line["message"] == "Raise with it: hidden by no_log"
    files = [file.read_text() for file in run.directory.rglob("*") if file.is_file()]
    assert "tskey-hush" not in str([run.line, run.events, files])
