"""The first process of the native driver's node: prepares its namespaces, starts its daemons and reaps orphans."""

import os
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

from lab.paths import BIN, KUBECONFIG, LOGS
from lab.shell import run, succeeds, wait_for


def main(config: Path) -> None:
    if os.getpid() != 1:
        sys.exit("this changes mounts and networks, so it runs only in the namespaces that `make lab-up` creates")
    os.chdir(config)
    node = tomllib.loads(Path("node.toml").read_text())
    for command in node["prepare"]:
        run(*shlex.split(command))

    daemons = _start(node["daemons"])
    ready = (BIN / "kubectl", "--kubeconfig", KUBECONFIG, "get", "--raw", "/readyz")
    wait_for("the API server", lambda: succeeds(*ready))
    daemons |= _start(node["api-clients"])

    by_pid = {process.pid: name for name, process in daemons.items()}
    while True:
        pid, _ = os.wait()
        if pid in by_pid:
            sys.exit(f"{by_pid[pid]} exited; see {LOGS / by_pid[pid]}.log")


def _start(commands: dict[str, str]) -> dict[str, subprocess.Popen[bytes]]:
    daemons = {}
    for name, arguments in commands.items():
        with (LOGS / f"{name}.log").open("w") as log:
            daemons[name] = subprocess.Popen([name, *shlex.split(arguments)], stdout=log, stderr=log)
    return daemons


if __name__ == "__main__":
    main(Path(sys.argv[1]))
