"""What only the control server can change on a device that exists: its tags, and which routes are approved."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from ipaddress import ip_network
from typing import NotRequired, TypedDict

from .changes import Change, annotate
from .intent import Intent
from .names import KEY_TAGS, config_name, replica_name
from .observed import Device, Observed

# A device tells the control server of a new route within a moment, and nothing announces that it has.
_RECHECK = 2.0


class DeviceUpdate(TypedDict):
    device: Device
    tags: NotRequired[list[str]]
    routes: NotRequired[list[str]]
    """All that are to be approved."""
    receipts: list[Change]
    """To write once the control server has agreed."""


@dataclass
class DeviceSettings:
    updates: list[DeviceUpdate] = field(default_factory=list)
    writes: list[Change] = field(default_factory=list)
    unapproved: list[str] | None = None
    """None if this run has not asked."""
    recheck_in: float | None = None


def device_settings(intent: Intent, seen: Observed) -> DeviceSettings:
    result, tags, unapproved = DeviceSettings(), ",".join(intent.tags), set[str]()
    asked = not intent.routes
    for ordinal, replica in enumerate(seen["replicas"][: len(intent.hostnames)]):
        state, config, name = (
            replica["state"],
            replica.get("config", replica["state"]),
            replica_name(seen["name"], ordinal),
        )
        if not (state and config and (device := state["device"])):
            continue
        secret = config_name(name) if "config" in replica else name
        receipt = annotate("Secret", seen["settings"]["namespace"], secret, config["uid"], {KEY_TAGS: tags})
        if KEY_TAGS not in config["notes"]:
            # A device that is taken over keeps its tags until they are edited.
            result.writes.append(receipt)
        elif set(config["notes"][KEY_TAGS].split(",")) != set(intent.tags):
            result.updates.append(DeviceUpdate(device=device, tags=list(intent.tags), receipts=[receipt]))
        if intent.routes and (login := seen["logins"].get(device["id"])):
            asked, pending = True, (set(intent.routes) & set(login["advertised"])) - set(login["approved"])
            if allowed := {route for route in pending if _is_within(route, seen["settings"]["approved_ranges"])}:
                routes = sorted(allowed | set(login["approved"]))
                result.updates.append(DeviceUpdate(device=device, routes=routes, receipts=[]))
            unapproved |= pending - allowed
            if login["connected"] and not intent.app_connector and not set(intent.routes) <= set(login["advertised"]):
                result.recheck_in = _RECHECK
    result.unapproved = [route for route in intent.routes if route in unapproved] if asked else None
    return result


def _is_within(route: str, ranges: Sequence[str]) -> bool:
    network = ip_network(route)
    return any(network[0] in one and network[-1] in one for one in map(ip_network, ranges))
