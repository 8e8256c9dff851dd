"""The kinds in netbird.io."""

from typing import Annotated, Literal

from pydantic import Field, WithJsonSchema
from pydantic.config import JsonDict

from .base import RULES, STORED_DEFAULT, KubernetesObject, Model, Status, rule, rules

_INT32: JsonDict = {"format": "int32"}
_HOSTNAME = r"^([a-zA-Z0-9]([a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?\.)+[a-zA-Z]{2,}$"


def _immutable(message: str = "Value is immutable") -> JsonDict:
    return {RULES: [rule("self == oldSelf", message)]}


class LocalReference(Model):
    name: str = Field(default="", description="Its name, in this namespace.", json_schema_extra={STORED_DEFAULT: ""})


class RouterReference(Model):
    name: str = Field(description="The NetworkRouter's name.")
    namespace: str = Field(description="The NetworkRouter's namespace.")


class GroupReference(Model):
    model_config = rules(
        rule(
            "(has(self.id)?1:0)+(has(self.name)?1:0)+(has(self.localRef)?1:0)==1",
            "Exactly one of id, name, or localRef must be set",
        )
    )

    id: str | None = Field(default=None, description="The ID of a group in NetBird.")
    name: str | None = Field(default=None, description="The name of a group in NetBird.")
    local_ref: LocalReference | None = Field(default=None, description="A Group object.")


class GroupSpec(Model):
    name: str = Field(min_length=1, description="The group's name in NetBird. No other group may have it.")


class GroupStatus(Status):
    group_id: str | None = Field(default=None, alias="groupID", description="The group's ID in NetBird.")


class SetupKeySpec(Model):
    name: str = Field(min_length=1, description="The key's name in NetBird. A change shows on the next key.")
    ephemeral: bool = Field(
        description="Whether NetBird forgets the key's peers once they have been offline for a while.",
        json_schema_extra=_immutable("ephemeral is immutable"),
    )
    allow_extra_dns_labels: bool = Field(
        default=False,
        description="Whether the key's peers may give themselves further DNS names.",
        json_schema_extra={STORED_DEFAULT: False, **_immutable("allowExtraDnsLabels is immutable")},
    )
    duration: str | None = Field(
        default=None,
        pattern=r"^([0-9]+(\.[0-9]+)?(m|h))+$",
        description="How long each key lasts, such as `24h` or `1h30m`, from one minute to ten years. A key is "
        "replaced when a third of this is left. Unset or zero, it never expires.",
        json_schema_extra=_immutable("duration is immutable"),
    )
    auto_groups: list[GroupReference] = Field(default=[], description="The groups that the key's peers join.")


class SetupKeyStatus(Status):
    setup_key_id: str | None = Field(default=None, alias="setupKeyID", description="The current key's ID in NetBird.")


class ZoneReference(Model):
    name: str = Field(description="The zone's name in NetBird, which may differ from its domain.")


class WorkloadOverride(Model):
    labels: dict[str, str] = Field(default={}, description="Labels for the Deployment and its disruption budget.")
    annotations: dict[str, str] = Field(default={}, description="Annotations for the same two objects.")
    replicas: int = Field(
        default=3, ge=1, description="How many pods to run.", json_schema_extra={STORED_DEFAULT: 3, **_INT32}
    )
    pod_template: Annotated[
        KubernetesObject, WithJsonSchema({"type": "object", "x-kubernetes-preserve-unknown-fields": True})
    ] = Field(
        default={},
        description="A strategic merge patch for the pod template, whose containers are `netbird` and "
        "`kube-egress-forwarder`.",
    )


class LabelRequirement(Model):
    model_config = rules(
        rule(
            "(self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)",
            "In and NotIn need values; Exists and DoesNotExist take none",
        )
    )

    key: str = Field(description="The label to look at.")
    operator: Literal["In", "NotIn", "Exists", "DoesNotExist"] = Field(description="How to test it.")
    values: list[str] = Field(default=[], description="What `In` and `NotIn` compare it with.")


class NamespaceSelector(Model):
    match_labels: dict[str, str] = Field(default={}, description="Labels that a namespace must have.")
    match_expressions: list[LabelRequirement] = Field(default=[], description="Tests that its labels must all pass.")


class NetworkRouterSpec(Model):
    dns_zone_ref: ZoneReference = Field(description="The existing DNS zone that gets its NetworkResources' records.")
    image: str = Field(default="", description="The NetBird client's image, in place of `netbird.clientImage`.")
    log_level: str = Field(default="", description="How much the NetBird client logs. `info` unless set.")
    workload_override: WorkloadOverride | None = Field(default=None, description="Changes to the router's pods.")
    namespace_selector: NamespaceSelector | None = Field(
        default=None,
        description="The namespaces whose NetworkEgresses and NetworkResources may use this router. All unless set.",
    )


class NetworkRouterStatus(Status):
    network_id: str | None = Field(default=None, alias="networkID", description="The network's ID in NetBird.")
    routing_peer_id: str | None = Field(
        default=None, alias="routingPeerID", description="The ID of the entry that makes the pods its routing peers."
    )


class NetworkResourceSpec(Model):
    network_router_ref: RouterReference = Field(
        description="The router through which peers reach the Service.", json_schema_extra=_immutable()
    )
    service_ref: LocalReference = Field(description="A Service of type ClusterIP that is not headless.")
    groups: list[GroupReference] = Field(default=[], description="The groups by which policies can name the resource.")


class NetworkResourceStatus(Status):
    network_id: str | None = Field(default=None, alias="networkID", description="The network that holds the resource.")
    resource_id: str | None = Field(default=None, alias="resourceID", description="The resource's ID in NetBird.")
    dns_zone_id: str | None = Field(default=None, alias="dnsZoneID", description="The zone that holds the record.")
    dns_record_id: str | None = Field(default=None, alias="dnsRecordID", description="The record's ID in NetBird.")


class AddressTarget(Model):
    address: str = Field(
        description="One IPv4 or IPv6 address, neither loopback nor link-local.",
        json_schema_extra={RULES: [rule("isIP(self)", "address must be a valid IPv4 or IPv6 address")]},
    )


class NameTarget(Model):
    hostname: str = Field(pattern=_HOSTNAME, description="A full name, which the router's NetBird client resolves.")


class Target(Model):
    model_config = rules(
        rule("(has(self.ip) ? 1 : 0) + (has(self.fqdn) ? 1 : 0) == 1", "exactly one of ip or fqdn must be set")
    )

    ip: AddressTarget | None = Field(default=None, description="The host, by address.")
    fqdn: NameTarget | None = Field(default=None, description="The host, by name.")


class EgressPort(Model):
    name: str = Field(
        min_length=1,
        max_length=15,
        pattern=r"^[a-z0-9]([-a-z0-9]*[a-z0-9])?$",
        description="The port's name in the Service.",
    )
    port: int = Field(
        ge=1, le=65535, description="The TCP port, on the Service and on the host.", json_schema_extra=_INT32
    )


class NetworkEgressSpec(Model):
    network_router_ref: RouterReference = Field(
        description="The router whose pods carry the traffic.", json_schema_extra=_immutable()
    )
    target: Target = Field(description="The host on the NetBird network.")
    ports: list[EgressPort] = Field(
        min_length=1,
        description="Up to 100 ports, each with a number and a name of its own.",
        json_schema_extra={
            # The API server accepts a rule that compares all pairs only on a bounded list.
            "maxItems": 100,
            RULES: [
                rule("self.all(a, self.exists_one(b, a.port == b.port))", "each port number may be listed only once"),
                rule("self.all(a, self.exists_one(b, a.name == b.name))", "each port name may be listed only once"),
            ],
        },
    )


class NetworkEgressStatus(Status):
    """An egress has no findings beyond its conditions."""
