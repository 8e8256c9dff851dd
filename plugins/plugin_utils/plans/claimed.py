"""Kinds that belong to Kubernetes, of which only some objects ask for a proxy."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from .groups.claims import Wish, name_key
from .groups.records import Entry, Line
from .inputs import InvalidInputError, parse_boolean, parse_tags, tidy_name
from .kind import ProxyKind
from .names import (
    CLAIMED,
    FINALIZER,
    PROXY_GROUP,
    SERVICE_NAME,
    WAKE,
    Json,
    Key,
    annotations_of,
    is_deleting,
    labels_of,
)
from .observed import Observed
from .outcome import Finding, Notice, Outcome
from .settings import Settings

FUNNEL = "tailscale.com/funnel"
PROXY_CLASS = "tailscale.com/proxy-class"
TAGS = "tailscale.com/tags"


@dataclass(frozen=True)
class Request:
    """What a member asks of its group."""

    entry: Entry
    wish: Wish | None = None
    """For the Tailscale Service of a member of an ingress group."""
    notices: Sequence[Notice] = ()
    obstacle: Outcome | None = None
    recheck_in: float | None = None


class ClaimedKind(ProxyKind):
    def class_name(self, parent: Json, settings: Settings) -> tuple[str, str]:
        if name := tidy_name(labels_of(parent).get(PROXY_CLASS, "")):
            return f"label {PROXY_CLASS}", name
        if name := tidy_name(annotations_of(parent).get(PROXY_CLASS, "")):
            return f"annotation {PROXY_CLASS}", name
        return "Helm value proxyConfig.defaultProxyClass", settings["default_class"]

    def references(self, parent: Json, settings: Settings) -> set[Key]:
        if not (group := group_name(parent)):
            return super().references(parent, settings)
        return {Key("ProxyGroup", "", group), name_key(self.wanted_hostname(parent, settings))}

    def wanted_group(self, parent: Json, settings: Settings) -> str:
        return group_name(parent) if not is_deleting(parent) and self.asks_for_proxy(parent, settings) else ""

    def wanted_hostname(self, parent: Json, settings: Settings) -> str:
        """That of the Tailscale Service which a member asks for. Empty on bad input too."""
        try:
            asks = self.wanted_group(parent, settings) and self.group_type(parent) == "ingress"
            return self.hostname(parent) if asks else ""
        except InvalidInputError:
            return ""

    def group_type(self, parent: Json) -> str:
        return "ingress"

    def explain(self, parent: Json, outcome: Outcome, line: Line | None) -> tuple[Outcome, list[Finding]]:
        """A member's outcome in the kind's own conditions."""
        return outcome, []

    @abstractmethod
    def hostname(self, parent: Json) -> str:
        """Raises InvalidInputError."""

    @abstractmethod
    def request(self, parent: Json, seen: Observed, *, running: bool) -> Request:
        """`running` says that a group serves an earlier request. Raises InvalidInputError."""

    @abstractmethod
    def group_address(self, parent: Json, seen: Observed, line: Line) -> list[Json] | None:
        """The load balancer's entries for a member that is served. None if it has no place for them."""


def group_name(parent: Json) -> str:
    return tidy_name(annotations_of(parent).get(PROXY_GROUP, ""))


def unmarking(parent: Json, finalizer: str = FINALIZER) -> Json | None:
    """The patch that hands an object back to its user, unless it has no mark of ours."""
    old = parent["metadata"].get("finalizers", [])
    marks = {"labels": {CLAIMED: None, SERVICE_NAME: None}, "annotations": {WAKE: None}}
    if finalizer not in old and CLAIMED not in labels_of(parent) and WAKE not in annotations_of(parent):
        return None
    return {"metadata": marks | {"finalizers": [name for name in old if name != finalizer] or None}}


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


def ignored_in_group(parent: Json, *annotations: str) -> list[Notice]:
    written = labels_of(parent) | annotations_of(parent)
    return [
        Notice(reason="AnnotationIgnored", message=f"{key} has no effect on a member of a ProxyGroup; remove it")
        for key in (PROXY_CLASS, *annotations)
        if written.get(key, "").strip().lower() not in ("", "false")
    ]
