"""The one entry to the plans of NetBird's kinds."""

from collections.abc import Callable
from typing import Any, TypedDict

from ...models.netbird import NamespaceSelector, NetworkEgressSpec, NetworkRouterSpec, SetupKeySpec
from ..inputs import InvalidInputError
from ..names import Json
from ..outcome import Outcome, holding_finalizer, refused
from .egress import egress_plan
from .group import group_plan
from .plan import Plan, plan
from .resource import resource_plan
from .router import router_plan
from .setupkey import setup_key_plan

_PLANS: dict[str, Callable[[Json, Any], Plan]] = {
    "Group": group_plan,
    "NetworkEgress": egress_plan,
    "NetworkResource": resource_plan,
    "NetworkRouter": router_plan,
    "SetupKey": setup_key_plan,
}

# Built while the resident runner loads, and not once in each worker.
for model in (NamespaceSelector, NetworkEgressSpec, NetworkRouterSpec, SetupKeySpec):
    model.model_rebuild()


class Observed(TypedDict):
    parent: Json
    """Read afresh, since its status says what exists in NetBird."""
    hold: Outcome | None
    seen: Any
    """What the kind's plan takes, unless there is a hold."""


def netbird_plan(observed: Observed) -> Plan:
    parent = observed["parent"]
    if observed["hold"]:
        return plan(holding_finalizer(parent, observed["hold"]))
    try:
        return _PLANS[parent["kind"]](parent, observed["seen"])
    except InvalidInputError as error:
        return plan(refused(error))
