"""Connector: a subnet router, an exit node or an app connector."""

from typing import Annotated

from pydantic import Field

from .base import Model, Status, rule, rules

Route = Annotated[str, Field(json_schema_extra={"format": "cidr"})]
Tag = Annotated[str, Field(pattern=r"^tag:[a-zA-Z][a-zA-Z0-9-]*$")]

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
        # On the spec, because a rule on the field itself is skipped when the field is added or removed.
        rule(
            "(has(self.tailnet) ? self.tailnet : '') == (has(oldSelf.tailnet) ? oldSelf.tailnet : '')",
            "tailnet is immutable: delete this Connector and create it again in the other tailnet",
        ),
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
    hostname_prefix: str | None = Field(
        default=None,
        pattern=r"^[a-z0-9][a-z0-9-]{0,61}$",
        description="Names the replicas `<prefix>-<i>` on the tailnet, counting from 0.",
    )
    replicas: int = Field(
        default=1,
        ge=0,
        description="How many devices to run, each in its own pod. 1 unless set.",
        json_schema_extra={"format": "int32"},
    )
    tags: list[Tag] = Field(
        default=[],
        description="Tags for the devices, in place of the chart's `proxyConfig.defaultTags`. They apply when a "
        "device is created, so an edit does not retag existing devices.",
    )
    proxy_class: str | None = Field(
        default=None, description="The ProxyClass that shapes the pods. The Connector waits until it is ready."
    )
    tailnet: str | None = Field(
        default=None,
        description="The tailnet to join; fixed at creation. Leave it out: this release serves only the default "
        "tailnet, and reports a false condition for any other.",
    )


class ConnectorDevice(Model):
    hostname: str | None = Field(default=None, description="The device's full name on the tailnet.")
    tailnet_ips: list[str] = Field(default=[], alias="tailnetIPs", description="The device's tailnet addresses.")


class ConnectorStatus(Status):
    subnet_routes: str | None = Field(default=None, description="The subnet router's routes, joined by commas.")
    is_exit_node: bool = Field(default=False, description="Whether the devices offer to be exit nodes.")
    is_app_connector: bool = Field(default=False, description="Whether the devices are app connectors.")
    hostname: str | None = Field(default=None, description="The first device's full name on the tailnet.")
    tailnet_ips: list[str] = Field(default=[], alias="tailnetIPs", description="The first device's tailnet addresses.")
    devices: list[ConnectorDevice] = Field(default=[], description="The replicas that have joined the tailnet.")
