"""PeerRelay: devices that relay traffic between peers with no direct path."""

from pydantic import Field

from .base import Model, Status, rule, rules
from .devices import HostnamePrefix, ProxyClassName, StoredReplicas, Tags, TailnetName, immutable_tailnet


class PeerRelayService(Model):
    annotations: dict[str, str] = Field(
        default={}, description="More annotations for each Service. They win over the operator's defaults for clouds."
    )


class ElasticIP(Model):
    allocation_id: str = Field(
        alias="allocationID", pattern=r"^eipalloc-[0-9a-f]+$", description="The Elastic IP's allocation."
    )
    subnet_id: str = Field(
        alias="subnetID", pattern=r"^subnet-[0-9a-f]+$", description="The public subnet for the load balancer."
    )


class AWS(Model):
    elastic_ips: list[ElasticIP] = Field(
        alias="elasticIPs",
        min_length=1,
        description="One entry for each replica, in order; spare ones are fine. A load balancer reaches only pods in "
        "its subnet's zone, so keep the pods there with a ProxyClass.",
    )


class PeerRelaySpec(Model):
    model_config = rules(
        rule(
            "!has(self.aws) || size(self.aws.elasticIPs) >= self.replicas",
            "aws.elasticIPs needs an entry for each replica: add entries, or lower replicas",
        ),
        immutable_tailnet("PeerRelay"),
    )

    hostname_prefix: HostnamePrefix | None = Field(
        default=None,
        description="Names the replicas `<prefix>-<i>` on the tailnet, counting from 0. `metadata.name` unless set.",
    )
    replicas: StoredReplicas = 1
    service: PeerRelayService | None = Field(
        default=None, description="Settings for the LoadBalancer Service in front of each replica."
    )
    aws: AWS | None = Field(default=None, description="Fixed addresses, through the AWS Load Balancer Controller.")
    tags: Tags = Field(default=[])
    proxy_class: ProxyClassName = None
    tailnet: TailnetName = None


class PeerRelayEndpoint(Model):
    replica: int = Field(description="The replica's number, from 0.", json_schema_extra={"format": "int32"})
    address: str = Field(description="An address of the replica's load balancer.")
    port: int = Field(description="The UDP port at that address.", json_schema_extra={"format": "int32"})


class PeerRelayStatus(Status):
    endpoints: list[PeerRelayEndpoint] = Field(
        default=[], description="Where peers reach the replicas. A replica is listed once for each of its addresses."
    )
