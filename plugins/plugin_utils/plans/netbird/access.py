"""Where routers and keys may live, and who may use a router."""

import re
from collections.abc import Mapping

from ...models.netbird import LabelRequirement, NamespaceSelector
from ..claimed import may_be_set
from ..inputs import quote
from ..names import MAX_LABEL, PAUSED, Json, is_deleting
from ..outcome import Outcome, stalled, waiting
from .names import RouterNames
from .plan import DEPENDENCY, NOT_ALLOWED
from .settings import NetBirdSettings

_LONGEST_ROUTER_NAME = MAX_LABEL - len(RouterNames("", "").forwarder)


def hold(parent: Json, settings: NetBirdSettings) -> Outcome | None:
    """Why nothing is read or written for this object, if that is so."""
    kind, namespace, name = parent["kind"], parent["metadata"]["namespace"], parent["metadata"]["name"]
    if may_be_set(parent, PAUSED):
        return waiting(f"Paused. Remove the annotation {PAUSED} to go on.", reason="Paused")
    if is_deleting(parent):
        return None
    if kind in ("NetworkRouter", "SetupKey") and namespace not in settings["namespaces"]:
        return _outside(f"This {kind}", settings)
    longest = {"NetworkRouter": _LONGEST_ROUTER_NAME, "NetworkEgress": MAX_LABEL}.get(kind)
    if longest and not fits_service(name, longest):
        return stalled(f"metadata.name: a Service is named after it, so use up to {longest} characters and no dots")
    return None


def fits_service(name: str, longest: int = MAX_LABEL) -> bool:
    return len(name) <= longest and bool(re.fullmatch("[a-z0-9-]+", name))


def router_obstacle(names: RouterNames, router: Json | None, settings: NetBirdSettings) -> Outcome | None:
    if router is None:
        where = f"{quote(names.name)} in namespace {quote(names.namespace)}"
        return stalled(f"There is no NetworkRouter {where}. Create it.", reason=DEPENDENCY)
    if is_deleting(router):
        return stalled(f"{names} is being deleted.", reason=DEPENDENCY)
    return None if names.namespace in settings["namespaces"] else _outside(str(names), settings)


def selector_of(router: Json) -> NamespaceSelector | None:
    written = router["spec"].get("namespaceSelector")
    return NamespaceSelector.model_validate(written) if written else None


def admits(selector: NamespaceSelector | None, labels: Mapping[str, str]) -> bool:
    return selector is None or (
        selector.match_labels.items() <= labels.items()
        and all(_passes(test, labels) for test in selector.match_expressions)
    )


def not_admitted(names: RouterNames, namespace: str) -> Outcome:
    message = f"The namespaceSelector of {names} leaves out namespace {namespace}. Ask the router's owner for access."
    return stalled(message, reason=NOT_ALLOWED)


def _passes(test: LabelRequirement, labels: Mapping[str, str]) -> bool:
    found = labels.get(test.key) in test.values if test.operator in ("In", "NotIn") else test.key in labels
    return found == (test.operator in ("In", "Exists"))


def _outside(subject: str, settings: NetBirdSettings) -> Outcome:
    allowed = ", ".join(settings["namespaces"])
    message = f"{subject} is outside the Helm value netbird.namespaces ({allowed}). Move it, or add its namespace."
    return stalled(message, reason=NOT_ALLOWED)
