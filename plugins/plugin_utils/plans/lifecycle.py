"""Keep a parent's own proxies up, or take them down."""

from collections.abc import Mapping

from .adoption import has_rolled, record_labels, turn_to_wait
from .changes import Change, delete, patch
from .claimed import flag
from .class_options import ClassOptions
from .device_settings import device_settings
from .healing import heal
from .inputs import InvalidInputError
from .intent import Intent
from .kind import MAX_REPLICAS, ProxyKind
from .ledger import ledger_writes, lost_devices
from .names import ABANDON, Json, Owner, config_name, is_deleting, metrics_name, replica_name
from .observed import Device, Observed
from .outcome import done, gone, soonest, stalled, waiting
from .plan import KeyRequest, Plan, do_nothing
from .replica import KEY_LIFETIME
from .workload import extras_of, workload

# For a cluster whose controllers are down.
_FIRST_STATUS = 60.0


def prepare(kind: ProxyKind, parent: Json, seen: Observed) -> tuple[ClassOptions, Intent]:
    """Raises InvalidInputError."""
    if (count := parent["spec"].get("replicas", 1)) > MAX_REPLICAS:
        raise InvalidInputError("spec.replicas", f"is {count} and the limit is {MAX_REPLICAS}; lower it")
    _require_tailnet(kind, seen)
    options = kind.options(parent, seen)
    return options, kind.intent(parent, seen, options)


def keep_up(
    kind: ProxyKind, parent: Json, seen: Observed, options: ClassOptions, intent: Intent, new_keys: Mapping[str, str]
) -> Plan:
    count, owner, replica_plan = len(intent.hostnames), kind.owner(parent), kind.replica_plan(parent)
    keys = [new_keys.get(replica_name(seen["name"], ordinal)) for ordinal in range(count)]
    replicas = [replica_plan(i, owner, intent, options.accept_routes, seen, key) for i, key in enumerate(keys)]
    values, healing, remote = (
        workload(kind, parent, intent, options, seen),
        heal(intent, seen),
        device_settings(intent, seen),
    )
    devices, turn = _named_devices(seen, count), turn_to_wait(seen)
    free = [replica for replica in replicas if replica.ordinal not in healing.held]

    plan = _remove_replicas(owner, seen, first=count)
    verdict = plan["verdict"]
    candidates = (turn, *healing.obstacles, intent.obstacle, *(replica.obstacle() for replica in replicas))
    obstacles = list(filter(None, candidates))
    retry_in = soonest(
        *(part.recheck_in for part in (intent, healing, remote)),
        *(replica.recheck_in() for replica in replicas),
        *(outcome["retry_in"] for outcome in (*obstacles, verdict["outcome"])),
    )
    if obstacles:
        verdict["outcome"] = obstacles[0] | {"retry_in": retry_in}
    elif verdict["outcome"]["result"] == "gone":
        verdict["outcome"] = done(
            " ".join([_success(count, devices), *(one["message"] for one in healing.notices)]), retry_in
        )
    verdict["status"] = kind.status(parent, seen, devices)
    verdict["status"] |= {} if remote.unapproved is None else kind.route_status(remote.unapproved)
    verdict["notices"], verdict["parent_patch"] = [*intent.notices, *healing.notices], intent.parent_patch

    plan["rehearse"] = seen["proxy_class"] is not None or "statefulSet" in parent["spec"]
    plan["keys_wanted"] = [
        KeyRequest(secret=replica.name, tags=list(intent.tags), lifetime=KEY_LIFETIME)
        for replica in free
        if replica.needs_key()
    ]
    plan["config"] = [write for replica in free for write in replica.config_writes()] + record_labels(intent, seen)
    plan["workload"] = None if turn else values
    plan["is_new"] = not has_proxy(seen)
    if plan["is_new"] and not healing.held:
        # The StatefulSet controller's first step wakes the parent, so a status written now would last a moment.
        verdict["outcome"], verdict["unreported"] = waiting("The proxy has been created.", _FIRST_STATUS), "Created"
    plan["devices_to_delete"] += healing.devices_to_delete
    plan["device_updates"] = [] if healing.obstacles else remote.updates
    plan["removals"] += (
        healing.writes + remote.writes + [restart for replica in replicas for restart in replica.restarts()]
    )
    for removal in [] if turn else _remove_extras(seen, keep=extras_of(values), leftovers=has_rolled(seen)):
        # Metrics go before the workload changes, because they are looked for only while the pods have that port.
        plan["config" if removal["name"] == metrics_name(seen["name"]) else "removals"].append(removal)
    return plan


def take_down(kind: ProxyKind, parent: Json, seen: Observed) -> Plan:
    abandons = flag(parent, ABANDON)
    if not abandons and any(replica["state"] and replica["state"]["device"] for replica in seen["replicas"]):
        _require_tailnet(kind, seen)
    namespace, name, live = seen["settings"]["namespace"], seen["name"], seen["stateful_set"]
    plan = _remove_replicas(kind.owner(parent), seen, first=0, abandons=abandons)
    if not is_deleting(parent):
        plan["verdict"]["status"] = kind.status(parent, seen, _named_devices(seen, len(seen["replicas"])))
    if plan["verdict"]["outcome"]["result"] != "gone":
        if live and live["replicas"]:
            plan["config"] = [patch("StatefulSet", namespace, name, live["uid"], {"spec": {"replicas": 0}})]
    elif live or plan["removals"] or seen["extras"]:
        # The StatefulSet and the Secrets go last, because the rest is found through them.
        own_name = kind.own_name(parent, seen)
        rest = [delete(child, namespace, own_name) for child in ("RoleBinding", "Role", "ServiceAccount", "Service")]
        stateful_set = [delete("StatefulSet", namespace, name, live["uid"])] if live else []
        plan["removals"] = _remove_extras(seen, keep=[], leftovers=True) + rest + stateful_set + plan["removals"]
    return plan


def has_proxy(seen: Observed) -> bool:
    return bool(seen["stateful_set"]) or any(replica["state"] for replica in seen["replicas"])


def _require_tailnet(kind: ProxyKind, seen: Observed) -> None:
    if seen["tailnet_problem"]:
        raise InvalidInputError("spec.tailnet", seen["tailnet_problem"], kind.tailnet_reason)


def _remove_replicas(owner: Owner, seen: Observed, first: int, *, abandons: bool = False) -> Plan:
    """Pods stop before their devices go, so that none can register again. Abandoned devices stay in the ledger."""
    surplus = {replica_name(seen["name"], i): replica for i, replica in enumerate(seen["replicas"]) if i >= first}
    if running := [name for name, replica in surplus.items() if replica["pod"]]:
        return do_nothing(waiting(f"Pod {running[0]} must stop before its device is removed."))
    lost = [] if abandons else lost_devices(seen, first)
    if lost and (problem := seen["control_problem"] or seen["tailnet_problem"]):
        return do_nothing(stalled(f"A device is left to remove. {problem}", seen["settings"]["poll_seconds"]))
    states = {name: state for name, replica in surplus.items() if (state := replica["state"])}
    configs = {config_name(name): config for name, replica in surplus.items() if (config := replica.get("config"))}
    namespace, plan = seen["settings"]["namespace"], do_nothing(gone())
    if not abandons:
        offline = [device for device in lost if (login := seen["logins"].get(device["id"])) and not login["connected"]]
        plan["devices_to_delete"] = [state["device"] for state in states.values() if state["device"]] + offline
    plan["removals"] = ledger_writes(owner, seen, keep=MAX_REPLICAS if abandons else first)
    plan["removals"] += [delete("Secret", namespace, name, state["uid"]) for name, state in (configs | states).items()]
    return plan


def _remove_extras(seen: Observed, keep: list[list[str]], *, leftovers: bool) -> list[Change]:
    found = seen["extras"] + (seen["leftovers"] if leftovers else [])
    return [delete(kind, seen["settings"]["namespace"], name) for kind, name in found if [kind, name] not in keep]


def _named_devices(seen: Observed, count: int) -> list[Device]:
    states = [replica["state"] for replica in seen["replicas"][:count]]
    return [state["device"] for state in states if state and state["device"] and state["device"]["name"]]


def _success(count: int, devices: list[Device]) -> str:
    if count == 1:
        return f"On the tailnet as {devices[0]['name']}." if devices else "On the tailnet."
    return f"{count} replicas are on the tailnet."
