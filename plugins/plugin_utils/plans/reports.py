"""What each kind reports at the end of a run."""

import re

from . import dnsconfig, proxyclass, tailnet
from .changes import patch_unchanged
from .claimed import unmarking
from .groups import policy
from .kinds import PROXY_KINDS
from .names import ABANDON, Json, is_deleting
from .networks import NETBIRD_KINDS, NETBIRD_WORDING
from .outcome import Failure, Outcome, Report, Wording, collided, erase, failed, gone, report, silent, stalled, waiting
from .plan import Verdict

_WORDINGS: dict[str, Wording] = {
    **dict.fromkeys(NETBIRD_KINDS, NETBIRD_WORDING),
    "DNSConfig": dnsconfig.WORDING,
    "ProxyClass": proxyclass.WORDING,
    "Tailnet": tailnet.WORDING,
    "ProxyGroupPolicy": policy.WORDING,
}
# What the API server refuses can also change without us, when an admission policy does.
_REFUSAL_RETRY = 300.0


def proxy_report(parent: Json, verdict: Verdict, respecified: list[str], now: float) -> Report:
    outcome = verdict["outcome"]
    if outcome["result"] == "gone" and not is_deleting(parent):
        return _release(parent, verdict["status"])
    if verdict["unreported"]:
        result = silent(outcome, verdict["unreported"])
    else:
        outcome = _with_way_out(parent, unless_rolling(outcome, respecified))
        result = report(
            parent, _wording(parent), outcome, verdict["status"], now, verdict["notices"], verdict["findings"]
        )
    return result | {"writes": [verdict["parent_patch"], *result["writes"]]} if verdict["parent_patch"] else result


def unless_rolling(outcome: Outcome, respecified: list[str]) -> Outcome:
    """`respecified` has the kinds whose spec this run changed. Pods that it saw before that are out of date."""
    rolling = outcome["result"] == "done" and not {"Deployment", "StatefulSet"}.isdisjoint(respecified)
    return waiting("The pods are being updated.") if rolling else outcome


def outcome_report(parent: Json, outcome: Outcome, status: Json, now: float) -> Report:
    """For the kinds that have no proxies."""
    return report(parent, _wording(parent), outcome, status, now)


def failure_report(parent: Json, result: Json, task: str, now: float) -> Report:
    """`result` is that of the task that failed."""
    failure: Failure | None = result.get("failure")
    if failure is None:
        # An exception's text may hold a key, so only its place is shown.
        frames = re.findall(r'/plugins/(plugin_utils/\S+)", line (\d+)', result.get("exception", ""))
        place = f" at {':'.join(frames[-1])}" if frames else ""
        outcome = failed(
            parent, f'The step "{task}" broke{place}. This is a fault in Meshwright; please report it.', now
        )
    elif failure["cause"] == "conflict":
        return collided()
    elif failure["cause"] == "invalid":
        outcome = stalled(
            f"Correct the spec, ProxyClass or Helm value behind this. {failure['message']}", _REFUSAL_RETRY
        )
    else:
        outcome = failed(parent, failure["message"], now, failure["retry_after"])
    return report(parent, _wording(parent), _with_way_out(parent, outcome), {}, now)


def _with_way_out(parent: Json, outcome: Outcome) -> Outcome:
    if not (is_deleting(parent) and parent["kind"] in PROXY_KINDS and outcome["result"] in ("failed", "stalled")):
        return outcome
    way_out = f'Deletion waits. To leave the devices behind, set the annotation {ABANDON}: "true".'
    return outcome | {"message": f"{outcome['message']} {way_out}"}


def _wording(parent: Json) -> Wording:
    kind = PROXY_KINDS.get(parent["kind"])
    return kind.wording_for(parent) if kind else _WORDINGS[parent["kind"]]


def _release(parent: Json, status: Json) -> Report:
    """The status goes first, in a run of its own: after the release there would be no run to retry it."""
    if erasures := erase(parent, _wording(parent), status):
        # The SDK sees a status write only on a kind that has no generation.
        return silent(gone(0.1 if "generation" in parent["metadata"] else None), "Released", erasures)
    return silent(gone(), "Released", [patch_unchanged(parent, body)] if (body := unmarking(parent)) else [])
