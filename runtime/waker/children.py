"""Whose child an object is, and what of it matters to that parent."""

import json

from plugins.plugin_utils.plans.dnsconfig import NAMESERVER
from plugins.plugin_utils.plans.groups.records import UNANNOUNCED
from plugins.plugin_utils.plans.kinds import PROXY_KINDS
from plugins.plugin_utils.plans.names import (
    GROUP_TYPE,
    MANAGED,
    METRICS_PARENT_NAME,
    METRICS_PARENT_NAMESPACE,
    METRICS_TYPE,
    PARENT_TYPE,
    PROXY_GROUP,
    ROSTER,
    Json,
    Owner,
    annotations_of,
    labels_of,
    owner_in,
)
from plugins.plugin_utils.plans.summaries import (
    certificate_digest,
    is_rolled_out,
    read_pod,
    read_state,
    read_stateful_set,
)

CHILD_KINDS = (
    "ConfigMap",
    "Deployment",
    "EndpointSlice",
    "Pod",
    "PodDisruptionBudget",
    "Role",
    "RoleBinding",
    "ServiceAccount",
    "StatefulSet",
)
"""Secrets and Services are followed whether they are children or not."""
# There is one nameserver, whichever DNSConfig its labels name.
DNS = Owner(NAMESERVER, "", "")

_PARENT_TYPES = {kind.metrics_type: kind.parent_type for kind in PROXY_KINDS.values()}


def owner_of(child: Json) -> Owner | None:
    labels = labels_of(child)
    if labels.get(MANAGED) != "true":
        return None
    if labels.get(PARENT_TYPE) == NAMESERVER:
        return DNS
    if labels.get(PARENT_TYPE) in _PARENT_TYPES.values():
        return owner_in(labels)
    if parent_type := _PARENT_TYPES.get(labels.get(METRICS_TYPE, "")):
        return Owner(parent_type, labels.get(METRICS_PARENT_NAMESPACE, ""), labels.get(METRICS_PARENT_NAME, ""))
    return None


def group_of(child: Json) -> Owner | None:
    """For a member's record, and for what its group has made for it."""
    name = labels_of(child).get(PROXY_GROUP)
    return Owner(GROUP_TYPE, "", name) if name else None


def roster_lines(resource: Json | None) -> dict[Owner, int]:
    """A fingerprint for each member that the object lists, if it is a roster."""
    lines = resource.get("data", {}) if resource and ROSTER in labels_of(resource) else {}
    return {
        Owner(*key.split("_")): hash(line)
        for key, line in lines.items()
        if key.count("_") == 2 and not line.endswith(UNANNOUNCED)
    }


def fingerprint(kind: str, child: Json) -> int:
    """Changes when something that a role reads or writes does."""
    facts: object
    if kind == "Secret":
        facts = [read_state(child), certificate_digest(child)]
    elif kind == "Pod":
        # Without the role's own annotations, or each config change would cost a second run.
        facts = {**read_pod(child), "config_hash": None, "config_time": None, "certificates": None}
    else:
        content = {
            key: child.get(key) for key in ("spec", "data", "binaryData", "rules", "subjects", "endpoints", "ports")
        }
        facts = [child["metadata"]["uid"], labels_of(child), annotations_of(child), content, _progress(kind, child)]
    return hash(json.dumps(facts, sort_keys=True))


def _progress(kind: str, child: Json) -> object:
    if kind == "StatefulSet":
        return read_stateful_set(child)
    return is_rolled_out(child) if kind == "Deployment" else child.get("status", {}).get("loadBalancer")
