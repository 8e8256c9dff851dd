"""The one proxy model: kinds differ only in this data."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from .changes import Change
from .names import Json
from .outcome import Notice, Outcome


@dataclass(frozen=True)
class Sharing:
    """What a group's replicas have beyond other proxies."""

    gate: str
    config_map: str = ""
    content_hash: str = ""
    advertised: Mapping[int, Sequence[str]] = field(default_factory=dict)
    """The Tailscale Services of each replica, by ordinal."""
    lagging: Collection[int] = ()
    """The replicas that run, but not yet with all of this."""


@dataclass(frozen=True)
class Intent:
    hostnames: Sequence[str]
    """One for each replica."""
    tags: Sequence[str]
    env: Mapping[str, str] = field(default_factory=dict)

    routes: Sequence[str] = ()
    app_connector: bool = False
    serve: Json | None = None
    address_map: Json | None = None
    """The kernel's rules for a Service's second address family."""
    all_families: bool = False
    """Whether the proxy follows its Service's address families. The StatefulSet remembers this."""
    relay_endpoints: Sequence[Sequence[str]] | None = None
    """For each replica of a relay."""
    sharing: Sharing | None = None
    node_ports: Sequence[int] = ()
    static_endpoints: Sequence[Sequence[str]] = ()
    """Like `node_ports`, for each replica or for none."""
    api_proxy: Json | None = None

    userspace: bool = False
    redirects_pod_ip: bool = False
    """All that reaches the pod's address goes to the tailnet, so it can have a DNS record but no metrics."""
    account: str = ""
    """The ServiceAccount's name, if it is not that of the other children."""
    account_annotations: Mapping[str, str] = field(default_factory=dict)
    borrowed_account: str = ""
    """A ServiceAccount of the chart's, which the pods run as."""
    load_balancers: Sequence[Mapping[str, str]] = ()
    """The annotations of each replica's load balancer."""

    obstacle: Outcome | None = None
    """What keeps the parent from being ready, besides its replicas."""
    recheck_in: float | None = None
    notices: Sequence[Notice] = ()
    parent_patch: Change | None = None


@dataclass(frozen=True)
class Program:
    """What a proxy's pod runs, before a class has its say."""

    container: str
    image: str
    env: Mapping[str, Json]
    files: Sequence[str]
    pull_policy: str | None = None
    command: Sequence[str] = ()
    env_secret: str = ""
    scratch_dir: str = ""
    ports: Mapping[str, int] = field(default_factory=dict)
    probed: bool = False
    """By exec, since the pod's address may lead elsewhere."""
    container_fields: Json = field(default_factory=dict)
    watches_config: bool = False
    needs_sysctler: bool = False
    security_context: Json = field(default_factory=dict)
    pod_security_context: Json = field(default_factory=dict)


CONFIG_DIR = "/etc/tsconfig"
SHARED_DIR = "/etc/proxies"

# Together these pass the Pod Security level `restricted`.
UNPRIVILEGED_CONTAINER: Json = {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}}
UNPRIVILEGED_POD: Json = {
    "runAsNonRoot": True,
    "runAsUser": 65532,
    "runAsGroup": 65532,
    "seccompProfile": {"type": "RuntimeDefault"},
}


def environment(pod_fields: Mapping[str, str], values: Mapping[str, str]) -> dict[str, Json]:
    """Fields of the pod come first, so that values can refer to them."""
    env: dict[str, Json] = {name: {"valueFrom": {"fieldRef": {"fieldPath": path}}} for name, path in pod_fields.items()}
    return env | {name: {"value": value} for name, value in values.items()}
