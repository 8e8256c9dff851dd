"""Connector: a subnet router, an exit node or an app connector."""

from typing import Annotated

from pydantic import Field

from .base import Model, Status, rule, rules
from .devices import HostnamePrefix, ProxyClassName, Replicas, Tags, TailnetIPs, TailnetName, immutable_tailnet

Route = Annotated[str, Field(json_schema_extra={"format": "cidr"})]

_ROUTES_TRAFFIC = "(has(self.subnetRouter) || (has(self.exitNode) && self.exitNode))"


class SubnetRouter(Model):
    advertise_routes: list[Route] = Field(
        min_length=1,
        description="IPv4 or IPv6 networks to offer, such as `10.40.0.0/14`, with no host bits set. "
        "They carry traffic once an admin or the tailnet's policy has approved them.",
    )


class AppConnector(Model):
    routes: list[Route] = Field(
        default=[],
        min_length=1,
        description="Networks to offer from the start, besides those learned by resolving the apps' domains.",
    )


class ConnectorSpec(Model):
    model_config = rules(
        rule(
            f"{_ROUTES_TRAFFIC} || has(self.appConnector)",
            "this Connector would do nothing: add subnetRouter or appConnector, or set exitNode to true",
        ),
        rule(
            f"!(has(self.appConnector) && {_ROUTES_TRAFFIC})",
            "appConnector cannot be combined with subnetRouter or exitNode: move it to a Connector of its own",
        ),
        rule(
            "!(has(self.hostname) && has(self.replicas) && self.replicas > 1)",
            "hostname names a single device: use hostnamePrefix for more than one replica",
        ),
        rule(
            "!(has(self.hostname) && has(self.hostnamePrefix))",
            "hostname and hostnamePrefix are both set: remove one of them",
        ),
        immutable_tailnet("Connector"),
    )

    subnet_router: SubnetRouter | None = Field(
        default=None, description="Lets the tailnet reach networks that the Connector's pods can reach."
    )
    exit_node: bool = Field(
        default=False, description="Offers to carry other devices' internet traffic. Off unless set."
    )
    app_connector: AppConnector | None = Field(
        default=None,
        description="Carries traffic for the domains that the tailnet's policy assigns to this Connector's tags. "
        "`{}` is enough to turn it on. Headscale has no app connectors.",
    )
    hostname: str | None = Field(
        default=None,
        pattern=r"^[a-z0-9][a-z0-9-]{0,61}[a-z0-9]$",
        description="The tailnet name of a single replica. Without this or `hostnamePrefix`, the first replica is "
        "`<name>-connector` and further ones are `<name>-connector-<i>`.",
    )
    hostname_prefix: HostnamePrefix | None = Field(
        default=None, description="Names the replicas `<prefix>-<i>` on the tailnet, counting from 0."
    )
    replicas: Replicas = 1
    tags: Tags = Field(default=[])
    proxy_class: ProxyClassName = None
    tailnet: TailnetName = None


class ConnectorDevice(Model):
    hostname: str | None = Field(default=None, description="The device's full name on the tailnet.")
    tailnet_ips: TailnetIPs = Field(default=[])


class ConnectorStatus(Status):
    subnet_routes: str | None = Field(default=None, description="The subnet router's routes, joined by commas.")
    routes_awaiting_approval: list[str] = Field(
        default=[], description="The routes that a device advertises, and the control server has not approved."
    )
    is_exit_node: bool = Field(default=False, description="Whether the devices offer to be exit nodes.")
    is_app_connector: bool = Field(default=False, description="Whether the devices are app connectors.")
    hostname: str | None = Field(default=None, description="The first device's full name on the tailnet.")
    tailnet_ips: TailnetIPs = Field(default=[], description="The first device's tailnet addresses.")
    devices: list[ConnectorDevice] = Field(default=[], description="The replicas that have joined the tailnet.")
