"""The runner as the SDK meets it: through the real front, with real workers."""

import os
import signal
import subprocess
import urllib.error
import urllib.request

import pytest

from tests.unit.runtime.harness import FRONT, PATIENCE, Runner, eventually, is_running


@pytest.fixture(scope="module")
def runner():
    with Runner(["probe", "leaky"], MESHWRIGHT_WORKERS="4") as shared:
        yield shared


@pytest.fixture
def hang(tmp_path):
    """Starts a run whose task blocks until `run.resume()`."""

    def start(runner, *, wait=True, spec=None, **identity):
        gate = tmp_path / f"gate-{len(list(tmp_path.iterdir()))}"
        os.mkfifo(gate)
        run = runner.start("probe", {"gate": str(gate), **(spec or {})}, **identity)
        run.resume = lambda: (gate.write_bytes(b""), run.finish())
        if wait:
            eventually(lambda: run.requests)
        return run

    return start


def pid_of(run):
    return run.requests[0]["pid"]


def test_a_run_gives_one_log_line_and_its_metrics(runner):
    calls = [{"operation": "mint", "status": 200, "seconds": 0.25}, {"operation": "mint", "status": 429, "seconds": 1}]
    result = {"changes": ["Secret/a created"], "control_calls": calls, "outcome": "stalled", "reason": "Bad"}
    run = runner.run("probe", {"result": result | {"message": "Fix it."}}, kind="Logged", namespace="", name="one")

    (line,) = [line for line in runner.log if line.get("kind") == "Logged"]
    assert line.pop("ts")
    assert line.pop("seconds") > 0
    assert line.pop("queued_seconds") >= 0
    assert line == {
        **{"level": "warning", "logger": "reconcile", "msg": "reconciled"},
        **{"kind": "Logged", "namespace": "", "name": "one"},
        **{"outcome": "stalled", "reason": "Bad", "message": "Fix it."},
        **{"changes": ["Secret/a created"], "control_calls": 2},
    }
    assert [event["event"] for event in run.events] == ["playbook_on_stats"]
    assert runner.metric("reconciles_total", kind="Logged", outcome="stalled") == 1
    assert runner.metric("reconcile_duration_seconds_count", kind="Logged") == 1
    assert runner.metric("queue_wait_seconds_count", kind="Logged") == 1
    assert runner.metric("control_calls_total", operation="mint", status="429") == 1
    assert runner.metric("control_call_duration_seconds_sum", operation="mint") == 1.25


def test_only_metrics_are_served(runner):
    with pytest.raises(urllib.error.HTTPError, match="404"):
        urllib.request.urlopen(f"http://127.0.0.1:{runner.port}/other")


def test_objects_are_counted_by_their_last_outcome_and_leave_no_files(runner):
    def counts():
        return [runner.metric(name, kind="Counted") for name in ("objects", "ready_objects")]

    def run(name, outcome):
        return runner.run("probe", {"result": {"outcome": outcome}}, kind="Counted", name=name)

    first, _, _ = run("a", "done"), run("b", "done"), run("b", "done")
    assert counts() == [2, 2]
    run("b", "waiting")
    assert counts() == [2, 1]
    run("b", "gone")
    assert counts() == [1, 1]
    runner.announce_deletion("Counted", "shop", "a")
    eventually(lambda: counts() == [0, 0])
    eventually(lambda: not first.directory.parent.exists())


def test_an_object_that_is_deleted_during_its_run_is_forgotten(runner, hang):
    run = hang(runner, kind="Fleeting", name="a")
    runner.announce_deletion("Fleeting", "shop", "a")
    run.resume()
    assert runner.metric("objects", kind="Fleeting") == 0
    eventually(lambda: not run.directory.exists())


def test_odd_names_arrive_whole(runner):
    name = "a b\n$(touch x) %s \\0 'é\" *"
    assert runner.run("probe", name=name).line["outcome"] == "done"


def test_many_fronts_at_once_are_all_answered(runner):
    runs = [runner.start("probe", kind=f"Kind{number % 3}") for number in range(30)]
    assert {(run.finish().verdict, len(run.requests)) for run in runs} == {("success", 1)}
    assert len(runner.workers) <= 4


def test_nothing_passes_from_one_run_to_the_next(runner):
    first = runner.run("leaky", {"extra": "secret"}, name="first")
    second = runner.run("leaky", name="second")
    before, after = first.requests[0], second.requests[0]
    assert (first.line["outcome"], before["traces"]) == ("done", ["extra"])
    assert before["random"] != after.pop("random")
    assert after == {"pid": before["pid"], "traces": [], "facts": {}, "list": [], "name": "second"}


def test_a_role_that_was_not_loaded_fails_by_name(runner):
    run = runner.run("flow")
    assert (run.verdict, run.line["reason"]) == ("retry", "UnknownRole")
    assert "roles/flow is not in watches.yaml" in run.line["message"]


def test_a_killed_worker_fails_its_own_run_only(runner, hang):
    victim, bystander = hang(runner), hang(runner)
    os.kill(pid_of(victim), signal.SIGKILL)
    assert (victim.finish().verdict, victim.line["message"]) == ("retry", "the worker was killed by SIGKILL")
    assert runner.run("probe").verdict == "success"
    bystander.resume()
    assert bystander.verdict == "success"
    assert pid_of(victim) not in runner.workers


def test_a_worker_that_dies_while_idle_fails_no_run(runner):
    pid = pid_of(runner.run("probe"))
    os.kill(pid, signal.SIGKILL)
    eventually(lambda: pid not in runner.workers)
    assert runner.run("probe").verdict == "success"


def test_a_killed_front_ends_its_run_and_gets_no_event(runner, hang):
    run = hang(runner)
    run.front.kill()
    eventually(lambda: pid_of(run) not in runner.workers and runner.metric("runs_in_progress") == 0)
    assert (run.line["reason"], run.events) == ("Interrupted", [])


def test_no_kind_or_tailnet_takes_every_worker(runner, hang):
    slow = [hang(runner, spec={"tailnet": "slow"}) for _ in range(2)]
    queued = hang(runner, spec={"tailnet": "slow"}, wait=False)
    eventually(lambda: runner.metric("queue_depth", kind="Widget") == 1)
    other_tailnet = hang(runner, spec={"tailnet": "other"})
    third_tailnet = runner.start("probe", {"tailnet": "third"})
    eventually(lambda: runner.metric("queue_depth", kind="Widget") == 2)

    assert runner.run("probe", kind="Gadget").verdict == "success"
    assert (queued.requests, third_tailnet.requests) == ([], [])
    slow[0].resume()
    assert third_tailnet.finish().verdict == "success"
    for run in (slow[1], other_tailnet, queued):
        run.resume()
        assert run.verdict == "success"


def test_runs_behind_a_stuck_lane_go_back_to_the_sdk(hang):
    with Runner(["probe"], MESHWRIGHT_WORKERS="3", STUCK_SECONDS="0.2") as runner:
        stuck = hang(runner)
        for _ in range(2):
            run = runner.run("probe")
            assert (run.verdict, run.requests) == ("requeue 5s", [])
        assert runner.metric("runs_deferred_total") == 2
        stuck.resume()
        assert runner.run("probe").verdict == "success"


def test_a_hung_run_ends_at_its_deadline_and_its_worker_is_replaced(hang):
    with Runner(["probe"], MESHWRIGHT_RUN_DEADLINE_SECONDS="2") as runner:
        run = hang(runner)
        assert (run.finish().verdict, run.line["reason"]) == ("retry", "DeadlineExceeded")
        assert not runner.workers
        assert runner.run("probe").verdict == "success"


def test_ending_a_stock_run_ends_its_playbook(hang):
    with Runner(["probe"], MESHWRIGHT_RUNNER="stock") as runner:
        run = hang(runner)
        run.front.kill()
        eventually(lambda: not is_running(pid_of(run)) and not runner.workers)


def test_a_stock_run_that_does_not_load_is_reported(tmp_path):
    with Runner([], roles=tmp_path, MESHWRIGHT_RUNNER="stock") as runner:
        run = runner.run("absent")
        assert (run.verdict, run.line["reason"]) == ("retry", "WorkerDied")
        assert "the role 'absent' was not found" in run.line["message"]
        assert [entry.name for entry in (run.directory / "artifacts").iterdir()] == ["latest"]


def test_workers_start_on_demand_and_retire_when_idle():
    with Runner(["probe"], IDLE_SECONDS="0.2") as runner:
        assert not runner.workers
        assert runner.run("probe").verdict == "success"
        eventually(lambda: not runner.workers and runner.metric("workers") == 0)
        assert runner.run("probe").verdict == "success"


def test_a_worker_is_replaced_after_many_runs():
    with Runner(["probe"], RUNS_PER_WORKER="2") as runner:
        first, second, third = (pid_of(runner.run("probe")) for _ in range(3))
        assert first == second != third
        eventually(lambda: runner.workers == [third])


def test_stopping_ends_every_worker_and_hands_runs_back(hang):
    with Runner(["probe"], MESHWRIGHT_WORKERS="1") as runner:
        running, queued = hang(runner), runner.start("probe")
        eventually(lambda: runner.metric("queue_depth") == 1)
        runner.process.terminate()
        assert runner.process.wait(PATIENCE) == 0
        assert [run.finish().verdict for run in (running, queued)] == ["requeue 5s"] * 2
        assert not is_running(pid_of(running))
        assert not queued.requests


def test_fronts_do_not_outwait_a_dead_runner(hang):
    with Runner(["probe"]) as runner:
        waiting = hang(runner)
        runner.process.kill()
        runner.process.wait()
        for run in (waiting, runner.start("probe")):
            assert (run.front.wait(PATIENCE), run.front.stderr.read()) == (
                1,
                "ansible-runner: the runner has stopped\n",
            )
        os.kill(pid_of(waiting), signal.SIGKILL)


def test_the_front_refuses_a_message_that_could_be_torn(runner):
    result = subprocess.run(
        [FRONT, "run", "-" + "v" * 5000], env={"MESHWRIGHT_INBOX": runner.scratch}, capture_output=True, text=True
    )
    assert (result.returncode, result.stderr) == (1, "ansible-runner: the arguments are too long\n")
