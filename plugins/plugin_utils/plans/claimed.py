"""Kinds that belong to Kubernetes, of which only some objects ask for a proxy."""

from .changes import Change, patch_unchanged
from .inputs import InvalidInputError, parse_boolean, parse_tags, tidy_name
from .kind import ProxyKind
from .names import CLAIMED, FINALIZER, WAKE, Json, annotations_of, labels_of
from .settings import Settings

FUNNEL = "tailscale.com/funnel"
PROXY_CLASS = "tailscale.com/proxy-class"
PROXY_GROUP = "tailscale.com/proxy-group"
TAGS = "tailscale.com/tags"


class ClaimedKind(ProxyKind):
    def class_name(self, parent: Json, settings: Settings) -> tuple[str, str]:
        if name := tidy_name(labels_of(parent).get(PROXY_CLASS, "")):
            return f"label {PROXY_CLASS}", name
        if name := tidy_name(annotations_of(parent).get(PROXY_CLASS, "")):
            return f"annotation {PROXY_CLASS}", name
        return "Helm value proxyConfig.defaultProxyClass", settings["default_class"]


def release(parent: Json) -> Change:
    """Hand back an object that has outlived its proxy."""
    finalizers = [name for name in parent["metadata"].get("finalizers", []) if name != FINALIZER]
    metadata = {"finalizers": finalizers or None, "labels": {CLAIMED: None}, "annotations": {WAKE: None}}
    return patch_unchanged(parent, {"metadata": metadata})


def flag(parent: Json, annotation: str) -> bool:
    return parse_boolean(f"annotation {annotation}", annotations_of(parent).get(annotation, ""))


def may_be_set(parent: Json, annotation: str) -> bool:
    """True for a value that cannot be read, too."""
    try:
        return flag(parent, annotation)
    except InvalidInputError:
        return True


def tags(parent: Json, settings: Settings) -> list[str]:
    return parse_tags(f"annotation {TAGS}", annotations_of(parent).get(TAGS, "")) or settings["tags"]


def refuse_proxy_group(parent: Json) -> None:
    if annotations_of(parent).get(PROXY_GROUP):
        raise InvalidInputError(f"annotation {PROXY_GROUP}", "this release has no ProxyGroups; remove the annotation")
