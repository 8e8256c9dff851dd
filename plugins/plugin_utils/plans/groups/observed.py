"""What the plans of groups and members know, beyond what every proxy's does."""

from typing import TypedDict

from ..drift import Frozen
from ..names import Json


class ServiceName(TypedDict):
    """The name of a Tailscale Service, in the cluster and at the control server."""

    hostname: str
    tailnet: str
    operator_id: str
    claim: Frozen | None
    holder: str
    """Who else has the name in this cluster."""
    service: Json | None
    failure: str
    """Why `service` could not be read."""
    certificates: list[str]
    """Only for a name that is being given up."""


class ServiceNames(TypedDict):
    wanted: ServiceName | None
    former: list[ServiceName]


class GroupSummary(TypedDict):
    type: str
    available: bool
    problem: str
    """With its tailnet."""


class Membership(TypedDict):
    record: Frozen | None
    group: GroupSummary | None
    """The one that the member asks for, unless it is missing or being deleted."""
    line: str
    """From the roster of the group that the record names."""
    names: ServiceNames
    has_backend: bool


class Certificate(TypedDict):
    uid: str
    labels: dict[str, str]
    digest: str
    """Empty until the certificate has been issued."""


class NodePorts(TypedDict):
    assigned: dict[str, int]
    """By the name of our Service."""
    taken: list[int]
    """In the whole cluster. Read only when a replica needs a port."""
    node_addresses: list[str]


class ObservedGroup(TypedDict):
    records: dict[str, str]
    """By roster key. A member that has lost its record, but still asks for the group, has an empty one."""
    awaited: list[str]
    """Members that the config serves, but that have neither a record nor a line in the roster yet."""
    objects: dict[str, Frozen]
    """By kind and name, such as ConfigMap/web-ingress-config."""
    families: list[str]
    """Those in which the cluster has Service addresses."""
    certificates: dict[str, Certificate]
    names: ServiceNames
    node_ports: NodePorts
    may_impersonate: bool
