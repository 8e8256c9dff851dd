"""The plan for a ProxyGroup: its replicas, and all that they do for its members."""

from collections.abc import Mapping
from dataclasses import replace

from ..changes import Change, delete, set_pod_condition
from ..drift import ensure_config_map
from ..inputs import InvalidInputError
from ..intent import Sharing
from ..kinds import PROXY_KINDS
from ..lifecycle import keep_up, prepare, take_down
from ..names import EGRESS_GATE, ROSTER, SERVING_GATE, Json, is_deleting, replica_name
from ..observed import Observed
from ..outcome import Finding, Outcome, failed, refused, soonest, waiting
from ..plan import Plan, do_nothing
from ..tailscaled import content_hash, encode
from .apiserver import configured_hostname, route_apiserver, service_hostname
from .certificates import Certificates
from .claims import Wish
from .egress import remove_others, route_egress
from .fleet import API_SERVER, Fleet, Routing, dns_suffix, impersonates, shared_config_name, shared_files
from .ingress import advertised_by, route_ingress
from .kind import AVAILABLE
from .records import Line, dump, roster_name
from .tailscale_service import Grant, give_up, obtain

_KIND = PROXY_KINDS["ProxyGroup"]
# Nothing announces the end of a member that has lost its record.
_LOST_RECORD_RECHECK = 10.0
_NAME_RECHECK = 30.0


def group_plan(parent: Json, seen: Observed, new_keys: Mapping[str, str]) -> Plan:
    fleet = Fleet(parent, seen, _KIND.replica_count(parent) or _running_count(parent, seen))
    if is_deleting(parent):
        return _take_down(fleet)
    if awaited := fleet.view["awaited"]:
        message = (
            f"All stays as it is until {awaited[0]} has been taken over. If this lasts, see its status and events."
        )
        return do_nothing(waiting(message, _LOST_RECORD_RECHECK))
    plan = _api_server_plan(fleet, new_keys) if parent["spec"]["type"] == API_SERVER else _members_plan(fleet, new_keys)
    serving = sum(host.pod["gate_open"] for host in fleet.hosts)
    reason, message = AVAILABLE if serving else "ProxyGroupCreating", f"{serving} of {fleet.replicas} replicas serve."
    plan["verdict"]["findings"].append(Finding(type=AVAILABLE, status=serving > 0, reason=reason, message=message))
    return plan


def _running_count(parent: Json, seen: Observed) -> int:
    """A count past the limit is refused, and the replicas that run must go on serving."""
    return seen["stateful_set"]["replicas"] if seen["stateful_set"] and parent["spec"].get("replicas") else 0


def _members_plan(fleet: Fleet, new_keys: Mapping[str, str]) -> Plan:
    name, roster, labels = shared_config_name(fleet.parent, fleet.seen), roster_name(fleet.owner), fleet.owner.labels()
    live = fleet.live("ConfigMap", name)
    routing = (
        route_egress(fleet, shared_files(live)) if fleet.parent["spec"]["type"] == "egress" else route_ingress(fleet)
    )
    routing.before += ensure_config_map(fleet.namespace, name, live, labels, encode(routing.files), "binaryData")
    lines = {
        key: dump(line | {"unannounced": _is_unannounced(fleet, key, line)}) for key, line in routing.lines.items()
    }
    routing.after += ensure_config_map(
        fleet.namespace, roster, fleet.live("ConfigMap", roster), labels | {ROSTER: "true"}, lines
    )
    if "" in fleet.view["records"].values():
        routing.recheck_in = soonest(routing.recheck_in, _LOST_RECORD_RECHECK)
    return _replicas_plan(fleet, routing, new_keys)


def _is_unannounced(fleet: Fleet, key: str, line: Line) -> bool:
    old = fleet.old_lines.get(key)
    is_new = old is None or (old["unannounced"] and old["record"] == line["record"])
    return is_new and bool(fleet.hosts) and not (line["serving"] or line["problem"])


def _replicas_plan(
    fleet: Fleet, routing: Routing, new_keys: Mapping[str, str], hostname: str = "", obstacle: Outcome | None = None
) -> Plan:
    """The members' traffic is routed even while the group's own spec is refused."""
    parent, seen = fleet.parent, fleet.seen
    gate = EGRESS_GATE if parent["spec"]["type"] == "egress" else SERVING_GATE
    try:
        options, intent = prepare(_KIND, parent, seen)
        config_map = shared_config_name(parent, seen) if routing.files else ""
        sharing = Sharing(gate, config_map, content_hash(dump(routing.files)), routing.advertised, routing.lagging)
        proxy = {"Enabled": True, "Mode": "auth" if impersonates(parent) else "noauth"}
        proxy |= {"ServiceName": f"svc:{hostname}"} if hostname else {}
        intent = replace(
            intent,
            sharing=sharing,
            api_proxy={"MetricsEnabled": options.metrics, "APIServerProxy": proxy},
            obstacle=intent.obstacle or obstacle,
        )
        plan = keep_up(_KIND, parent, seen, options, intent, new_keys)
    except InvalidInputError as error:
        plan = do_nothing(refused(error))
    plan["routing"] = routing.before + routing.after + _gates(fleet, gate, routing)
    plan["config"] += routing.last
    outcome = plan["verdict"]["outcome"]
    outcome["retry_in"] = soonest(outcome["retry_in"], routing.recheck_in, fleet.warm_in)
    return plan


def _gates(fleet: Fleet, gate: str, routing: Routing) -> list[Change]:
    """A gate opens when the pod has every member. It stays open while a later member arrives."""
    running, writes = {host.ordinal for host in fleet.hosts}, []
    for ordinal, replica in enumerate(fleet.seen["replicas"][: fleet.replicas]):
        if (pod := replica["pod"]) and not pod["terminating"]:
            wanted = ordinal in running and (pod["gate_open"] or ordinal not in routing.lagging)
            if wanted != pod["gate_open"]:
                name = replica_name(fleet.seen["name"], ordinal)
                writes.append(set_pod_condition(fleet.namespace, name, pod["uid"], gate, wanted))
    return writes


def _api_server_plan(fleet: Fleet, new_keys: Mapping[str, str]) -> Plan:
    parent, seen, names = fleet.parent, fleet.seen, fleet.view["names"]
    grant, obstacle = _obtain_name(fleet)
    # A new name that cannot be had leaves the old one in service.
    hostname = service_hostname(parent) if grant.addresses else configured_hostname(seen)
    routing, ready_name = route_apiserver(fleet, hostname)
    plan = _replicas_plan(fleet, routing, new_keys, ready_name, obstacle)
    verdict = plan["verdict"]
    # A spec that is refused gets no Tailscale Service.
    if plan["workload"] or fleet.hosts:
        plan["config"], plan["services"] = grant.claim + plan["config"], grant.services
        verdict["outcome"]["retry_in"] = soonest(verdict["outcome"]["retry_in"], obstacle and obstacle["retry_in"])
    if grant.addresses and give_up(plan, names["former"], fleet.namespace):
        verdict["outcome"]["retry_in"] = soonest(verdict["outcome"]["retry_in"], _NAME_RECHECK)

    serving = sum(f"svc:{hostname}" in advertised_by(host) for host in fleet.hosts)
    url = f"https://{hostname}.{dns_suffix(seen)}"
    verdict["status"] |= (
        {"url": url} if serving else {} if parent.get("status", {}).get("url") == url else {"url": None}
    )
    valid = verdict["outcome"]["result"] != "stalled"
    verdict["findings"] += [
        Finding(
            type="KubeAPIServerProxyValid",
            status=valid,
            reason="KubeAPIServerProxyValid" if valid else "KubeAPIServerProxyInvalid",
            message="The spec is valid." if valid else verdict["outcome"]["message"],
        ),
        Finding(
            type="KubeAPIServerProxyConfigured",
            status=serving > 0,
            reason="KubeAPIServerProxyConfigured" if serving else "KubeAPIServerProxyNoBackends",
            message=f"{serving} of {fleet.replicas} replicas advertise the Tailscale Service.",
        ),
    ]
    return plan


def _obtain_name(fleet: Fleet) -> tuple[Grant, Outcome | None]:
    parent, settings, name = fleet.parent, fleet.seen["settings"], fleet.view["names"]["wanted"]
    if name is None:
        return Grant([]), None
    resource = {"kind": "ProxyGroup", "name": parent["metadata"]["name"], "uid": parent["metadata"]["uid"]}
    wish = Wish("spec.kubeAPIServer.hostname", parent["spec"].get("tags") or settings["tags"], ["tcp:443"], resource)
    try:
        grant = obtain(name, wish, fleet.owner, fleet.namespace)
    except InvalidInputError as error:
        return Grant([]), refused(error) | {"retry_in": _NAME_RECHECK, "reason": ""}
    if name["failure"]:
        return grant, failed(parent, name["failure"], fleet.seen["now"])
    return grant, None if grant.addresses else waiting("The Tailscale Service is being created.", 0.1)


def _take_down(fleet: Fleet) -> Plan:
    """With no replica left to take over, a pod has no reason to drain."""
    plan, namespace, seen = take_down(_KIND, fleet.parent, fleet.seen), fleet.namespace, fleet.seen
    plan["routing"] = remove_others(fleet) + Certificates(fleet, {}, ()).removals()
    # Before the StatefulSet's controller deletes them: kubelet does not cut short a hook that it has started.
    plan["routing"] += [
        delete("Pod", namespace, replica_name(seen["name"], ordinal), pod["uid"], grace=1)
        for ordinal, replica in enumerate(seen["replicas"])
        if (pod := replica["pod"])
    ]
    if plan["verdict"]["outcome"]["result"] == "gone":
        plan["config"] += [delete("ConfigMap", namespace, name) for name in fleet.names_of("ConfigMap")]
        if failure := give_up(plan, fleet.view["names"]["former"], namespace):
            plan["verdict"]["outcome"] = failed(fleet.parent, failure, seen["now"])
    return plan
