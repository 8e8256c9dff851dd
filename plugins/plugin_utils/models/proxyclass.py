"""ProxyClass: settings that many proxies share."""

from pydantic import Field

from .base import Model, Status, rule, rules
from .workload import LabelValue, StatefulSet


class ServiceMonitor(Model):
    enable: bool = Field(description="Creates the ServiceMonitor, if the cluster has that kind.")
    labels: dict[str, LabelValue] = Field(
        default={}, description="More labels for the ServiceMonitor, such as the one that your Prometheus selects on."
    )


class Metrics(Model):
    model_config = rules(
        rule(
            "self.enable || !(has(self.serviceMonitor) && self.serviceMonitor.enable)",
            "a ServiceMonitor needs metrics to scrape: set metrics.enable to true, or serviceMonitor.enable to false",
        )
    )

    enable: bool = Field(
        description="Serves `/metrics` on port 9002 of each pod, behind a Service in the operator's namespace. "
        "Also serves `/debug/metrics` on port 9001, unless `tailscaleContainer.debug.enable` is false."
    )
    service_monitor: ServiceMonitor | None = Field(
        default=None, description="A Prometheus Operator ServiceMonitor for each proxy."
    )


class TailscaleConfig(Model):
    accept_routes: bool | None = Field(
        default=None, description="Lets the proxies use routes that other devices advertise. Off unless set."
    )
    userspace: bool = Field(
        default=False,
        description="Runs the proxies without privileges, so that they pass the Pod Security level `restricted`. "
        "What needs the kernel, such as an egress or a Service's UDP port, is refused. Off unless set.",
    )


class TailscaledConfig(Model):
    model_config = rules(
        rule(
            "!has(self.acceptRoutes) || self.acceptRoutes in ['true', 'false']",
            'acceptRoutes must be "true" or "false", in lower case',
        )
    )

    accept_routes: str | None = Field(
        default=None, description='`"true"` or `"false"`: the same switch as `tailscale.acceptRoutes`, as a string.'
    )


class PortRange(Model):
    model_config = rules(
        rule(
            "!has(self.endPort) || self.endPort == 0 || self.endPort >= self.port",
            "endPort is below port: swap them, or remove endPort for a single port",
        )
    )

    port: int = Field(ge=1, le=65535, description="The first port of the range.")
    end_port: int | None = Field(
        default=None, ge=0, le=65535, description="The last port of the range. Absent or 0, the range is `port` alone."
    )


class NodePort(Model):
    ports: list[PortRange] = Field(min_length=1, description="The ranges from which node ports are taken.")
    selector: dict[str, str] = Field(default={}, description="Labels of the nodes whose external addresses to use.")


class StaticEndpoints(Model):
    node_port: NodePort = Field(description="Endpoints made of nodes' external addresses and node ports.")


class ProxyClassSpec(Model):
    model_config = rules(
        rule(
            "!(has(self.tailscale) && has(self.tailscale.acceptRoutes)"
            " && has(self.tailscaledConfig) && has(self.tailscaledConfig.acceptRoutes))"
            " || self.tailscale.acceptRoutes == (self.tailscaledConfig.acceptRoutes == 'true')",
            "tailscale.acceptRoutes and tailscaledConfig.acceptRoutes disagree: remove one of them",
        )
    )

    stateful_set: StatefulSet | None = Field(default=None, description="Settings for each proxy's StatefulSet.")
    metrics: Metrics | None = Field(
        default=None,
        description="Prometheus metrics from the proxies. Egress proxies, and Ingress proxies that forward cluster "
        "traffic, serve none.",
    )
    tailscale: TailscaleConfig | None = Field(default=None, description="How the proxies behave on the tailnet.")
    tailscaled_config: TailscaledConfig | None = Field(
        default=None, description="Another spelling of `tailscale`. Where both are set they must agree."
    )
    static_endpoints: StaticEndpoints | None = Field(
        default=None,
        description="Fixed addresses at which peers reach a ProxyGroup's replicas directly.",
    )
    use_lets_encrypt_staging_environment: bool = Field(
        default=False,
        description="Has Ingress proxies take their certificates from Let's Encrypt's staging service, "
        "whose rate limits are higher and which browsers do not trust.",
    )


class ProxyClassStatus(Status):
    """A class has no findings beyond its conditions."""
