"""The fields that the kinds with tailnet devices have in common."""

from typing import Annotated

from pydantic import Field
from pydantic.config import JsonDict

from .base import STORED_DEFAULT, rule

Tag = Annotated[str, Field(pattern=r"^tag:[a-zA-Z][a-zA-Z0-9-]*$")]
Tags = Annotated[
    list[Tag],
    Field(
        description="Tags for the devices, in place of the chart's `proxyConfig.defaultTags`. An edit reaches the "
        "devices that exist."
    ),
]
HostnamePrefix = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9-]{0,61}$")]
Replicas = Annotated[
    int,
    Field(
        ge=0,
        description="How many devices to run, each in its own pod, up to 100. 1 unless set.",
        json_schema_extra={"format": "int32"},
    ),
]
# Tailscale's CRDs have the API server fill this in for some kinds, and clients may count on that.
StoredReplicas = Annotated[Replicas, Field(json_schema_extra={STORED_DEFAULT: 1})]
ProxyClassName = Annotated[
    str | None, Field(description="The ProxyClass that shapes the pods. They wait until it is ready.")
]
TailnetName = Annotated[
    str | None,
    Field(description="The Tailnet that the devices join, in place of the operator's own. Fixed at creation."),
]
TailnetIPs = Annotated[list[str], Field(alias="tailnetIPs", description="The device's tailnet addresses.")]


def immutable_tailnet(kind: str) -> JsonDict:
    """A rule for the spec, because a rule on the field itself is skipped when the field is added or removed."""
    return rule(
        "(has(self.tailnet) ? self.tailnet : '') == (has(oldSelf.tailnet) ? oldSelf.tailnet : '')",
        f"tailnet is immutable: delete this {kind} and create it again in the other tailnet",
    )
