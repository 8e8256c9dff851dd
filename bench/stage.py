"""The lab as a piece of work sees it: a clean slate for each run, and ways to wait that disturb little."""

import secrets
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum

from bench.api import Api, Json
from bench.audit import Activity
from bench.control import Control
from bench.objects import PREFIX
from bench.results import Sample
from bench.subjects.base import Subject
from bench.sweep import sweep
from bench.timers import timed
from bench.usage import busy_cores
from lab import lifecycle
from lab.paths import AUDIT_LOG
from lab.shell import LabError

# Between samples, when no operator's start-up has to be waited out.
SHORT_QUIET_SECONDS = 1

_PATIENCE_SECONDS = 600
_POLL_SECONDS = 0.02
_QUIET_SECONDS = 3
_CALM_CORES = 0.4


class Pods(Enum):
    """What becomes of a StatefulSet's pods."""

    RUN = "they run"
    PEND = "they are created, but the node is cordoned"
    NONE = "kube-controller-manager is paused"


@dataclass(frozen=True)
class Stage:
    api: Api
    control: Control
    subject: Subject

    def fresh_operator(self) -> str:
        """Start the operator on an empty, calm cluster. Returns a new stem for names."""
        self.clear()
        self.subject.start()
        self.settle()
        return f"{PREFIX}{secrets.token_hex(3)}"

    def clear(self) -> None:
        self.subject.stop()
        sweep(self.api)
        self.control.delete_devices(PREFIX)
        self.control.delete_services(PREFIX)

    def set_pods(self, pods: Pods) -> None:
        """Also clears the cluster."""
        self.clear()
        # A controller manager that continues acts on its backlog, and may create pods for what is long gone.
        self._cordon(True)
        if pods is not Pods.NONE:
            lifecycle.set_controllers_paused(False)
        self._wait_for_calm()
        self.clear()
        lifecycle.set_controllers_paused(pods is Pods.NONE)
        self._cordon(pods is not Pods.RUN)

    def activity(self) -> Activity:
        return Activity(AUDIT_LOG)

    def settle(self, quiet_seconds: float = _QUIET_SECONDS) -> None:
        """Wait until the operator has stopped calling the API server, and the machine is calm."""
        activity = self.activity()
        began = time.time()
        for _ in self._patiently("the operator to fall quiet and the machine to be calm"):
            is_calm = busy_cores(0.5) < _CALM_CORES
            activity.catch_up()
            if is_calm and time.time() - max(began, activity.last_answer) >= quiet_seconds:
                return

    def take_turn(self, turn: int, turns: int) -> None:
        """Settle. Kubelet and admission work on a one-second beat, so each turn then starts at another point of it."""
        self.settle(SHORT_QUIET_SECONDS)
        time.sleep(turn / turns)

    def poll(self, what: str, condition: Callable[[], bool]) -> None:
        for _ in self._patiently(what):
            if condition():
                return
            time.sleep(_POLL_SECONDS)

    def until(self, what: str, change: Callable[[], object], condition: Callable[[], bool]) -> Sample:
        """Time from `change` until polling finds the condition true."""

        def change_and_wait() -> None:
            change()
            self.poll(what, condition)

        return timed(change_and_wait)

    def count(self, collection: str, selector: str, wanted: int) -> None:
        """Watch until just that many objects match."""
        states = self.api.follow(collection, selector, whole=False)
        for objects, _ in zip(states, self._patiently(f"{wanted} of {collection}"), strict=True):
            if len(objects) == wanted:
                return

    def watch(
        self, what: str, collection: str, selector: str, condition: Callable[[Json], bool], at_least: int = 1
    ) -> None:
        """Watch until so many matching objects meet the condition."""
        for objects, _ in zip(self.api.follow(collection, selector, whole=True), self._patiently(what), strict=True):
            if sum(map(condition, objects.values())) >= at_least:
                return

    def _wait_for_calm(self) -> None:
        self.poll("the machine to be calm", lambda: busy_cores(1) < _CALM_CORES)

    def _cordon(self, cordoned: bool) -> None:
        for node in self.api.metadata("/api/v1/nodes"):
            self.api.patch(f"/api/v1/nodes/{node['name']}", {"spec": {"unschedulable": cordoned}})

    def _patiently(self, what: str) -> Iterator[None]:
        """Go on for as long as the operator lives and there is hope."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            self.subject.check()
            yield
        raise LabError(f"gave up waiting for {what} after {_PATIENCE_SECONDS} s")
