"""ProxyGroup: replicas that many Services or Ingresses share. ProxyGroupPolicy: which namespaces may use them."""

from typing import Annotated, Literal

from pydantic import Field

from .base import Model, Status, rule, rules
from .devices import HostnamePrefix, ProxyClassName, Replicas, Tags, TailnetIPs, TailnetName, immutable_tailnet

DEFAULT_REPLICAS = 2


class KubeAPIServer(Model):
    mode: Literal["auth", "noauth"] = Field(
        default="auth",
        description="`auth` impersonates the caller's tailnet identity, and needs the Helm value "
        "`apiServerProxyConfig.allowImpersonation`. `noauth` passes on the caller's own credentials. "
        "`auth` unless set.",
    )
    hostname: Annotated[str, Field(pattern=r"^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$")] | None = Field(
        default=None, description="The name of the Tailscale Service that clients call. `metadata.name` unless set."
    )


class ProxyGroupSpec(Model):
    model_config = rules(immutable_tailnet("ProxyGroup"))

    type: Literal["egress", "ingress", "kube-apiserver"] = Field(
        description="What the replicas carry: traffic to the tailnet, from it, or from it to the Kubernetes API. "
        "Fixed at creation.",
        json_schema_extra={
            "x-kubernetes-validations": [rule("self == oldSelf", "type is immutable: create another ProxyGroup")]
        },
    )
    replicas: Replicas = Field(
        default=DEFAULT_REPLICAS, description="How many devices to run, each in its own pod, up to 100. 2 unless set."
    )
    hostname_prefix: HostnamePrefix | None = Field(
        default=None,
        description="Names the replicas `<prefix>-<i>` on the tailnet, counting from 0. `metadata.name` unless set.",
    )
    kube_api_server: KubeAPIServer | None = Field(
        default=None, alias="kubeAPIServer", description="Settings for the type `kube-apiserver`."
    )
    tags: Tags = Field(default=[])
    proxy_class: ProxyClassName = None
    tailnet: TailnetName = None


class GroupDevice(Model):
    hostname: str = Field(description="The device's name on the tailnet.")
    tailnet_ips: TailnetIPs = Field(default=[])
    static_endpoints: list[str] = Field(default=[], description="The fixed addresses at which peers reach the device.")


class ProxyGroupStatus(Status):
    devices: list[GroupDevice] = Field(default=[], description="The replicas that have joined the tailnet.")
    url: str | None = Field(default=None, description="Where a `kube-apiserver` group answers, once it does.")


class ProxyGroupPolicySpec(Model):
    ingress: list[str] = Field(
        default=[], description="The groups that the namespace's Ingresses and exposed Services may name."
    )
    egress: list[str] = Field(default=[], description="The groups that the namespace's egress Services may name.")


class ProxyGroupPolicyStatus(Status):
    """A policy has no findings beyond its conditions."""
