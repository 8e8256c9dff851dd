"""What a plan knows of the cluster. Private keys stop here, so no role ever holds one."""

import base64
import json
from typing import TypedDict

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

from .names import CONFIG_HASH, CONFIG_TIME, KEY_EXPIRY, KEY_TAGS, Json, annotations_of, is_deleting, labels_of
from .settings import Settings
from .tailscaled import CONFIG_FILE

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


class State(TypedDict):
    """A replica's state Secret."""

    uid: str
    labels: dict[str, str]
    config: str
    auth_key: str | None
    key_expiry: float
    key_tags: str | None
    login_failed: bool
    pod_uid: str
    device: Device | None
    prefs: Prefs | None


class Pod(TypedDict):
    uid: str
    ready: bool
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
    revision: str | None
    """None until the StatefulSet controller has seen the current spec."""


class Replica(TypedDict):
    state: State | None
    pod: Pod | None


class Observed(TypedDict):
    now: float
    settings: Settings
    name: str
    stateful_set: StatefulSet | None
    replicas: list[Replica]
    proxy_class: Json | None
    """Its spec."""
    metrics_children: list[str]
    """The kinds of those that exist."""
    can_monitor: bool


def read_state(secret: Json) -> State:
    data = {
        key: base64.b64decode(value or "").decode(errors="replace") for key, value in secret.get("data", {}).items()
    }
    annotations = annotations_of(secret)
    config = data.get(CONFIG_FILE, "")
    profile = _parse(data.get(data.get("_current-profile", ""), ""), dict)
    # tailscaled saves its profile before containerboot saves device_id, and a pod can stop in between.
    device_id = data.get("device_id") or _field(_field(profile, "Config", dict), "NodeID", str)
    device = Device(
        id=device_id,
        machine_key=_public_machine_key(data.get("_machinekey", "")),
        name=data.get("device_fqdn", "").removesuffix("."),
        addresses=[str(address) for address in _parse(data.get("device_ips", ""), list)],
    )
    prefs = Prefs(
        hostname=_field(profile, "Hostname", str),
        routes=[str(route) for route in _field(profile, "AdvertiseRoutes", list)],
        accept_routes=_field(profile, "RouteAll", bool),
        app_connector=_field(_field(profile, "AppConnector", dict), "Advertise", bool),
    )
    return State(
        uid=secret["metadata"]["uid"],
        labels=labels_of(secret),
        config=config,
        auth_key=_field(_parse(config, dict), "AuthKey", str) or None,
        key_expiry=_seconds(annotations.get(KEY_EXPIRY, "")),
        key_tags=annotations.get(KEY_TAGS),
        login_failed="reissue_authkey" in data,
        pod_uid=data.get("pod_uid", ""),
        device=device if device_id else None,
        prefs=prefs if profile else None,
    )


def read_pod(pod: Json) -> Pod:
    status = pod.get("status", {})
    conditions = {condition["type"]: condition for condition in status.get("conditions", [])}
    containers = status.get("initContainerStatuses", []) + status.get("containerStatuses", [])
    reasons = [conditions.get("PodScheduled", {}).get("reason")]
    reasons += [container.get("state", {}).get("waiting", {}).get("reason") for container in containers]
    return Pod(
        uid=pod["metadata"]["uid"],
        ready=conditions.get("Ready", {}).get("status") == "True",
        terminating=is_deleting(pod),
        revision=labels_of(pod).get("controller-revision-hash", ""),
        obstacle=next((reason for reason in reasons if reason and reason not in _ORDINARY_WAITS), ""),
        config_hash=annotations_of(pod).get(CONFIG_HASH, ""),
        config_time=_seconds(annotations_of(pod).get(CONFIG_TIME, "")),
    )


def read_stateful_set(stateful_set: Json) -> StatefulSet:
    metadata, spec, status = stateful_set["metadata"], stateful_set["spec"], stateful_set.get("status", {})
    return StatefulSet(
        uid=metadata["uid"],
        replicas=spec["replicas"],
        selector=spec["selector"]["matchLabels"],
        pod_management=spec["podManagementPolicy"],
        revision=status.get("updateRevision") if status.get("observedGeneration") == metadata["generation"] else None,
    )


def is_established(crd: Json | None) -> bool:
    conditions = (crd or {}).get("status", {}).get("conditions") or []
    return any(condition["type"] == "Established" and condition["status"] == "True" for condition in conditions)


def _parse[Shape](text: str, shape: type[Shape]) -> Shape:
    """Damaged content reads as empty, so that the plan can write over it or wait for the proxy to."""
    try:
        value = json.loads(text)
    except ValueError:
        return shape()
    return value if isinstance(value, shape) else shape()


def _field[Shape](content: Json, key: str, shape: type[Shape]) -> Shape:
    value = content.get(key)
    return value if isinstance(value, shape) else shape()


def _seconds(text: str) -> float:
    return _parse(text, float)


def _public_machine_key(private_key: str) -> str:
    try:
        key = X25519PrivateKey.from_private_bytes(bytes.fromhex(private_key.removeprefix("privkey:")))
    except ValueError:
        return ""
    return f"mkey:{key.public_key().public_bytes_raw().hex()}"
