"""What each kind reports at the end of a run."""

from . import proxyclass
from .kinds import PROXY_KINDS
from .names import Json, is_deleting
from .outcome import Failure, Outcome, Report, Wording, collided, erase, failed, report, silent, stalled, waiting
from .proxy import Verdict

# What the API server refuses can also change without us, when an admission policy does.
_REFUSAL_RETRY = 300.0


def proxy_report(parent: Json, verdict: Verdict, respecified: list[str], now: float) -> Report:
    """`respecified` has the kinds whose spec this run changed. Pods that it saw before that are out of date."""
    kind, outcome = PROXY_KINDS[parent["kind"]], verdict["outcome"]
    if verdict["paused"]:
        return silent(outcome, "Paused")
    if outcome["result"] == "gone":
        if is_deleting(parent):
            return silent(outcome, "Deleted")
        # Erasing our status starts one more run, which releases. Releasing first would leave nothing to retry.
        erasures = erase(parent, kind.wording, verdict["status"])
        return silent(outcome, "Released", erasures or kind.release(parent))
    if "StatefulSet" in respecified and outcome["result"] == "done":
        outcome = waiting("The pods are being updated.")
    return report(parent, kind.wording, outcome, verdict["status"], now)


def proxyclass_report(proxy_class: Json, outcome: Outcome, now: float) -> Report:
    return report(proxy_class, proxyclass.WORDING, outcome, {}, now)


def failure_report(parent: Json, failure: Failure | None, task: str, now: float) -> Report:
    if failure is None:
        outcome = failed(parent, f'The step "{task}" broke. This is a fault in Meshwright; its log has more.', now)
    elif failure["cause"] == "conflict":
        return collided()
    elif failure["cause"] == "invalid":
        outcome = stalled(f"Correct the ProxyClass or the Helm value behind this. {failure['message']}", _REFUSAL_RETRY)
    else:
        outcome = failed(parent, failure["message"], now, failure["retry_after"])
    return report(parent, _wording(parent), outcome, {}, now)


def _wording(parent: Json) -> Wording:
    return proxyclass.WORDING if parent["kind"] == "ProxyClass" else PROXY_KINDS[parent["kind"]].wording
