"""Put the reason why a pod does not start on its parent, ahead of all else that the parent waits for."""

from .changes import patch
from .names import POD_REFUSED, replica_name
from .observed import Observed
from .outcome import Notice, soonest
from .plan import Plan

# Nothing announces a change to a quota, a policy or a namespace's labels.
_ADMISSION_RECHECK = 20.0


def explain_stuck_pods(plan: Plan, seen: Observed) -> None:
    live, values, verdict = seen["stateful_set"], plan["workload"], plan["verdict"]
    if not (live and values):
        return
    refusal = seen.get("pod_refusal", "")
    if bool(refusal) != live["pod_refused"]:
        # The controller backs off for up to 17 minutes. Taking this mark away makes it try again at once.
        body = {"metadata": {"annotations": {POD_REFUSED: "true" if refusal else None}}}
        plan["removals"].append(patch("StatefulSet", values["namespace"], values["name"], live["uid"], body))
    notice = _rejection(refusal) if refusal else _first_obstacle(seen, values["replicas"])
    if notice is None:
        return
    # An Ingress has no conditions, so the event is all that it shows.
    verdict["notices"].insert(0, notice)
    outcome = verdict["outcome"]
    outcome["retry_in"] = soonest(outcome["retry_in"], _ADMISSION_RECHECK if refusal else None)
    if outcome["result"] == "waiting":
        outcome["message"], outcome["reason"] = notice["message"], ""


def _rejection(refusal: str) -> Notice:
    remedy = "change the ProxyClass, or the rule that rejects it"
    if "violates PodSecurity" in refusal:
        remedy = (
            "use a ProxyClass that meets the namespace's Pod Security level (spec.tailscale.userspace needs no "
            "privileges), or lower that level"
        )
    # The cause comes last, because it may be long enough to be cut.
    return Notice(reason="PodRejected", message=f"Admission rejects the proxy's pod; {remedy}. {refusal}")


def _first_obstacle(seen: Observed, count: int) -> Notice | None:
    for ordinal, replica in enumerate(seen["replicas"][:count]):
        if (pod := replica["pod"]) and pod["obstacle"] and not pod["terminating"]:
            name = replica_name(seen["name"], ordinal)
            events = f"kubectl -n {seen['settings']['namespace']} describe pod {name}"
            return Notice(reason="PodCannotRun", message=f"Pod {name} cannot run ({pod['obstacle']}). See: {events}")
    return None
