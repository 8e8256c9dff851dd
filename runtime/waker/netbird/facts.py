"""What each object tells, and what each parent needs to know. A parent is woken when a fact that it needs changes."""

import json
from collections.abc import Callable
from typing import NamedTuple

from plugins.plugin_utils.plans.names import PAUSED, Json, Key, Owner, annotations_of, is_deleting, labels_of
from plugins.plugin_utils.plans.netbird.names import (
    POD_INSTANCE,
    ROUTER_NAME,
    ROUTER_NAMESPACE,
    RouterNames,
    is_ready,
    member_of,
    parent_of,
    ready_condition,
    status_of,
)
from plugins.plugin_utils.plans.netbird.resource import service_name
from plugins.plugin_utils.plans.netbird.slices import is_intact
from plugins.plugin_utils.plans.summaries import is_rolled_out, read_pod

from ..children import roster_lines


class Topic(NamedTuple):
    about: str
    subject: Key | None = None


class Fact(NamedTuple):
    fingerprint: int
    is_news: bool
    """Whether its first appearance matters. The run that creates a child needs no telling."""


type Need = Topic | Owner
type Facts = dict[Need, Fact]

_GROUP_USERS = Topic("group users")
_NAMESPACES = Topic("namespaces")


def needs_of(key: Key, parent: Json) -> set[Need]:
    needs: set[Need] = {Topic("children", key), *_group_needs(key, parent)}
    if key.kind == "Group":
        needs.add(_GROUP_USERS if is_deleting(parent) else _group_named(parent["spec"]["name"]))
    if key.kind == "NetworkRouter" and parent["spec"].get("namespaceSelector"):
        needs.add(_NAMESPACES)
    if key.kind in ("NetworkEgress", "NetworkResource"):
        router = RouterNames.used_by(parent).key
        # A working member does not quote its router's status, so a change in that wakes few.
        needs |= {Topic("existence", router), *([] if is_ready(parent) else [Topic("status", router)])}
        if key.kind == "NetworkEgress":
            needs |= {Topic("children", key._replace(kind="Service")), member_of(key.namespace, key.name)}
        else:
            service = _service_of(key, parent)
            needs |= {Topic("network", router), Topic("address", service), Topic("record", service)}
            needs.add(Topic("labels", Key("Namespace", "", key.namespace)))
    return needs


def facts_of(key: Key, resource: Json) -> Facts:
    facts = _FACTS[key.kind](key, resource) if key.kind in _FACTS else {}
    if parent := _parent(key, resource):
        facts[Topic("children", parent)] = _child_fact(key, resource, parent)
    return facts


def _fact(*content: object, is_news: bool = True) -> Fact:
    return Fact(hash(json.dumps(content, sort_keys=True)), is_news)


def _parent(key: Key, resource: Json) -> Key | None:
    """Whose run depends on the object. For an egress, and for its Service and slices, that is the router."""
    labels = labels_of(resource)
    if key.kind == "NetworkEgress":
        return RouterNames.used_by(resource).key
    if key.kind == "Pod":
        return RouterNames(key.namespace, labels.get(POD_INSTANCE, "")).key
    if ROUTER_NAME in labels:
        return RouterNames(labels.get(ROUTER_NAMESPACE, ""), labels[ROUTER_NAME]).key
    return parent_of(resource)


def _child_fact(key: Key, child: Json, parent: Key) -> Fact:
    identity = [child["metadata"]["uid"], child["metadata"].get("generation"), is_deleting(child)]
    if key.kind == "Pod":
        # Without the role's own annotations, or each change of rules would cost a second run.
        return _fact({**read_pod(child), "config_hash": None, "config_time": None})
    if key.kind == "NetworkEgress":
        return _fact(identity, annotations_of(child).get(PAUSED))
    if key.kind in ("Group", "SetupKey"):
        return _fact(identity, child.get("status"), is_news=False)
    if key.kind in ("ConfigMap", "EndpointSlice") and key.name != RouterNames(*parent[1:]).report:
        return _fact(child["metadata"]["uid"], is_intact(child), is_news=False)
    content = [child.get(field) for field in ("spec", "data", "rules", "subjects")]
    rolled_out = key.kind == "Deployment" and is_rolled_out(child)
    return _fact(identity, labels_of(child), content, rolled_out, is_news=ROUTER_NAME in labels_of(child))


def _group_needs(key: Key, parent: Json) -> list[Topic]:
    references = parent["spec"].get("autoGroups", []) + parent["spec"].get("groups", [])
    return [
        Topic("group ID", Key("Group", key.namespace, reference["localRef"].get("name", "")))
        if "localRef" in reference
        else _group_named(reference["name"])
        for reference in references
        if "id" not in reference
    ]


def _group_named(name: str) -> Topic:
    return Topic("group name", Key("Group", "", name))


def _service_of(key: Key, resource: Json) -> Key:
    return Key("Service", key.namespace, service_name(resource))


def _group_facts(key: Key, group: Json) -> Facts:
    group_id = status_of(group, "groupID")
    return {
        Topic("group ID", key): _fact(group_id),
        _group_named(group["spec"]["name"]): _fact(group_id, is_ready(group)),
    }


def _user_facts(key: Key, user: Json) -> Facts:
    """NetBird deletes no group that a key, a router or a resource still uses."""
    return {_GROUP_USERS: _fact(status_of(user, "observedGeneration"), is_news=False)}


def _router_facts(key: Key, router: Json) -> Facts:
    return _user_facts(key, router) | {
        Topic("existence", key): _fact(router["metadata"]["uid"], is_deleting(router)),
        Topic("status", key): _fact(ready_condition(router).get("message")),
        Topic("network", key): _fact(
            status_of(router, "networkID"), router["spec"]["dnsZoneRef"], router["spec"].get("namespaceSelector")
        ),
    }


def _resource_facts(key: Key, resource: Json) -> Facts:
    # Resources of one Service share a record, which the one that leaves takes with it.
    return _user_facts(key, resource) | {Topic("record", _service_of(key, resource)): _fact(is_news=False)}


def _service_facts(key: Key, service: Json) -> Facts:
    spec, uid = service["spec"], service["metadata"]["uid"]
    return {
        Topic("address", key): _fact(spec.get("type"), spec.get("clusterIP")),
        Topic("children", key): _fact(uid, spec, labels_of(service), parent_of(service), is_news=False),
    }


def _namespace_facts(key: Key, namespace: Json) -> Facts:
    labels = labels_of(namespace)
    return {Topic("labels", key): _fact(labels), _NAMESPACES: _fact(labels, is_news=False)}


def _roster_facts(key: Key, config_map: Json) -> Facts:
    return {member: Fact(line, is_news=True) for member, line in roster_lines(config_map).items()}


_FACTS: dict[str, Callable[[Key, Json], Facts]] = {
    "ConfigMap": _roster_facts,
    "Group": _group_facts,
    "Namespace": _namespace_facts,
    "NetworkResource": _resource_facts,
    "NetworkRouter": _router_facts,
    "Service": _service_facts,
    "SetupKey": _user_facts,
}
