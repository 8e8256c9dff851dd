"""Which networks the operator serves. This is all that it loads of NetBird while that is off."""

from collections.abc import Mapping
from typing import NamedTuple

from .inputs import parse_boolean
from .outcome import Wording

NETBIRD_GROUP = "netbird.io"
NETBIRD_KINDS = ("Group", "SetupKey", "NetworkRouter", "NetworkResource", "NetworkEgress")
NETBIRD_WORDING = Wording(
    "Ready", {"done": "Reconciled", "waiting": "Dependency", "stalled": "InvalidSpec", "failed": "Failed"}
)


class Networks(NamedTuple):
    tailscale: bool
    netbird: bool

    def serves(self, api_group: str) -> bool:
        return self.netbird if api_group == NETBIRD_GROUP else self.tailscale


def parse_networks(environ: Mapping[str, str]) -> Networks:
    return Networks(
        tailscale=parse_boolean("MESHWRIGHT_TAILSCALE", environ.get("MESHWRIGHT_TAILSCALE") or "true"),
        netbird=bool(environ.get("NETBIRD_MANAGEMENT_URL", "").strip()),
    )
