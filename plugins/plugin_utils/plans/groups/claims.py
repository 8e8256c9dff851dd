"""In a cluster, the name of a Tailscale Service belongs to whoever has created its claim: a ConfigMap named for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..names import Json, Key, shorten
from ..tailscaled import content_hash

_CLAIM_PREFIX = "svc."


@dataclass(frozen=True)
class Wish:
    field: str
    """The one in which the user wrote the name."""
    tags: Sequence[str]
    ports: Sequence[str]
    resource: Json | None = None
    """Set for a Service that no other cluster may share."""


class Claim(NamedTuple):
    hostname: str
    tailnet: str
    operator_id: str


def read_claim(config_map: Json) -> Claim:
    data = config_map.get("data", {})
    return Claim(claimed_hostname(config_map["metadata"]["name"]), data.get("tailnet", ""), data.get("operatorID", ""))


def claim_name(hostname: str, tailnet: str) -> str:
    return f"{_CLAIM_PREFIX}{hostname}" + (f".{content_hash(tailnet)[:10]}" if tailnet else "")


def claim_label(hostname: str, tailnet: str) -> str:
    return shorten(claim_name(hostname, tailnet))


def name_key(hostname: str) -> Key:
    """What a parent waits on that wants the name."""
    return Key("TailscaleService", "", hostname)


def claimed_hostname(config_map: str) -> str:
    """Empty for a ConfigMap that is no claim."""
    return config_map.split(".")[1] if config_map.startswith(_CLAIM_PREFIX) else ""
