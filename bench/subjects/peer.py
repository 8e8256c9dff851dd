"""Tailscale's operator, as a process in the lab's network."""

import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.api import Json
from bench.control import Control
from bench.usage import kibibytes, read_process
from lab.chart import NAMESPACE
from lab.cluster import kubectl
from lab.paths import LOGS, PEER
from lab.shell import LabError, run, wait_for

_LOG = LOGS / "peer.log"
_ACCOUNT = ("--namespace", NAMESPACE, "--filename", Path(__file__).with_name("peer.yaml"))
_HOSTNAME = "peer-operator"


class Peer:
    def __init__(self, program: Path, home: Path, template: Json) -> None:
        self._program = program
        self._process: subprocess.Popen[bytes] | None = None
        ours = template["spec"]["containers"][0]["env"]
        self._environment = {
            **{variable["name"]: variable["value"] for variable in ours if variable["name"].startswith("PROXY_")},
            # Holds its own device's identity, so that a restart needs no key.
            "HOME": str(home),
            "KUBECONFIG": str(PEER / "kubeconfig"),
            "CLIENT_ID_FILE": str(PEER / "client_id"),
            "CLIENT_SECRET_FILE": str(PEER / "client_secret"),
            "OPERATOR_NAMESPACE": NAMESPACE,
            "OPERATOR_HOSTNAME": _HOSTNAME,
            "OPERATOR_LOGIN_SERVER": os.environ["LAB_CONTROL_URL"],
            "TS_NO_LOGS_NO_SUPPORT": "true",
            "TS_DISABLE_PORTMAPPER": "1",
            "TS_DEBUG_USE_DERP_HTTP": "true",
        }

    def version(self) -> str:
        module = re.search(r"^\s*mod\s+\S+\s+(\S+)", run("go", "version", "-m", self._program), re.MULTILINE)
        return module[1] if module else "(unknown version)"

    def start(self) -> float:
        with _LOG.open("w") as log:
            self._process = subprocess.Popen(
                [self._program], env=self._environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        wait_for("the peer's informers", self._has_synced)
        return read_process(self._pid).started

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            process.wait()

    def check(self) -> None:
        if self._process and self._process.poll() is not None:
            raise LabError(f"the peer exited with status {self._process.returncode}; see {_LOG}")

    def pids(self) -> set[int]:
        return {self._pid}

    def cpu_seconds(self) -> float:
        return read_process(self._pid).cpu_seconds

    def memory(self) -> int:
        return 1024 * kibibytes(Path(f"/proc/{self._pid}/status"), "VmHWM")

    @property
    def _pid(self) -> int:
        assert self._process, "the peer has been started"
        return self._process.pid

    def _has_synced(self) -> bool:
        self.check()
        return any("Starting workers" in line and "service-reconciler" in line for line in _LOG.read_text().split("\n"))


@contextmanager
def installed_peer(program: Path, control: Control, template: Json) -> Iterator[Peer]:
    """Give the cluster what the peer needs, for a while. Its proxies get the settings in Meshwright's `template`."""
    with ExitStack() as undo:
        undo.callback(control.delete_devices, _HOSTNAME)
        undo.callback(kubectl, "delete", "--ignore-not-found", *_ACCOUNT)
        kubectl("apply", *_ACCOUNT)
        yield Peer(program, Path(undo.enter_context(TemporaryDirectory(prefix="peer-"))), template)
