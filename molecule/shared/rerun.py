"""Make the operator reconcile KIND NAME once more. Run it under lab/exec.

It fails if the run writes anything, or calls the control server more than CONTROL_CALLS times.
"""

import json
import os
import secrets
import subprocess
import sys
import time
from pathlib import Path

DEADLINE_SECONDS = 120
# Only the control server knows whether these are ready, or which of their routes are approved.
ASK_CONTROL_SERVER = ("Connector", "Recorder", "Tailnet")


def runs(kind, name):
    log = subprocess.check_output(["kubectl", "-n", "tailscale", "logs", "deployment/meshwright"], text=True)
    lines = [json.loads(line) for line in log.split("\n") if line.startswith("{")]
    return [line for line in lines if (line.get("kind"), line.get("name")) == (kind, name)]


def writes():
    """Even those that change nothing, apart from the renewals of the Lease. Only the native driver has this record."""
    if os.environ["LAB_DRIVER"] != "native":
        return []
    events = map(json.loads, Path(os.environ["LAB_AUDIT_LOG"]).read_text().split("\n")[:-1])
    return [
        f"{event['verb']} {event['requestURI']}"
        for event in events
        if event["verb"] not in ("get", "list", "watch") and event["objectRef"]["resource"] != "leases"
    ]


def main(kind, name, control_calls):
    earlier_runs, earlier_writes = len(runs(kind, name)), len(writes())
    wake = f"meshwright.io/wake={secrets.token_hex(4)}"
    subprocess.run(["kubectl", "annotate", "--overwrite", kind, name, wake], check=True)
    deadline = time.monotonic() + DEADLINE_SECONDS
    while not (new_runs := runs(kind, name)[earlier_runs:]):
        assert time.monotonic() < deadline, "the operator did not run"
        time.sleep(0.1)
    assert all(run["outcome"] == "done" and not run["changes"] for run in new_runs), new_runs
    assert kind in ASK_CONTROL_SERVER or all(run.get("control_calls", 0) <= int(control_calls) for run in new_runs), (
        new_runs
    )
    assert not writes()[earlier_writes:], writes()[earlier_writes:]


if __name__ == "__main__":
    main(*sys.argv[1:])
