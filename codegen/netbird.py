"""The kinds in netbird.io."""

from functools import partial

from plugins.plugin_utils.models import netbird
from plugins.plugin_utils.plans.networks import NETBIRD_GROUP

from .kinds import Column, Kind

_kind = partial(
    Kind, group=NETBIRD_GROUP, scope="Namespaced", condition="Ready", initial_status={"observedGeneration": -1}
)
_ROUTER = Column("Router", ".spec.networkRouterRef.name")

NETBIRD_KINDS = (
    _kind(
        name="NetworkRouter",
        plural="networkrouters",
        description="A NetworkRouter creates a NetBird network and runs its routing peers, which carry the traffic of "
        "NetworkEgresses and NetworkResources. It must be in one of the Helm value `netbird.namespaces`.",
        spec=netbird.NetworkRouterSpec,
        status=netbird.NetworkRouterStatus,
        example="{dnsZoneRef: {name: cluster.internal}, namespaceSelector: {matchLabels: {team: shop}}}",
    ),
    _kind(
        name="NetworkEgress",
        plural="networkegresses",
        description="A NetworkEgress gives pods a Service of the same name that leads to a host on a NetBird network.",
        spec=netbird.NetworkEgressSpec,
        status=netbird.NetworkEgressStatus,
        own_columns=(_ROUTER,),
        example="{networkRouterRef: {name: main, namespace: netbird}, target: {fqdn: {hostname: db.netbird.cloud}}, "
        "ports: [{name: postgres, port: 5432}]}",
    ),
    _kind(
        name="NetworkResource",
        plural="networkresources",
        description="A NetworkResource offers a Service to NetBird's peers, by address and under a DNS name.",
        spec=netbird.NetworkResourceSpec,
        status=netbird.NetworkResourceStatus,
        own_columns=(_ROUTER,),
        example="{networkRouterRef: {name: main, namespace: netbird}, serviceRef: {name: web}, groups: [{name: Apps}]}",
    ),
    _kind(
        name="SetupKey",
        plural="setupkeys",
        description="A SetupKey keeps a valid, reusable NetBird key in the Secret `setup-key-<name>`, under "
        "`setup-key`. It must be in one of the Helm value `netbird.namespaces`.",
        spec=netbird.SetupKeySpec,
        status=netbird.SetupKeyStatus,
        example="{name: runners, ephemeral: true, duration: 24h, autoGroups: [{localRef: {name: runners}}]}",
    ),
    _kind(
        name="Group",
        plural="groups",
        description="A Group creates a group in NetBird, and leaves its members to NetBird.",
        spec=netbird.GroupSpec,
        status=netbird.GroupStatus,
        example="{name: Runners}",
    ),
)
