"""DNSConfig: the name server through which pods find tailnet names."""

from pydantic import Field

from .base import Model, Status
from .devices import Replicas
from .workload import Scheduling


class NameserverImage(Model):
    repo: str | None = Field(default=None, description="The repository. `tailscale/k8s-nameserver` unless set.")
    tag: str | None = Field(default=None, description="The tag. `stable` unless set.")


class NameserverService(Model):
    cluster_ip: str | None = Field(
        default=None,
        alias="clusterIP",
        description="A fixed address from the cluster's Service range. To change it later, also delete the Service "
        "`nameserver`, since Kubernetes cannot move one.",
    )


class Nameserver(Model):
    image: NameserverImage | None = Field(default=None, description="The image to run.")
    replicas: Replicas = Field(default=1, description="How many pods to run, up to 100. 1 unless set.")
    service: NameserverService | None = Field(default=None, description="Settings for the Service `nameserver`.")
    pod: Scheduling | None = Field(default=None, description="Settings for the name server's pods.")


class CoreDNS(Model):
    manage: bool = Field(
        default=False,
        description="Keeps a marked block in the Corefile that forwards `ts.net` to the name server, and removes it "
        "when this is turned off or the DNSConfig is deleted. Needs the Helm value `coreDNS.manage`.",
    )


class DNSConfigSpec(Model):
    nameserver: Nameserver = Field(description="The name server. `{}` runs it with the defaults.")
    core_dns: CoreDNS | None = Field(
        default=None, alias="coreDNS", description="How the cluster's CoreDNS learns of the name server."
    )


class NameserverStatus(Model):
    ip: str | None = Field(default=None, description="The address to which the cluster's DNS should forward `ts.net`.")


class DNSConfigStatus(Status):
    nameserver: NameserverStatus | None = Field(default=None, description="Where the name server answers.")
