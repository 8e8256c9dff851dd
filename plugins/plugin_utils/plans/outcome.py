"""How a run ended, and the one place where that becomes conditions, an event and a requeue."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal, TypedDict

from .changes import Change, create_once, patch_unchanged
from .inputs import InvalidInputError
from .names import Json, is_deleting
from .tailscaled import content_hash

type Result = Literal["done", "waiting", "stalled", "failed", "gone"]
type Cause = Literal["conflict", "invalid", "unavailable"]

_READY = "Ready"
_SHORTEST_RETRY, _LONGEST_RETRY = 1.0, 60.0
_FINALIZE_RETRY = 30.0
_LONGEST_MESSAGE = 1024
_MOST_EVENTS = 10


class Outcome(TypedDict):
    result: Result
    message: str
    retry_in: float | None
    reason: str
    """If empty, the kind's usual reason for the result."""


class Notice(TypedDict):
    """Something that is ignored. It becomes a warning event, and leaves the outcome as it is."""

    reason: str
    message: str


class Finding(TypedDict):
    """A condition besides the kind's own and Ready."""

    type: str
    status: bool
    reason: str
    message: str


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

    condition: str | None
    """None for a kind that has no conditions."""
    reasons: Mapping[Result, str]
    others: Sequence[str] = ()
    """Every other condition type that we may have set. Those that a report has no finding for are removed."""


def done(message: str, retry_in: float | None = None) -> Outcome:
    return Outcome(result="done", message=message, retry_in=retry_in, reason="")


def waiting(message: str, retry_in: float | None = None, reason: str = "") -> Outcome:
    """The waker starts the next run, unless only the passing of time can."""
    return Outcome(result="waiting", message=message, retry_in=retry_in, reason=reason)


def stalled(message: str, retry_in: float | None = None, reason: str = "") -> Outcome:
    return Outcome(result="stalled", message=message, retry_in=retry_in, reason=reason)


def refused(error: InvalidInputError) -> Outcome:
    return stalled(str(error), reason=error.reason)


def gone(retry_in: float | None = None) -> Outcome:
    return Outcome(result="gone", message="Nothing of ours is left.", retry_in=retry_in, reason="")


def soonest(*delays: float | None) -> float | None:
    return min(filter(None, delays), default=None)


def holding_finalizer(parent: Json, outcome: Outcome) -> Outcome:
    """A finalize run that neither fails nor requeues drops the finalizer. The waker usually comes sooner."""
    unfinished = is_deleting(parent) and outcome["result"] != "gone"
    return outcome | {"retry_in": soonest(outcome["retry_in"], _FINALIZE_RETRY)} if unfinished else outcome


def failed(parent: Json, message: str, now: float, not_before: float = 0) -> Outcome:
    """Wait as long again as the object has been unready, which doubles the pause after each attempt."""
    ready = _conditions(parent).get(_READY, {})
    # An Ingress has no conditions, so its age must do.
    since = ready.get("lastTransitionTime") or parent["metadata"].get("creationTimestamp")
    unready_for = now - datetime.fromisoformat(since).timestamp() if since and ready.get("status") != "True" else 0
    pause = max(min(unready_for, _LONGEST_RETRY), _SHORTEST_RETRY, not_before)
    return Outcome(result="failed", message=message, retry_in=pause, reason="")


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


def report(
    parent: Json,
    wording: Wording,
    outcome: Outcome,
    fields: Json,
    now: float,
    notices: Sequence[Notice] = (),
    findings: Sequence[Finding] | None = None,
) -> Report:
    """In `fields`, None removes a status field. With `findings` None, the other conditions stay as they are."""
    result, message = outcome["result"], outcome["message"][:_LONGEST_MESSAGE]
    if result == "gone":
        return silent(outcome, "Deleted")
    reason = outcome["reason"] or wording.reasons[result]
    if wording.condition:
        own = [
            Finding(type=name, status=result == "done", reason=reason, message=message)
            for name in (wording.condition, _READY)
        ]
        retired = () if findings is None else wording.others
        fields = fields | _condition_fields(parent, [*own, *(findings or ())], retired, now)
    if result in ("stalled", "failed"):
        notices = [Notice(reason=reason, message=message), *notices]
    events = [_warning(parent, notice, now) for notice in notices[:_MOST_EVENTS]]
    return silent(outcome, reason, _status_writes(parent, fields) + events)


def _condition_fields(parent: Json, findings: Sequence[Finding], retired: Sequence[str], now: float) -> Json:
    generation = parent["metadata"].get("generation")
    observed = {"observedGeneration": generation} if generation else {}
    conditions = _conditions(parent)
    for name in set(retired) - {finding["type"] for finding in findings}:
        conditions.pop(name, None)
    for finding in findings:
        old, status = conditions.get(finding["type"], {}), str(finding["status"])
        since = old["lastTransitionTime"] if old.get("status") == status else _timestamp(now)
        facts = {"status": status, "message": finding["message"][:_LONGEST_MESSAGE], "lastTransitionTime": since}
        conditions[finding["type"]] = {**finding, **facts, **observed}
    # A Service has no status.observedGeneration.
    return ({} if parent["kind"] == "Service" else observed) | {"conditions": list(conditions.values())}


def erase(parent: Json, wording: Wording, fields: Json) -> list[Change]:
    """Take our conditions off an object that is no longer ours."""
    ours = (wording.condition, _READY, *wording.others)
    kept = [value for name, value in _conditions(parent).items() if name not in ours]
    return _status_writes(parent, fields | {"conditions": kept or None})


def holds(resource: Json, condition: str) -> bool:
    return _conditions(resource).get(condition, {}).get("status") == "True"


def _conditions(parent: Json) -> dict[str, Json]:
    return {condition["type"]: condition for condition in parent.get("status", {}).get("conditions") or []}


def _status_writes(parent: Json, fields: Json) -> list[Change]:
    differing = {key: value for key, value in fields.items() if parent.get("status", {}).get(key) != value}
    return [patch_unchanged(parent, {"status": differing}, "patch_status")] if differing else []


def _warning(parent: Json, notice: Notice, now: float) -> Change:
    metadata = parent["metadata"]
    subject = {key: metadata[key] for key in ("namespace", "name", "uid") if key in metadata}
    body = {
        "involvedObject": subject | {"apiVersion": parent["apiVersion"], "kind": parent["kind"]},
        "type": "Warning",
        "reason": notice["reason"],
        "message": notice["message"][:_LONGEST_MESSAGE],
        "source": {"component": "meshwright"},
        "firstTimestamp": _timestamp(now),
        "lastTimestamp": _timestamp(now),
        "count": 1,
    }
    # The name says what the event says, so that a run which finds the same again writes nothing.
    digest = content_hash(f"{metadata['uid']} {metadata.get('generation')} {notice['reason']} {notice['message']}")
    name = f"{metadata['name'][:200].rstrip('.-')}.{digest[:16]}"
    return create_once("Event", metadata.get("namespace") or "default", name, body)


def _timestamp(now: float) -> str:
    return datetime.fromtimestamp(now, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
