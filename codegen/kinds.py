"""The kinds that get a CRD and a section in docs/api.md."""

from dataclasses import dataclass

from plugins.plugin_utils.models.base import Model, Status
from plugins.plugin_utils.models.connector import ConnectorSpec, ConnectorStatus
from plugins.plugin_utils.models.proxyclass import ProxyClassSpec, ProxyClassStatus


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
    group: str = "tailscale.com"
    version: str = "v1alpha1"
    scope: str = "Cluster"

    @property
    def columns(self) -> tuple[Column, ...]:
        return (
            *self.own_columns,
            Column("Status", f'.status.conditions[?(@.type == "{self.name}Ready")].reason'),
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
        description="A ProxyClass holds settings that many proxies share. A Connector names one in `spec.proxyClass`, "
        "a Service in the label or annotation `tailscale.com/proxy-class`.",
        spec=ProxyClassSpec,
        status=ProxyClassStatus,
        example="{metrics: {enable: true}, statefulSet: {pod: {nodeSelector: {pool: edge}}}}",
    ),
)
