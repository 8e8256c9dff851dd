"""Writes to the Kubernetes API, as data that plans build and the kube action carries out."""

from typing import Literal, NotRequired, TypedDict

from .names import CONFIG_HASH, CONFIG_TIME, Json


class Change(TypedDict):
    verb: Literal["apply", "create", "create_once", "patch", "patch_status", "set_condition", "delete"]
    kind: str
    namespace: str
    name: str
    body: NotRequired[Json]
    """For a delete, its options."""


def apply(kind: str, namespace: str, name: str, body: Json) -> Change:
    return Change(verb="apply", kind=kind, namespace=namespace, name=name, body=body)


def create(kind: str, namespace: str, name: str, body: Json) -> Change:
    return Change(verb="create", kind=kind, namespace=namespace, name=name, body=body)


def create_once(kind: str, namespace: str, name: str, body: Json) -> Change:
    """Nothing is written if the object exists."""
    return Change(verb="create_once", kind=kind, namespace=namespace, name=name, body=body)


def patch(kind: str, namespace: str, name: str, uid: str, body: Json) -> Change:
    """A merge patch that fails on any object but the one that was observed."""
    guarded = body | {"metadata": body.get("metadata", {}) | {"uid": uid}}
    return Change(verb="patch", kind=kind, namespace=namespace, name=name, body=guarded)


def patch_unchanged(resource: Json, body: Json, verb: Literal["patch", "patch_status"] = "patch") -> Change:
    """A merge patch that fails after any other write, for lists that others write too."""
    metadata = resource["metadata"]
    guarded = body | {"metadata": body.get("metadata", {}) | {"resourceVersion": metadata["resourceVersion"]}}
    return Change(
        verb=verb, kind=resource["kind"], namespace=metadata.get("namespace", ""), name=metadata["name"], body=guarded
    )


def annotate(kind: str, namespace: str, name: str, uid: str, annotations: Json) -> Change:
    return patch(kind, namespace, name, uid, {"metadata": {"annotations": annotations}})


def refresh_volumes(namespace: str, name: str, uid: str, content_hash: str, now: float) -> Change:
    """Any change to a pod makes kubelet refresh its volumes at once, and not a minute later."""
    return annotate("Pod", namespace, name, uid, {CONFIG_HASH: content_hash, CONFIG_TIME: f"{now:.3f}"})


def set_pod_condition(namespace: str, name: str, uid: str, condition: str, status: bool) -> Change:
    """kubelet's own conditions are left as they are."""
    body = {"metadata": {"uid": uid}, "status": {"conditions": [{"type": condition, "status": str(status)}]}}
    return Change(verb="set_condition", kind="Pod", namespace=namespace, name=name, body=body)


def delete(kind: str, namespace: str, name: str, uid: str | None = None, *, grace: int | None = None) -> Change:
    options: Json = ({"preconditions": {"uid": uid}} if uid else {}) | ({"gracePeriodSeconds": grace} if grace else {})
    return Change(verb="delete", kind=kind, namespace=namespace, name=name, body=options)
