"""The plan for a parent's proxies, made from the parent and what was observed."""

from collections.abc import Mapping
from typing import TypedDict

from .changes import Change, delete, patch
from .class_options import ClassOptions, class_options
from .inputs import InvalidInputError, parse_boolean, quote
from .intent import ProxyKind
from .kinds import PROXY_KINDS
from .names import PAUSED, Json, annotations_of, is_deleting, metrics_name, replica_name
from .observed import Device, Observed
from .outcome import Outcome, done, gone, stalled, waiting
from .replica import KEY_LIFETIME, ReplicaPlan
from .workload import Workload, workload

# A finalize run that neither fails nor requeues drops the finalizer. The waker usually comes sooner.
_FINALIZE_RETRY = 30.0


class KeyRequest(TypedDict):
    secret: str
    tags: list[str]
    lifetime: int


class Verdict(TypedDict):
    """What to report, once the plan has been carried out."""

    outcome: Outcome
    status: Json
    paused: bool


class Plan(TypedDict):
    """The role carries these out in this order."""

    keys_wanted: list[KeyRequest]
    config: list[Change]
    workload: Workload | None
    is_new: bool
    devices_to_delete: list[Device]
    removals: list[Change]
    verdict: Verdict


def proxy_plan(parent: Json, seen: Observed, new_keys: Mapping[str, str] | None = None) -> Plan:
    """`new_keys` answers an earlier plan's `keys_wanted`, by the name of the Secret."""
    kind = PROXY_KINDS[parent["kind"]]
    try:
        if parse_boolean(f"annotation {PAUSED}", annotations_of(parent).get(PAUSED, "")):
            plan = _do_nothing(waiting(f"Paused. Remove the annotation {PAUSED} to go on."))
            plan["verdict"]["paused"] = True
        elif is_deleting(parent) or not kind.asks_for_proxy(parent, seen["settings"]):
            plan = _take_down(kind, parent, seen)
        else:
            plan = _keep_up(kind, parent, seen, new_keys or {})
    except InvalidInputError as error:
        plan = _do_nothing(stalled(str(error)))
    if is_deleting(parent) and plan["verdict"]["outcome"]["result"] != "gone":
        plan["verdict"]["outcome"]["retry_in"] = _FINALIZE_RETRY
    return plan


def _do_nothing(outcome: Outcome) -> Plan:
    verdict = Verdict(outcome=outcome, status={}, paused=False)
    return Plan(
        keys_wanted=[], config=[], workload=None, is_new=False, devices_to_delete=[], removals=[], verdict=verdict
    )


def _keep_up(kind: ProxyKind, parent: Json, seen: Observed, new_keys: Mapping[str, str]) -> Plan:
    intent = kind.intent(parent, seen["settings"])
    options = _class_options(kind, parent, seen)
    count, owner = len(intent.hostnames), kind.owner(parent)
    replicas = [
        ReplicaPlan(
            ordinal, owner, intent, options.accept_routes, seen, new_keys.get(replica_name(seen["name"], ordinal))
        )
        for ordinal in range(count)
    ]
    values = workload(kind, parent, intent, options, seen)
    devices = _named_devices(seen, count)

    plan = _remove_replicas(seen, first=count)
    obstacles = [obstacle for replica in replicas if (obstacle := replica.obstacle())]
    if obstacles:
        retries = [obstacle["retry_in"] for obstacle in obstacles if obstacle["retry_in"]]
        plan["verdict"]["outcome"] = waiting(obstacles[0]["message"], min(retries, default=None))
    elif plan["verdict"]["outcome"]["result"] == "gone":
        plan["verdict"]["outcome"] = done(_success(devices))
    plan["verdict"]["status"] = kind.status(parent, seen["settings"], devices)
    plan["keys_wanted"] = [
        KeyRequest(secret=replica.name, tags=list(intent.tags), lifetime=KEY_LIFETIME)
        for replica in replicas
        if replica.needs_key()
    ]
    plan["config"] = [write for replica in replicas for write in replica.config_writes()]
    plan["workload"] = values
    plan["is_new"] = not seen["stateful_set"] and not any(replica["state"] for replica in seen["replicas"])
    plan["removals"] += [restart for replica in replicas for restart in replica.restarts()]
    plan["removals"] += _metrics_removals(seen, values)
    return plan


def _take_down(kind: ProxyKind, parent: Json, seen: Observed) -> Plan:
    if any(replica["state"] and replica["state"]["device"] for replica in seen["replicas"]):
        kind.check_removable(parent)
    namespace, name, live = seen["settings"]["namespace"], seen["name"], seen["stateful_set"]
    plan = _remove_replicas(seen, first=0)
    if not is_deleting(parent):
        plan["verdict"]["status"] = kind.status(parent, seen["settings"], _named_devices(seen, len(seen["replicas"])))
    if plan["verdict"]["outcome"]["result"] != "gone":
        if live and live["replicas"]:
            plan["config"] = [patch("StatefulSet", namespace, name, live["uid"], {"spec": {"replicas": 0}})]
    elif live or plan["removals"]:
        # The StatefulSet and the Secrets go last, because the rest is found through them.
        rest = [delete(child, namespace, name) for child in ("RoleBinding", "Role", "ServiceAccount", "Service")]
        stateful_set = [delete("StatefulSet", namespace, name, live["uid"])] if live else []
        plan["removals"] = _metrics_removals(seen, None) + rest + stateful_set + plan["removals"]
    return plan


def _remove_replicas(seen: Observed, first: int) -> Plan:
    """Pods stop before their devices go, so that none can register again."""
    surplus = {replica_name(seen["name"], ordinal): replica for ordinal, replica in enumerate(seen["replicas"])}
    surplus = dict(list(surplus.items())[first:])
    if running := [name for name, replica in surplus.items() if replica["pod"]]:
        return _do_nothing(waiting(f"Pod {running[0]} must stop before its device is removed."))
    states = {name: state for name, replica in surplus.items() if (state := replica["state"])}
    plan = _do_nothing(gone())
    plan["devices_to_delete"] = [state["device"] for state in states.values() if state["device"]]
    plan["removals"] = [
        delete("Secret", seen["settings"]["namespace"], name, state["uid"]) for name, state in states.items()
    ]
    return plan


def _metrics_removals(seen: Observed, values: Workload | None) -> list[Change]:
    metrics = values["metrics"] if values else None
    unwanted = {"ServiceMonitor": not (metrics and metrics["monitor_labels"]), "Service": not metrics}
    namespace, name = seen["settings"]["namespace"], metrics_name(seen["name"])
    return [delete(kind, namespace, name) for kind in unwanted if unwanted[kind] and kind in seen["metrics_children"]]


def _class_options(kind: ProxyKind, parent: Json, seen: Observed) -> ClassOptions:
    field, name = kind.class_name(parent, seen["settings"])
    if name and seen["proxy_class"] is None:
        raise InvalidInputError(field, f"there is no ProxyClass {quote(name)}; create it or correct the name")
    try:
        return class_options(seen["proxy_class"] or {})
    except InvalidInputError as error:
        raise InvalidInputError(field, f"ProxyClass {quote(name)} is invalid: {error}") from None


def _named_devices(seen: Observed, count: int) -> list[Device]:
    states = [replica["state"] for replica in seen["replicas"][:count]]
    return [state["device"] for state in states if state and state["device"] and state["device"]["name"]]


def _success(devices: list[Device]) -> str:
    if len(devices) == 1:
        return f"On the tailnet as {devices[0]['name']}."
    return f"{len(devices)} replicas are on the tailnet."
