"""Labels, annotations and object names. Those under tailscale.com are shared with Tailscale's operator."""

import base64
import hashlib
from collections.abc import Mapping
from datetime import datetime
from typing import Any, NamedTuple

type Json = dict[str, Any]

FINALIZER = "tailscale.com/finalizer"
MANAGED = "tailscale.com/managed"
PARENT_TYPE = "tailscale.com/parent-resource-type"
PARENT_NAME = "tailscale.com/parent-resource"
PARENT_NAMESPACE = "tailscale.com/parent-resource-ns"
METRICS_TARGET = "tailscale.com/metrics-target"
METRICS_TYPE = "ts_proxy_type"
METRICS_PARENT_NAME = "ts_proxy_parent_name"
METRICS_PARENT_NAMESPACE = "ts_proxy_parent_namespace"
METRICS_JOB = "ts_prom_job"
PROXY_GROUP = "tailscale.com/proxy-group"
SECRET_TYPE = "tailscale.com/secret-type"
DNS_NAME = "tailscale.com/magic-dnsname"
RELAY_REPLICA = "tailscale.com/peer-relay-replica"

CLAIMED = "meshwright.io/claimed"
WAKE = "meshwright.io/wake"
# Starts the wake token of a claim when no child has the parent's labels. The next wake takes it away.
CHILDLESS = "new-"
PAUSED = "meshwright.io/paused"
ABANDON = "meshwright.io/abandon"
DNS_RECORD = "meshwright.io/dns-record"
# Marks a ConfigMap in which an owner says, under each member's `roster_key`, how that member stands.
ROSTER = "meshwright.io/roster"
SERVICE_NAME = "meshwright.io/service-name"
CERTIFICATES = "meshwright.io/certificates"
APPLIED_HASH = "meshwright.io/applied-hash"
CONFIG_HASH = "meshwright.io/config-hash"
CONFIG_TIME = "meshwright.io/config-time"
ALL_FAMILIES = "meshwright.io/all-families"
POD_REFUSED = "meshwright.io/pod-refused"
KEY_EXPIRY = "meshwright.io/key-expiry"
KEY_TAGS = "meshwright.io/key-tags"
KEY_RETRIES = "meshwright.io/key-retries"
# On a state Secret: the ID of a device that the waker has not found in the list, and perhaps its leave to replace it.
DEVICE_CHECK, MAY_REPLACE = "meshwright.io/device-check", "may-replace"
REPLACED = "meshwright.io/replaced-device"
# On a StatefulSet of Tailscale's operator: the waker's leave to restart its pods.
TURN = "meshwright.io/turn"

GROUP_TYPE = "proxygroup"
EGRESS_GATE = "tailscale.com/egress-services"
SERVING_GATE = "meshwright.io/serving"
SLICE_SERVICE = "kubernetes.io/service-name"
AUTH_PROXY_ACCOUNT = "kube-apiserver-auth-proxy"
SERVICE_MONITOR_CRD = "servicemonitors.monitoring.coreos.com"

MAX_LABEL = 63
# A StatefulSet's pods carry its name and a revision of 11 characters in one label.
MAX_CHILD_NAME = MAX_LABEL - 11


def labels_of(resource: Json) -> dict[str, str]:
    return resource["metadata"].get("labels") or {}


def annotations_of(resource: Json) -> dict[str, str]:
    return resource["metadata"].get("annotations") or {}


def selector(labels: Mapping[str, str]) -> str:
    return ",".join(map("=".join, labels.items()))


def without_managers(resource: Json) -> Json:
    """They are often most of an object."""
    return resource | {
        "metadata": {key: value for key, value in resource["metadata"].items() if key != "managedFields"}
    }


def created_at(resource: Json) -> float:
    """0 for an object that has not been stored."""
    written = resource["metadata"].get("creationTimestamp")
    return datetime.fromisoformat(written).timestamp() if written else 0


def is_deleting(resource: Json) -> bool:
    return "deletionTimestamp" in resource["metadata"]


def shorten(text: str, limit: int = MAX_LABEL) -> str:
    """Fit text into a label the way Tailscale's operator does, so that both find the same children."""
    if len(text) <= limit:
        return text
    return f"{text[: limit - 9]}-{hashlib.sha256(text.encode()).hexdigest()[:8]}"


class Key(NamedTuple):
    kind: str
    namespace: str
    name: str


class Owner(NamedTuple):
    """A parent, as the labels of its children name it."""

    type: str
    namespace: str
    name: str

    def labels(self) -> dict[str, str]:
        # Tailscale's operator gives a group's children no namespace label, and those of a Connector an empty one.
        namespace = {} if self.type == GROUP_TYPE else {PARENT_NAMESPACE: self.namespace}
        return {MANAGED: "true", PARENT_TYPE: self.type, **namespace, PARENT_NAME: self.name}

    def selector(self) -> dict[str, str]:
        """Finds children whether or not they have an empty label for the namespace."""
        return {key: value for key, value in self.labels().items() if value}

    def roster_key(self) -> str:
        """No name in Kubernetes holds an underscore."""
        return "_".join(self)

    def child_name(self) -> str:
        """The hash keeps apart parents whose names are alike, and is too long for a tenant to collide with."""
        digest = base64.b32encode(hashlib.sha256("/".join(self).encode()).digest()).decode().lower()[:10]
        stem = f"ts-{self.name.replace('.', '-')}"[: MAX_CHILD_NAME - len(digest) - 1].rstrip("-")
        return f"{stem}-{digest}"


def owner_in(labels: Mapping[str, str]) -> Owner | None:
    if PARENT_TYPE not in labels:
        return None
    return Owner(labels[PARENT_TYPE], labels.get(PARENT_NAMESPACE, ""), labels.get(PARENT_NAME, ""))


def replica_name(child_name: str, ordinal: int) -> str:
    """The name of a replica's pod and of its state Secret."""
    return f"{child_name}-{ordinal}"


def config_name(replica: str) -> str:
    """A group's replica has its config in a Secret apart from its state."""
    return f"{replica}-config"


def node_port_name(replica: str) -> str:
    return f"{replica}-nodeport"


def metrics_name(child_name: str) -> str:
    return f"{child_name}-metrics"
