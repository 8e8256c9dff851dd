"""Labels, names and ownership. Those under netbird.io, and most child names, are shared with NetBird's operator."""

from typing import NamedTuple

from ..names import Json, Key, Owner

CHILD = "meshwright.io/netbird"
ROUTER_NAME = "netbird.io/egress-router-name"
ROUTER_NAMESPACE = "netbird.io/egress-router-namespace"
POD_APP = {"app.kubernetes.io/name": "networkrouter"}
POD_INSTANCE = "app.kubernetes.io/instance"


class RouterNames(NamedTuple):
    namespace: str
    name: str

    @classmethod
    def of(cls, router: Json) -> "RouterNames":
        return cls(router["metadata"]["namespace"], router["metadata"]["name"])

    @classmethod
    def used_by(cls, member: Json) -> "RouterNames":
        reference = member["spec"]["networkRouterRef"]
        return cls(reference["namespace"].strip(), reference["name"].strip())

    def __str__(self) -> str:
        return f"NetworkRouter {self.namespace}/{self.name}"

    @property
    def key(self) -> Key:
        return Key("NetworkRouter", *self)

    @property
    def workload(self) -> str:
        """The Deployment, its disruption budget, the Group and the SetupKey."""
        return f"networkrouter-{self.name}"

    @property
    def forwarder(self) -> str:
        """The ConfigMap of rules, the headless Service, and the pods' account and rights."""
        return f"{self.workload}-forwarder"

    @property
    def report(self) -> str:
        """The ConfigMap in which each pod lists the rules that it has."""
        return f"{self.workload}-report"

    @property
    def roster(self) -> str:
        """The ConfigMap in which each egress finds its verdict."""
        return f"{self.workload}-egresses"

    @property
    def config_maps(self) -> tuple[str, str, str]:
        return self.forwarder, self.report, self.roster

    @property
    def pod_labels(self) -> dict[str, str]:
        return POD_APP | {POD_INSTANCE: self.name}

    @property
    def egress_labels(self) -> dict[str, str]:
        """On its egresses' Services and EndpointSlices."""
        return {ROUTER_NAME: self.name, ROUTER_NAMESPACE: self.namespace}


def secret_name(setup_key: str) -> str:
    return f"setup-key-{setup_key}"


def member_of(namespace: str, name: str) -> Owner:
    return Owner("networkegress", namespace, name)


def member_key(namespace: str, name: str) -> str:
    """An egress, as its router's ConfigMaps name it."""
    return member_of(namespace, name).roster_key()


def marker_name(parent: Json) -> str:
    """A group name that only this object would choose. It is how a run finds what an interrupted one created."""
    return f"meshwright-{parent['metadata']['uid']}"


def owner_reference(api_version: str, kind: str, name: str, uid: str) -> Json:
    return {"apiVersion": api_version, "kind": kind, "name": name, "uid": uid, "controller": True}


def child_metadata(parent: Json) -> Json:
    metadata = parent["metadata"]
    owner = owner_reference(parent["apiVersion"], parent["kind"], metadata["name"], metadata["uid"])
    return {"namespace": metadata["namespace"], "labels": {CHILD: "true"}, "ownerReferences": [owner]}


def parent_of(child: Json) -> Key | None:
    """By name and not by UID, so that a parent which is restored or created again finds its children."""
    metadata = child["metadata"]
    for owner in metadata.get("ownerReferences") or []:
        if owner["apiVersion"].startswith("netbird.io/"):
            return Key(owner["kind"], metadata["namespace"], owner["name"])
    return None


def key_of(resource: Json) -> Key:
    return Key(resource["kind"], resource["metadata"]["namespace"], resource["metadata"]["name"])


def is_foreign(child: Json | None, parent: Json) -> bool:
    return child is not None and parent_of(child) != key_of(parent)


def status_of(resource: Json | None, field: str) -> str:
    return str((resource or {}).get("status", {}).get(field) or "")


def ready_condition(resource: Json | None) -> Json:
    conditions = (resource or {}).get("status", {}).get("conditions") or []
    return next((condition for condition in conditions if condition["type"] == "Ready"), {})


def is_ready(resource: Json | None) -> bool:
    condition = ready_condition(resource)
    return (
        resource is not None
        and condition.get("status") == "True"
        and condition.get("observedGeneration") == resource["metadata"]["generation"]
    )
