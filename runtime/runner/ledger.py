"""The record of reconciles: log lines, metrics, and the files that the SDK leaves behind."""

import asyncio
import contextlib
import logging
import shutil
from collections import Counter
from pathlib import Path

from .. import metrics
from .report import OUTCOMES, Report
from .request import ObjectKey, Request

log = logging.getLogger("reconcile")

# After a front exits, the SDK still links artifacts/latest, and logs an error if it cannot.
SWEEP_SECONDS = 1.0
_LEVELS = {"failed": logging.ERROR, "stalled": logging.WARNING}


class Ledger:
    def __init__(self, kinds: list[str]) -> None:
        self._directories: dict[ObjectKey, Path] = {}
        self._outcomes: dict[ObjectKey, str] = {}
        self._open_runs: Counter[ObjectKey] = Counter()
        self._deleted_while_open: set[ObjectKey] = set()
        # A series that starts at zero shows its first increase in rate().
        for kind in kinds:
            for series in (metrics.OBJECTS, metrics.READY_OBJECTS, metrics.QUEUE_DEPTH, metrics.RUNNING):
                series.labels(kind)
            for outcome in OUTCOMES:
                metrics.RECONCILES.labels(kind, outcome)

    def open(self, request: Request) -> None:
        self._directories[request.key] = request.directory
        self._open_runs[request.key] += 1

    def close(self, key: ObjectKey) -> None:
        self._open_runs -= Counter([key])
        if key in self._deleted_while_open and key not in self._open_runs:
            self._deleted_while_open.remove(key)
            self.forget(key)

    def record(self, key: ObjectKey, report: Report, *, waited: float, seconds: float) -> None:
        details = {
            "reason": report.reason,
            "message": report.message,
            "errors": report.errors,
            "requeue_after": report.requeue_after,
            "control_calls": len(report.control_calls),
        }
        fields = {
            **key._asdict(),
            "outcome": report.outcome,
            "seconds": round(seconds, 3),
            "queued_seconds": round(waited, 3),
            "changes": report.changes,
            **{name: value for name, value in details.items() if value},
        }
        log.log(_LEVELS.get(report.outcome, logging.INFO), "reconciled", extra={"fields": fields})
        metrics.RECONCILES.labels(key.kind, report.outcome).inc()
        metrics.DURATION.labels(key.kind).observe(seconds)
        metrics.QUEUE_WAIT.labels(key.kind).observe(waited)
        for call in report.control_calls:
            metrics.CONTROL_CALLS.labels(call["operation"], call["status"]).inc()
            metrics.CONTROL_DURATION.labels(call["operation"]).observe(call["seconds"])
        if report.outcome == "gone":
            self.forget(key)
        else:
            self._set_outcome(key, report.outcome)

    def forget(self, key: ObjectKey) -> None:
        """The object was deleted, or is no longer ours."""
        if key in self._open_runs:
            self._deleted_while_open.add(key)
            return
        self._set_outcome(key, None)
        if directory := self._directories.pop(key, None):
            asyncio.get_running_loop().call_later(SWEEP_SECONDS, self._sweep, key, directory)

    def _set_outcome(self, key: ObjectKey, outcome: str | None) -> None:
        previous = self._outcomes.pop(key, None)
        if outcome:
            self._outcomes[key] = outcome
        metrics.OBJECTS.labels(key.kind).inc(bool(outcome) - bool(previous))
        metrics.READY_OBJECTS.labels(key.kind).inc((outcome == "done") - (previous == "done"))

    def _sweep(self, key: ObjectKey, directory: Path) -> None:
        if key in self._directories:
            return  # An object of the same name has had a run since.
        shutil.rmtree(directory, ignore_errors=True)
        if key.namespace and not any(other[:2] == key[:2] for other in self._directories):
            with contextlib.suppress(OSError):
                directory.parent.rmdir()
