"""What a plan knows of the cluster. Private keys stop here, so no role ever holds one."""

import base64
import json
from typing import NotRequired, TypedDict

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

from .groups.observed import Membership, ObservedGroup
from .names import (
    APPLIED_HASH,
    CERTIFICATES,
    CONFIG_HASH,
    CONFIG_TIME,
    DNS_RECORD,
    EGRESS_GATE,
    KEY_EXPIRY,
    MANAGED,
    REPLACED,
    SERVING_GATE,
    TURN,
    Json,
    annotations_of,
    created_at,
    is_deleting,
    labels_of,
)
from .settings import Settings
from .tailscaled import (
    API_PROXY_FILE,
    CONFIG_FILE,
    EGRESS_FILE,
    FORWARDS_FILE,
    GROUP_CONFIG_FILE,
    KEY_FILE,
    SERVE_FILE,
    content_hash,
)

_FILES = (CONFIG_FILE, GROUP_CONFIG_FILE, API_PROXY_FILE, SERVE_FILE, KEY_FILE)
_IDENTITY_PREFIXES = (
    *("_machinekey", "_profiles", "_current-profile", "profile-", "_serve_", "device_"),
    *("pod_uid", "reissue_authkey", KEY_FILE),
)
_ORDINARY_WAITS = ("ContainerCreating", "PodInitializing")


class Device(TypedDict):
    id: str
    machine_key: str
    name: str
    addresses: list[str]


class Prefs(TypedDict):
    """The settings that tailscaled says it runs with."""

    hostname: str
    routes: list[str]
    accept_routes: bool
    app_connector: bool
    relay_endpoints: list[str]
    services: list[str]


class State(TypedDict):
    """A replica's state Secret."""

    uid: str
    labels: dict[str, str]
    files: dict[str, str]
    """What we wrote for the pod to mount."""
    auth_key: str | None
    key_expiry: float
    notes: dict[str, str]
    """Our annotations."""
    login_failed: bool
    identity_keys: list[str]
    stale_keys: bool
    """Whether those are of a device that has been replaced."""
    pod_uid: str
    device: Device | None
    domain: str
    """The tailnet's."""
    prefs: Prefs | None
    https_name: str
    serving: str
    """The serve config that tailscaled says it runs with."""
    echo: str
    """The forwarding rules that a group's replica says it has."""


class Pod(TypedDict):
    uid: str
    ready: bool
    """Whether or not a readiness gate is open."""
    gate_open: bool
    addresses: list[str]
    node: str
    created: float
    has_record: bool
    certificates: dict[str, str]
    terminating: bool
    revision: str
    obstacle: str
    config_hash: str
    config_time: float


class StatefulSet(TypedDict):
    uid: str
    replicas: int
    selector: dict[str, str]
    pod_management: str
    serves_metrics: bool
    service_name: str
    is_ours: bool
    awaits_turn: bool
    revision: str | None
    """None until the StatefulSet controller has seen the current spec."""


class Replica(TypedDict):
    state: State | None
    pod: Pod | None
    config: NotRequired[State | None]
    """Only for a kind that keeps the config in a Secret of its own."""


class Backend(TypedDict):
    """A Service that an Ingress names."""

    cluster_ip: str
    external_name: str
    ports: list[Json]
    pod_ports: dict[str, int]
    """For a headless Service: the pods' port, by the name of the Service's."""


class LoadBalancer(TypedDict):
    addresses: list[str] | None
    """None when its host name does not resolve at the moment."""
    by_name: bool


class Login(TypedDict):
    """A device, as the control server sees it."""

    id: str
    machine_key: str | None
    """None where the ID is proof enough."""
    hostname: str
    name: str
    addresses: list[str]
    connected: bool
    expired: bool
    advertised: list[str]
    approved: list[str]


class References(TypedDict, total=False):
    """What only one kind needs to know."""

    backends: dict[str, Backend]
    load_balancers: list[LoadBalancer]
    account_taken: bool
    group: ObservedGroup
    membership: Membership


class Observed(TypedDict):
    now: float
    settings: Settings
    """With the control server of the parent's own tailnet."""
    name: str
    stateful_set: StatefulSet | None
    replicas: list[Replica]
    proxy_class: Json | None
    """Its spec."""
    tailnet_problem: str
    references: References
    extras: list[list[str]]
    """The kind and name of each child that not every proxy has."""
    can_monitor: bool
    leftovers: list[list[str]]
    """Like `extras`: what Tailscale's operator made, and only its pods need."""
    ledger: dict[str, Device]
    logins: dict[str, Login | None]
    """By ID, for each device that the control server was asked about. None if it said that there is none."""
    control_problem: str


def secret_text(secret: Json) -> dict[str, str]:
    return {key: base64.b64decode(text or "").decode(errors="replace") for key, text in secret.get("data", {}).items()}


def identity_mark(device: Device) -> str:
    return f"{device['id']} {device['machine_key']}"


def is_same_device(device: Device, login: Login) -> bool:
    """Headscale's IDs are small counters that repeat on a rebuilt server, so the machine key must match too."""
    return login["machine_key"] in (None, device["machine_key"])


def read_state(secret: Json) -> State:
    data = secret_text(secret)
    annotations = annotations_of(secret)
    profile_key = data.get("_current-profile", "")
    profile = parse_json(data.get(profile_key, ""), dict)
    # tailscaled saves its profile before containerboot saves device_id, and a pod can stop in between.
    login = json_field(profile, "Config", dict)
    device_id = data.get("device_id") or json_field(login, "NodeID", str)
    device = Device(
        id=device_id,
        machine_key=_public_machine_key(data.get("_machinekey", "")),
        name=data.get("device_fqdn", "").removesuffix("."),
        addresses=[str(address) for address in parse_json(data.get("device_ips", ""), list)],
    )
    # A rebuilt Headscale may give a new device the old ID, but its machine key is new.
    stale = bool(device_id) and f"{annotations.get(REPLACED)} ".startswith(f"{identity_mark(device).strip()} ")
    prefs = Prefs(
        hostname=json_field(profile, "Hostname", str),
        routes=[str(route) for route in json_field(profile, "AdvertiseRoutes", list)],
        accept_routes=json_field(profile, "RouteAll", bool),
        app_connector=json_field(json_field(profile, "AppConnector", dict), "Advertise", bool),
        relay_endpoints=[str(endpoint) for endpoint in json_field(profile, "RelayServerStaticEndpoints", list)],
        services=[str(service) for service in json_field(profile, "AdvertiseServices", list)],
    )
    config = parse_json(data.get(CONFIG_FILE) or data.get(GROUP_CONFIG_FILE) or data.get(API_PROXY_FILE, ""), dict)
    return State(
        uid=secret["metadata"]["uid"],
        labels=labels_of(secret),
        files={name: data[name] for name in _FILES if name in data},
        auth_key=json_field(config, "AuthKey", str) or data.get(KEY_FILE) or None,
        key_expiry=_seconds(annotations.get(KEY_EXPIRY, "")),
        notes={key: text for key, text in annotations.items() if key.startswith("meshwright.io/")},
        identity_keys=sorted(key for key in data if key.startswith(_IDENTITY_PREFIXES)),
        stale_keys=stale,
        login_failed="reissue_authkey" in data,
        pod_uid=data.get("pod_uid", ""),
        device=device if device_id and not stale else None,
        # tsrecorder writes no name, but a tagged device logs in as itself.
        domain=(device["name"] or json_field(json_field(login, "UserProfile", dict), "LoginName", str)).partition(".")[
            2
        ],
        prefs=prefs if profile else None,
        https_name=data.get("https_endpoint", "").removesuffix("."),
        serving=data.get(f"_serve_{profile_key.removeprefix('profile-')}", ""),
        echo=data.get(EGRESS_FILE) or data.get(FORWARDS_FILE, ""),
    )


def read_pod(pod: Json) -> Pod:
    status = pod.get("status", {})
    conditions = {condition["type"]: condition for condition in status.get("conditions", [])}
    containers = status.get("initContainerStatuses", []) + status.get("containerStatuses", [])
    reasons = [conditions.get("PodScheduled", {}).get("reason")]
    reasons += [container.get("state", {}).get("waiting", {}).get("reason") for container in containers]
    true = {name for name, condition in conditions.items() if condition["status"] == "True"}
    gated = "ContainersReady" in true and conditions.get("Ready", {}).get("reason") == "ReadinessGatesNotReady"
    return Pod(
        uid=pod["metadata"]["uid"],
        ready="Ready" in true or gated,
        gate_open=not true.isdisjoint((EGRESS_GATE, SERVING_GATE)),
        addresses=[entry["ip"] for entry in status.get("podIPs", [])],
        node=pod.get("spec", {}).get("nodeName", ""),
        created=created_at(pod),
        has_record=DNS_RECORD in labels_of(pod),
        certificates=parse_json(annotations_of(pod).get(CERTIFICATES, ""), dict),
        terminating=is_deleting(pod),
        revision=labels_of(pod).get("controller-revision-hash", ""),
        obstacle=next((reason for reason in reasons if reason and reason not in _ORDINARY_WAITS), ""),
        config_hash=annotations_of(pod).get(CONFIG_HASH, ""),
        config_time=_seconds(annotations_of(pod).get(CONFIG_TIME, "")),
    )


def read_stateful_set(stateful_set: Json) -> StatefulSet:
    metadata, spec, status = stateful_set["metadata"], stateful_set["spec"], stateful_set.get("status", {})
    ports = [port for container in spec["template"]["spec"]["containers"] for port in container.get("ports", [])]
    notes = annotations_of(stateful_set)
    return StatefulSet(
        uid=metadata["uid"],
        replicas=spec["replicas"],
        selector=spec["selector"]["matchLabels"],
        pod_management=spec["podManagementPolicy"],
        service_name=spec.get("serviceName", ""),
        is_ours=APPLIED_HASH in notes,
        # The waker follows only what has this label, which a Recorder of Tailscale's operator lacks.
        awaits_turn=notes.keys().isdisjoint((APPLIED_HASH, TURN)) and MANAGED in labels_of(stateful_set),
        serves_metrics=any(port.get("name") == "metrics" for port in ports),
        revision=status.get("updateRevision") if status.get("observedGeneration") == metadata["generation"] else None,
    )


def signed_state(replica: Replica) -> State | None:
    """The state, if the replica's current pod runs, has logged in and has written it."""
    state, pod = replica["state"], replica["pod"]
    logged_in = state and pod and state["device"] and state["device"]["name"] and state["pod_uid"] == pod["uid"]
    return state if logged_in and pod and pod["ready"] else None


def certificate_digest(secret: Json) -> str:
    """Empty until a certificate has been issued into the Secret."""
    data = secret.get("data", {})
    return content_hash(data["tls.crt"])[:12] if data.get("tls.crt") and data.get("tls.key") else ""


def has_ready_endpoint(endpoint_slice: Json) -> bool:
    """Kubernetes takes an unknown state as ready."""
    return any(one.get("conditions", {}).get("ready", True) for one in endpoint_slice.get("endpoints") or [])


def is_rolled_out(deployment: Json | None) -> bool:
    if (
        deployment is None
        or deployment.get("status", {}).get("observedGeneration") != deployment["metadata"]["generation"]
    ):
        return False
    counts = [deployment["status"].get(key, 0) for key in ("replicas", "updatedReplicas", "readyReplicas")]
    return counts == [deployment["spec"]["replicas"]] * 3


def is_established(crd: Json | None) -> bool:
    conditions = (crd or {}).get("status", {}).get("conditions") or []
    return any(condition["type"] == "Established" and condition["status"] == "True" for condition in conditions)


def parse_json[Shape](text: str, shape: type[Shape]) -> Shape:
    """Damaged content reads as empty, so that the plan can write over it or wait for the proxy to."""
    try:
        value = json.loads(text)
    except ValueError:
        return shape()
    return value if isinstance(value, shape) else shape()


def json_field[Shape](content: Json, key: str, shape: type[Shape]) -> Shape:
    value = content.get(key)
    return value if isinstance(value, shape) else shape()


def _seconds(text: str) -> float:
    return parse_json(text, float)


def _public_machine_key(private_key: str) -> str:
    try:
        key = X25519PrivateKey.from_private_bytes(bytes.fromhex(private_key.removeprefix("privkey:")))
    except ValueError:
        return ""
    return f"mkey:{key.public_key().public_bytes_raw().hex()}"
