"""What each parent depends on. The tracker wakes a parent when one of these changes."""

from plugins.plugin_utils.plans.groups.kind import AVAILABLE
from plugins.plugin_utils.plans.groups.policy import ADMISSION_POLICY
from plugins.plugin_utils.plans.kinds import PROXY_KINDS
from plugins.plugin_utils.plans.names import SERVICE_MONITOR_CRD, Json, Key, Owner, is_deleting
from plugins.plugin_utils.plans.outcome import holds
from plugins.plugin_utils.plans.settings import Settings
from plugins.plugin_utils.plans.tailnet import secret_name

from .children import DNS

type Need = Key | Owner
"""An object, or the children of an owner."""

PARENT_KINDS = ("ProxyClass", "Tailnet", "DNSConfig", "ProxyGroupPolicy", *PROXY_KINDS)
MONITOR_CRD = Key("CustomResourceDefinition", "", SERVICE_MONITOR_CRD)
# Each policy's run writes it from all of them, so one run is enough.
ADMISSION = Key("ValidatingAdmissionPolicy", "", ADMISSION_POLICY)


def corefile(settings: Settings) -> Key | None:
    return Key("ConfigMap", *settings["corefile"].split("/")) if settings["corefile"] else None


def users_of(tailnet: Key) -> Key:
    return tailnet._replace(kind="TailnetUsers")


def needs_of(key: Key, parent: Json, settings: Settings) -> frozenset[Need]:
    if key.kind == "ProxyClass":
        return frozenset({MONITOR_CRD})
    if key.kind == "Tailnet":
        return frozenset(
            {users_of(key) if is_deleting(parent) else Key("Secret", settings["namespace"], secret_name(parent))}
        )
    if key.kind == "ProxyGroupPolicy":
        return frozenset({ADMISSION})
    if key.kind == "DNSConfig":
        return frozenset({DNS, corefile(settings) or DNS})
    kind = PROXY_KINDS[key.kind]
    return frozenset({kind.owner(parent), *kind.references(parent, settings)})


def version_of(parent: Json) -> int:
    """Changes when a parent's dependents should look at it again."""
    metadata = parent["metadata"]
    if parent["kind"] == "ProxyGroup":
        # Its members hear all else from its roster, each for itself.
        return hash((metadata["uid"], is_deleting(parent), holds(parent, AVAILABLE)))
    states = [condition["status"] for condition in parent.get("status", {}).get("conditions") or []]
    return hash((metadata["uid"], metadata.get("generation"), *states))
