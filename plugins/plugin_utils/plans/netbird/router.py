"""A NetworkRouter: its network in NetBird, and its pods. forwarding.py has what it does for egresses."""

from typing import TypedDict

from ...models.netbird import NetworkRouterSpec, WorkloadOverride
from ..changes import delete
from ..inputs import InvalidInputError, check_annotations, check_labels, quote
from ..names import Json, is_deleting
from ..outcome import Outcome, done, gone, waiting
from ..tailscaled import content_hash
from . import haproxy
from .merge import strategic_merge
from .names import RouterNames, child_metadata, secret_name
from .plan import DRIFT_CHECK, NEXT_STEP, Plan, Seen, converge, id_of, missing_zone, plan, remove, taken
from .setupkey import SECRET_KEY

NETWORKS = ["networks"]
_METRIC = 9999


class Dependency(TypedDict):
    """The router's Group or SetupKey."""

    id: str
    message: str


class SeenRouter(Seen):
    has_zone: bool
    network: Json | None
    routing_peers: list[Json]
    group: Dependency
    setup_key: Dependency
    children: dict[str, str]
    """The UIDs of those that exist, by kind."""
    foreign: list[list[str]]
    """The kind and name of whatever has a child's name and is not ours."""
    rolled_out: bool
    pod_obstacle: str


def child_names(names: RouterNames) -> dict[str, str]:
    return dict.fromkeys(("Group", "SetupKey", "Deployment", "PodDisruptionBudget"), names.workload) | dict.fromkeys(
        ("Service", "ServiceAccount", "Role", "RoleBinding"), names.forwarder
    )


def routers_path(network_id: str) -> list[str]:
    return [*NETWORKS, network_id, "routers"]


def network_description(router: Json) -> str:
    """Names are not unique, so this is how a run finds the network that an interrupted one created."""
    return f"Managed by Meshwright for {RouterNames.of(router)} ({router['metadata']['uid']})"


def router_plan(router: Json, seen: SeenRouter) -> Plan:
    network, names = seen["network"], RouterNames.of(router)
    if is_deleting(router):
        peers = remove("router", routers_path(network["id"]), *seen["routing_peers"]) if network else []
        return plan(gone(), peers + remove("network", NETWORKS, network))
    spec = NetworkRouterSpec.model_validate(router["spec"])
    if seen["foreign"]:
        kind, name = seen["foreign"][0]
        return plan(taken(kind, name, router))
    if not (seen["has_zone"] or network):
        return plan(missing_zone(spec.dns_zone_ref.name))
    values = _values(router, spec, seen)
    body = {"name": names.name, "description": network_description(router)}
    calls = converge("network", NETWORKS, network, body, "networkID")
    if network is None:
        return plan(waiting("The network is being created.", NEXT_STEP), calls, {"routingPeerID": None})
    peer = _routing_peer(router, seen)
    if group_id := seen["group"]["id"]:
        body_of_peer = {"peer_groups": [group_id], "metric": _METRIC, "masquerade": True, "enabled": True}
        calls += converge("router", routers_path(network["id"]), peer, body_of_peer, "routingPeerID")
    budget = seen["children"].get("PodDisruptionBudget")
    spare = budget and values["replicas"] == 1
    return plan(
        _outcome(names, seen) if seen["has_zone"] else missing_zone(spec.dns_zone_ref.name),
        calls,
        {"networkID": network["id"], "routingPeerID": id_of(peer)},
        [delete("PodDisruptionBudget", names.namespace, names.workload, budget)] if spare else [],
        values | {"remote_name": f"networkrouter-{network['id']}-{content_hash(router['metadata']['uid'])[:8]}"},
    )


def router_pod(template: Json, workload: Json) -> Json:
    """The pod template with the user's patch, which cannot take away the labels that find the pods."""
    return dict(
        strategic_merge(
            strategic_merge(template, workload["pod_template"]), {"metadata": {"labels": workload["selector"]}}
        )
    )


def _routing_peer(router: Json, seen: SeenRouter) -> Json | None:
    """An admin may have added others, which are left alone."""
    recorded = [peer for peer in seen["routing_peers"] if peer["id"] == router.get("status", {}).get("routingPeerID")]
    unrecorded = [peer for peer in seen["routing_peers"] if peer.get("peer_groups") == [seen["group"]["id"]]]
    return next(iter(recorded + unrecorded), None)


def _outcome(names: RouterNames, seen: SeenRouter) -> Outcome:
    for kind, dependency in (("Group", seen["group"]), ("SetupKey", seen["setup_key"])):
        if not dependency["id"]:
            return waiting(f"{kind} {names.workload} is not ready yet. {dependency['message']}".strip(), DRIFT_CHECK)
    if seen["rolled_out"]:
        return done("The router's pods are connected to NetBird.", DRIFT_CHECK)
    cause = f"cannot run ({seen['pod_obstacle']})" if seen["pod_obstacle"] else "are not all ready yet"
    remedy = f"kubectl -n {names.namespace} describe deployment {names.workload}"
    return waiting(f"The router's pods {cause}. See: {remedy}", DRIFT_CHECK)


def _values(router: Json, spec: NetworkRouterSpec, seen: SeenRouter) -> Json:
    names, settings, override = RouterNames.of(router), seen["settings"], spec.workload_override or WorkloadOverride()
    check_labels("spec.workloadOverride.labels", override.labels)
    check_annotations("spec.workloadOverride.annotations", override.annotations)
    image = spec.image.strip() or settings["client_image"]
    if len(image.split()) != 1:
        raise InvalidInputError("spec.image", f"{quote(image)} is not an image name; remove the spaces")
    metadata = child_metadata(router)
    labels = override.labels | names.pod_labels | metadata["labels"]
    return {
        "name": names.name,
        "workload_name": names.workload,
        "forwarder_name": names.forwarder,
        "report_name": names.report,
        "metadata": metadata,
        "workload_metadata": metadata | {"labels": labels, "annotations": override.annotations},
        # A pod that starts before its Secret exists would back off.
        "has_pods": bool(seen["setup_key"]["id"]) or "Deployment" in seen["children"],
        "replicas": override.replicas,
        "selector": names.pod_labels,
        "image": image,
        "key_reference": {"name": secret_name(names.workload), "key": SECRET_KEY},
        # Kubernetes would expand $(NAME) in a variable's value.
        "url": settings["url"].replace("$", "$$"),
        "log_level": (spec.log_level.strip().lower() or "info").replace("$", "$$"),
        "forwarder": haproxy.container(settings["forwarder_image"], names.report),
        "forwarder_volumes": haproxy.volumes(names.forwarder),
        "drain": haproxy.DRAIN,
        "program_digest": haproxy.PROGRAM_DIGEST,
        "pod_template": override.pod_template,
    }
