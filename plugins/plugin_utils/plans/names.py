"""Labels, annotations and object names. Those under tailscale.com are shared with Tailscale's operator."""

import base64
import hashlib
from collections.abc import Mapping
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
RELAY_REPLICA = "tailscale.com/peer-relay-replica"

CLAIMED = "meshwright.io/claimed"
WAKE = "meshwright.io/wake"
# Starts the wake token of a claim when no child has the parent's labels. The next wake takes it away.
CHILDLESS = "new-"
PAUSED = "meshwright.io/paused"
DNS_RECORD = "meshwright.io/dns-record"
# Marks a ConfigMap in which an owner says, under each member's `roster_key`, how that member stands.
ROSTER = "meshwright.io/roster"
APPLIED_HASH = "meshwright.io/applied-hash"
CONFIG_HASH = "meshwright.io/config-hash"
CONFIG_TIME = "meshwright.io/config-time"
KEY_EXPIRY = "meshwright.io/key-expiry"
KEY_TAGS = "meshwright.io/key-tags"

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
        return {MANAGED: "true", PARENT_TYPE: self.type, PARENT_NAMESPACE: self.namespace, PARENT_NAME: self.name}

    def roster_key(self) -> str:
        """No name in Kubernetes holds an underscore."""
        return "_".join(self)

    def child_name(self) -> str:
        """The hash keeps apart parents whose names are alike, and is too long for a tenant to collide with."""
        digest = base64.b32encode(hashlib.sha256("/".join(self).encode()).digest()).decode().lower()[:10]
        stem = f"ts-{self.name.replace('.', '-')}"[: MAX_CHILD_NAME - len(digest) - 1].rstrip("-")
        return f"{stem}-{digest}"


def replica_name(child_name: str, ordinal: int) -> str:
    """The name of a replica's pod and of its state Secret."""
    return f"{child_name}-{ordinal}"


def metrics_name(child_name: str) -> str:
    return f"{child_name}-metrics"
