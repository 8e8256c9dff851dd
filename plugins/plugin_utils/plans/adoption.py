"""Take over from Tailscale's operator. Its StatefulSets get our template a few at a time, as the waker allows."""

from .changes import Change, patch
from .intent import Intent
from .names import DNS_RECORD, FINALIZER, Json, is_deleting, replica_name
from .observed import Observed
from .outcome import Outcome, waiting

_ON_PARENTS = (
    "tailscale.com/ingress-pg-finalizer",
    "tailscale.com/kube-apiserver-finalizer",
    "tailscale.com/service-pg-finalizer",
)
_ON_CHILDREN = ("tailscale.com/dns-records-reconciler",)


def swapped_finalizers(resource: Json) -> list[str] | None:
    """The SDK knows one finalizer for each kind, and none for a ProxyClass. None if there is nothing to swap."""
    old: list[str] = resource["metadata"].get("finalizers", [])
    foreign = (*_ON_PARENTS, *_ON_CHILDREN, *([FINALIZER] if resource["kind"] == "ProxyClass" else []))
    new = [name for name in old if name not in foreign]
    # An object that is being deleted takes no new finalizer.
    if not set(old).isdisjoint(_ON_PARENTS) and FINALIZER not in new and not is_deleting(resource):
        new.append(FINALIZER)
    return None if new == old else new


def turn_to_wait(seen: Observed) -> Outcome | None:
    live = seen["stateful_set"]
    if not live or not live["awaits_turn"] or not seen["settings"]["adopt_at_once"]:
        return None
    others = f"kubectl -n {seen['settings']['namespace']} get statefulsets"
    return waiting(
        "Its pods run as Tailscale's operator left them, until it is their turn to restart. "
        f"If this lasts, one whose turn it was is not ready: {others}"
    )


def record_labels(intent: Intent, seen: Observed) -> list[Change]:
    """A pod that has yet to restart keeps its DNS record."""
    body = {"metadata": {"labels": {DNS_RECORD: "true"}}}
    return [
        patch("Pod", seen["settings"]["namespace"], replica_name(seen["name"], ordinal), pod["uid"], body)
        for ordinal, replica in enumerate(seen["replicas"])
        if intent.redirects_pod_ip and (pod := replica["pod"]) and not pod["has_record"]
    ]


def has_rolled(seen: Observed) -> bool:
    """Whether no pod is left that needs what Tailscale's operator made for it."""
    live, pods = seen["stateful_set"], [pod for replica in seen["replicas"] if (pod := replica["pod"])]
    return bool(live and live["is_ours"] and all(pod["revision"] == live["revision"] for pod in pods))
