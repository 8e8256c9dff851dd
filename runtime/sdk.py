"""Starts the Operator SDK's `ansible-operator`."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from . import processes
from .options import Options

LEASE = "meshwright"
RUN_DIRECTORIES = Path("/tmp/ansible-operator/runner")
SHUTDOWN_SECONDS = 5

_LOG_LEVELS = {"info": "error", "debug": "info", "dev": "debug"}
# The SDK caches every Service in the cluster. The limit is soft: beyond it, Go collects more often.
_GO_DEFAULTS = {"GOMEMLIMIT": "64MiB", "GOMAXPROCS": "2"}


def start(options: Options, watches: Path, front_environ: Mapping[str, str], *, gate: int) -> int:
    """Start the SDK once a line arrives on the pipe `gate`, without further help from this process."""
    program = shutil.which("ansible-operator")
    if not program:
        raise ValueError("ansible-operator is not on PATH")
    # /tmp outlives a restart of the container, and objects may have been deleted since.
    shutil.rmtree(RUN_DIRECTORIES, ignore_errors=True)
    command = [
        program,
        "run",
        f"--watches-file={watches}",
        "--reconcile-period=0",
        # More than the workers, so that the runner has a choice of what to run next.
        f"--max-concurrent-reconciles={options.workers + 3}",
        "--leader-elect",
        f"--leader-election-id={LEASE}",
        f"--leader-election-namespace={options.namespace}",
        f"--graceful-shutdown-timeout={SHUTDOWN_SECONDS}s",
        "--metrics-bind-address=:8081",
        "--ansible-verbosity=0",
        "--ansible-log-events=nothing",
        f"--zap-log-level={_LOG_LEVELS[options.logging]}",
        "--zap-stacktrace-level=panic",
    ]
    environ = {**_GO_DEFAULTS, **os.environ, **front_environ, "ANSIBLE_GATHERING": "explicit"}
    return processes.spawn(["sh", "-c", 'read -r _ && exec "$@"', "sh", *command], environ, stdin=gate)
