"""Reduce Kubernetes objects to what plans need. Private keys stop here, so no role ever holds one."""

import base64

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

from .lenient import json_field, parse_json
from .names import (
    ALL_FAMILIES,
    APPLIED_HASH,
    CERTIFICATES,
    CONFIG_HASH,
    CONFIG_TIME,
    DNS_RECORD,
    EGRESS_GATE,
    KEY_EXPIRY,
    MANAGED,
    POD_REFUSED,
    REPLACED,
    SERVING_GATE,
    TURN,
    Json,
    annotations_of,
    created_at,
    is_deleting,
    labels_of,
    seconds_at,
)
from .observed import (
    Device,
    HeadlessPods,
    Pod,
    Prefs,
    State,
    StatefulSet,
    identity_mark,
)
from .tailscaled import (
    ADDRESS_MAP_FILE,
    API_PROXY_FILE,
    CONFIG_FILE,
    EGRESS_FILE,
    FORWARDS_FILE,
    GROUP_CONFIG_FILE,
    KEY_FILE,
    SERVE_FILE,
    TARGET_VARIABLE,
    content_hash,
)

_FILES = (CONFIG_FILE, GROUP_CONFIG_FILE, API_PROXY_FILE, SERVE_FILE, ADDRESS_MAP_FILE, KEY_FILE)
_IDENTITY_PREFIXES = (
    *("_machinekey", "_profiles", "_current-profile", "profile-", "_serve_", "device_"),
    *("pod_uid", "reissue_authkey", KEY_FILE),
)
_ORDINARY_WAITS = ("ContainerCreating", "PodInitializing")
_LONGEST_CAUSE = 600


def secret_text(secret: Json) -> dict[str, str]:
    return {key: base64.b64decode(text or "").decode(errors="replace") for key, text in secret.get("data", {}).items()}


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
        machine_key=device["machine_key"],
        prefs=prefs if profile else None,
        https_name=data.get("https_endpoint", "").removesuffix("."),
        serving=data.get(f"_serve_{profile_key.removeprefix('profile-')}", ""),
        echo=data.get(EGRESS_FILE) or data.get(FORWARDS_FILE, ""),
    )


def read_pod(pod: Json) -> Pod:
    status = pod.get("status", {})
    conditions = {condition["type"]: condition for condition in status.get("conditions", [])}
    containers = status.get("initContainerStatuses", []) + status.get("containerStatuses", [])
    # The status itself has a reason when kubelet has turned the pod away.
    waits = [
        status,
        conditions.get("PodScheduled", {}),
        *(one.get("state", {}).get("waiting", {}) for one in containers),
    ]
    true = {name for name, condition in conditions.items() if condition["status"] == "True"}
    gated = "ContainersReady" in true and conditions.get("Ready", {}).get("reason") == "ReadinessGatesNotReady"
    return Pod(
        uid=pod["metadata"]["uid"],
        ready="Ready" in true or gated,
        ready_since=seconds_at(conditions.get("ContainersReady", {}).get("lastTransitionTime")),
        gate_open=not true.isdisjoint((EGRESS_GATE, SERVING_GATE)),
        addresses=[entry["ip"] for entry in status.get("podIPs", [])],
        node=pod.get("spec", {}).get("nodeName", ""),
        created=created_at(pod),
        has_record=DNS_RECORD in labels_of(pod),
        certificates=parse_json(annotations_of(pod).get(CERTIFICATES, ""), dict),
        terminating=is_deleting(pod),
        revision=labels_of(pod).get("controller-revision-hash", ""),
        obstacle=next(filter(None, map(_obstacle, waits)), ""),
        config_hash=annotations_of(pod).get(CONFIG_HASH, ""),
        config_time=_seconds(annotations_of(pod).get(CONFIG_TIME, "")),
    )


def _obstacle(wait: Json) -> str:
    reason: str = wait.get("reason", "")
    # A crash loop's message holds only its growing pause.
    cause = wait.get("message", "")[:_LONGEST_CAUSE].strip(". ") if reason != "CrashLoopBackOff" else ""
    return "" if not reason or reason in _ORDINARY_WAITS else ": ".join(filter(None, (reason, cause)))


def read_stateful_set(stateful_set: Json) -> StatefulSet:
    metadata, spec, status = stateful_set["metadata"], stateful_set["spec"], stateful_set.get("status", {})
    ports = [port for container in spec["template"]["spec"]["containers"] for port in container.get("ports", [])]
    env = {one["name"]: one.get("value", "") for one in spec["template"]["spec"]["containers"][0].get("env", [])}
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
        target=env.get(TARGET_VARIABLE, ""),
        all_families=ALL_FAMILIES in notes,
        pod_refused=POD_REFUSED in notes,
        revision=status.get("updateRevision") if status.get("observedGeneration") == metadata["generation"] else None,
    )


def certificate_digest(secret: Json) -> str:
    """Empty until a certificate has been issued into the Secret."""
    data = secret.get("data", {})
    return content_hash(data["tls.crt"])[:12] if data.get("tls.crt") and data.get("tls.key") else ""


def has_ready_endpoint(endpoint_slice: Json) -> bool:
    return bool(_ready_endpoints(endpoint_slice))


def read_headless_pods(slices: list[Json]) -> HeadlessPods:
    of_addresses = [one for one in slices if one["addressType"] != "FQDN"]
    return HeadlessPods(
        addresses=[endpoint["addresses"][0] for one in of_addresses for endpoint in _ready_endpoints(one)],
        ports={port.get("name", ""): port["port"] for one in slices for port in one["ports"] or [] if "port" in port},
    )


def _ready_endpoints(endpoint_slice: Json) -> list[Json]:
    """Kubernetes takes an unknown state as ready."""
    return [one for one in endpoint_slice.get("endpoints") or [] if one.get("conditions", {}).get("ready", True)]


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


def _seconds(text: str) -> float:
    return parse_json(text, float)


def _public_machine_key(private_key: str) -> str:
    try:
        key = X25519PrivateKey.from_private_bytes(bytes.fromhex(private_key.removeprefix("privkey:")))
    except ValueError:
        return ""
    return f"mkey:{key.public_key().public_bytes_raw().hex()}"
