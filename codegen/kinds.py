"""The kinds that get a CRD and a section in docs/api.md."""

from dataclasses import dataclass

from plugins.plugin_utils.models.base import Model, Status
from plugins.plugin_utils.models.connector import ConnectorSpec, ConnectorStatus
from plugins.plugin_utils.models.dnsconfig import DNSConfigSpec, DNSConfigStatus
from plugins.plugin_utils.models.peerrelay import PeerRelaySpec, PeerRelayStatus
from plugins.plugin_utils.models.proxyclass import ProxyClassSpec, ProxyClassStatus
from plugins.plugin_utils.models.proxygroup import (
    ProxyGroupPolicySpec,
    ProxyGroupPolicyStatus,
    ProxyGroupSpec,
    ProxyGroupStatus,
)
from plugins.plugin_utils.models.recorder import RecorderSpec, RecorderStatus
from plugins.plugin_utils.models.tailnet import TailnetSpec, TailnetStatus


@dataclass(frozen=True)
class Column:
    """A column of `kubectl get`."""

    name: str
    path: str
    type: str = "string"


@dataclass(frozen=True)
class Kind:
    name: str
    plural: str
    description: str
    spec: type[Model]
    status: type[Status]
    example: str
    own_columns: tuple[Column, ...] = ()
    short_names: tuple[str, ...] = ()
    condition: str | None = None
    """The condition whose reason is the Status column, if it is not `<name>Ready`."""
    group: str = "tailscale.com"
    version: str = "v1alpha1"
    scope: str = "Cluster"
    initial_status: dict[str, int] | None = None
    """What the API server shows until the operator has written a status."""

    @property
    def columns(self) -> tuple[Column, ...]:
        condition = self.condition or f"{self.name}Ready"
        return (
            *self.own_columns,
            Column("Status", f'.status.conditions[?(@.type == "{condition}")].reason'),
            Column("Ready", '.status.conditions[?(@.type == "Ready")].status'),
            Column("Age", ".metadata.creationTimestamp", "date"),
        )


KINDS = (
    Kind(
        name="Connector",
        plural="connectors",
        short_names=("cn",),
        description="A Connector runs tailnet devices in the cluster that act as a subnet router, an exit node, "
        "both of these, or an app connector.",
        spec=ConnectorSpec,
        status=ConnectorStatus,
        own_columns=(
            Column("SubnetRoutes", ".status.subnetRoutes"),
            Column("IsExitNode", ".status.isExitNode"),
            Column("IsAppConnector", ".status.isAppConnector"),
        ),
        example="{replicas: 2, hostnamePrefix: office, subnetRouter: {advertiseRoutes: [10.40.0.0/14]}}",
    ),
    Kind(
        name="ProxyClass",
        plural="proxyclasses",
        description="A ProxyClass holds settings that many proxies share. A Connector, PeerRelay or ProxyGroup "
        "names one in `spec.proxyClass`, a Service or Ingress in the label or annotation "
        "`tailscale.com/proxy-class`.",
        spec=ProxyClassSpec,
        status=ProxyClassStatus,
        example="{metrics: {enable: true}, statefulSet: {pod: {nodeSelector: {pool: edge}}}}",
    ),
    Kind(
        name="ProxyGroup",
        plural="proxygroups",
        short_names=("pg",),
        description="A ProxyGroup runs replicas that serve every Service or Ingress which names it in the annotation "
        "`tailscale.com/proxy-group`, or that serve the Kubernetes API.",
        spec=ProxyGroupSpec,
        status=ProxyGroupStatus,
        own_columns=(Column("Type", ".spec.type"), Column("URL", ".status.url")),
        example="{type: egress, replicas: 3}",
    ),
    Kind(
        name="ProxyGroupPolicy",
        plural="proxygrouppolicies",
        short_names=("pgp",),
        scope="Namespaced",
        description="A ProxyGroupPolicy lists the ProxyGroups that its namespace may use. A namespace's policies add "
        "up, and one with none may use any group.",
        spec=ProxyGroupPolicySpec,
        status=ProxyGroupPolicyStatus,
        example="{ingress: [web], egress: [databases]}",
    ),
    Kind(
        name="DNSConfig",
        plural="dnsconfigs",
        short_names=("dc",),
        description="A DNSConfig runs a name server that gives pods the `ts.net` names of egress targets, and of "
        "Ingresses that forward cluster traffic. A cluster needs one; of several, the oldest counts.",
        spec=DNSConfigSpec,
        status=DNSConfigStatus,
        condition="NameserverReady",
        own_columns=(Column("NameserverIP", ".status.nameserver.ip"),),
        example="{nameserver: {replicas: 2}, coreDNS: {manage: true}}",
    ),
    Kind(
        name="Recorder",
        plural="recorders",
        short_names=("rec",),
        description="A Recorder runs tailnet devices that store recordings of sessions. Headscale has no recorders.",
        spec=RecorderSpec,
        status=RecorderStatus,
        own_columns=(Column("URL", '.status.devices[?(@.url != "")].url'),),
        example="{enableUI: true, storage: {s3: {endpoint: s3.eu-west-1.amazonaws.com, bucket: recordings}}}",
    ),
    Kind(
        name="Tailnet",
        plural="tailnets",
        short_names=("tn",),
        description="A Tailnet gives the operator a further tailnet, which a Connector, PeerRelay, ProxyGroup or "
        "Recorder joins by naming it in `spec.tailnet`. Its deletion waits until none of them does.",
        spec=TailnetSpec,
        status=TailnetStatus,
        example="{credentials: {secretName: staging-oauth}}",
    ),
    Kind(
        name="PeerRelay",
        plural="peerrelays",
        short_names=("pr",),
        description="A PeerRelay runs tailnet devices, each behind a UDP load balancer of its own, that carry traffic "
        "between peers with no direct path.",
        spec=PeerRelaySpec,
        status=PeerRelayStatus,
        own_columns=(Column("Endpoints", ".status.endpoints[*].address"),),
        example="{replicas: 2, hostnamePrefix: relay}",
    ),
)
