"""How a run ended, and the one place where that becomes conditions, an event and a requeue."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal, TypedDict

from .changes import Change, create, patch_unchanged
from .names import Json

type Result = Literal["done", "waiting", "stalled", "failed", "gone"]
type Cause = Literal["conflict", "invalid", "unavailable"]

_READY = "Ready"
_SHORTEST_RETRY, _LONGEST_RETRY = 1.0, 60.0
_LONGEST_MESSAGE = 1024


class Outcome(TypedDict):
    result: Result
    message: str
    retry_in: float | None


class Failure(TypedDict):
    """Why a call failed. The message holds no secret, and nothing that differs from one attempt to the next."""

    cause: Cause
    message: str
    retry_after: float


class Report(TypedDict):
    outcome: Result
    reason: str
    message: str
    writes: list[Change]
    requeue: float | None


@dataclass(frozen=True)
class Wording:
    """A kind's own condition type, and its reason for each result."""

    condition: str
    reasons: Mapping[Result, str]


def done(message: str) -> Outcome:
    return Outcome(result="done", message=message, retry_in=None)


def waiting(message: str, retry_in: float | None = None) -> Outcome:
    """The waker starts the next run, unless only the passing of time can."""
    return Outcome(result="waiting", message=message, retry_in=retry_in)


def stalled(message: str, retry_in: float | None = None) -> Outcome:
    return Outcome(result="stalled", message=message, retry_in=retry_in)


def gone() -> Outcome:
    return Outcome(result="gone", message="Nothing is left of the proxy.", retry_in=None)


def failed(parent: Json, message: str, now: float, not_before: float = 0) -> Outcome:
    """Wait as long again as the object has been unready, which doubles the pause after each attempt."""
    ready = _conditions(parent).get(_READY)
    since = datetime.fromisoformat(ready["lastTransitionTime"]).timestamp() if ready else now
    pause = min(now - since, _LONGEST_RETRY) if ready and ready["status"] != "True" else 0
    return Outcome(result="failed", message=message, retry_in=max(pause, _SHORTEST_RETRY, not_before))


def silent(outcome: Outcome, reason: str, writes: list[Change] | None = None) -> Report:
    """A report that goes to the log and leaves the conditions alone."""
    return Report(
        outcome=outcome["result"],
        reason=reason,
        message=outcome["message"],
        writes=writes or [],
        requeue=outcome["retry_in"] and round(outcome["retry_in"], 1),
    )


def collided() -> Report:
    return silent(waiting("An object changed during the run, so it runs again.", _SHORTEST_RETRY), "Conflict")


def report(parent: Json, wording: Wording, outcome: Outcome, fields: Json, now: float) -> Report:
    """In `fields`, None removes a status field."""
    result, message = outcome["result"], outcome["message"][:_LONGEST_MESSAGE]
    reason = wording.reasons[result]
    generation = parent["metadata"].get("generation")
    observed = {"observedGeneration": generation} if generation else {}
    facts = {"status": str(result == "done"), "reason": reason, "message": message} | observed

    before = _conditions(parent)
    after = dict(before)
    for name in (wording.condition, _READY):
        old = before.get(name, {})
        since = old["lastTransitionTime"] if old.get("status") == facts["status"] else _timestamp(now)
        after[name] = {"type": name, "lastTransitionTime": since} | facts

    # Only our own kinds have status.observedGeneration.
    own_kind = "/" in parent["apiVersion"]
    writes = _status_writes(parent, fields | (observed if own_kind else {}) | {"conditions": list(after.values())})
    if result in ("stalled", "failed") and after[wording.condition] != before.get(wording.condition):
        writes.append(_warning(parent, reason, message, now))
    return silent(outcome, reason, writes)


def erase(parent: Json, wording: Wording, fields: Json) -> list[Change]:
    """Take our conditions off an object that is no longer ours."""
    kept = [value for name, value in _conditions(parent).items() if name not in (wording.condition, _READY)]
    return _status_writes(parent, fields | {"conditions": kept or None})


def _conditions(parent: Json) -> dict[str, Json]:
    return {condition["type"]: condition for condition in parent.get("status", {}).get("conditions") or []}


def _status_writes(parent: Json, fields: Json) -> list[Change]:
    differing = {key: value for key, value in fields.items() if parent.get("status", {}).get(key) != value}
    return [patch_unchanged(parent, {"status": differing}, "patch_status")] if differing else []


def _warning(parent: Json, reason: str, message: str, now: float) -> Change:
    metadata = parent["metadata"]
    subject = {key: metadata[key] for key in ("namespace", "name", "uid") if key in metadata}
    body = {
        "involvedObject": subject | {"apiVersion": parent["apiVersion"], "kind": parent["kind"]},
        "type": "Warning",
        "reason": reason,
        "message": message,
        "source": {"component": "meshwright"},
        "firstTimestamp": _timestamp(now),
        "lastTimestamp": _timestamp(now),
        "count": 1,
    }
    name = f"{metadata['name'][:200].rstrip('.-')}.{int(now * 1e6):x}"
    return create("Event", metadata.get("namespace") or "default", name, body)


def _timestamp(now: float) -> str:
    return datetime.fromtimestamp(now, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
