"""What a run did, gathered from the results of its tasks. A report holds nothing secret."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

OUTCOMES = ("done", "waiting", "stalled", "failed", "gone")
# The keys of a task's result that may be logged even under no_log.
PUBLIC_KEYS = ("changes", "outcome", "reason", "message", "control_calls")
REQUEUE_ACTION = "requeue_after"


@dataclass
class Report:
    outcome: str = "done"
    reason: str = ""
    message: str = ""
    changes: list[str] = field(default_factory=list)
    control_calls: list[dict[str, Any]] = field(default_factory=list)
    # One for each task that failed and was not ignored, even if it was rescued.
    errors: list[str] = field(default_factory=list)
    requeue_after: str = ""
    # Whether the play reached its end, well or badly.
    complete: bool = True

    @classmethod
    def failure(cls, reason: str, message: str) -> Self:
        """For a run that the role did not bring to an end."""
        return cls(outcome="failed", reason=reason, message=message, errors=[message], complete=False)

    @classmethod
    def from_json(cls, text: bytes) -> Self:
        return cls(**json.loads(text))

    def to_json(self) -> bytes:
        return json.dumps(vars(self)).encode()

    def add_result(self, action: str, result: Mapping[str, Any]) -> None:
        """Take in the result of a task without a loop, or of one item of a loop."""
        self.changes += map(str, _listed(result.get("changes")))
        self.control_calls += (
            {"operation": str(call["operation"]), "status": str(call["status"]), "seconds": float(call["seconds"])}
            for call in _listed(result.get("control_calls"))
        )
        if result.get("outcome") in OUTCOMES:
            self.outcome = str(result["outcome"])
            self.reason = str(result.get("reason") or "")
            self.message = str(result.get("message") or "")
        if action == REQUEUE_ACTION and "period" in result and not self.requeue_after:
            self.requeue_after = str(result["period"])

    def add_error(self, task: str, result: Mapping[str, Any], *, no_log: bool) -> None:
        self.errors.append(f"{task}: {'hidden by no_log' if no_log else _cause(result)}")

    def mark_failed(self) -> None:
        """The play failed. Keep the role's own account of that, if it gave one."""
        if self.outcome != "failed":
            self.outcome, self.reason, self.message = "failed", "TaskFailed", self.errors[-1]


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _cause(result: Mapping[str, Any]) -> str:
    # In a traceback, the frames are indented and the exception's own text is not.
    traceback = str(result.get("exception", "")).rpartition("Traceback (most recent call last):\n")[2]
    exception = " ".join(line for line in traceback.splitlines() if not line.startswith(" "))
    return str(result.get("msg") or result.get("reason") or exception or "failed")
