"""One NetBird account in memory: its objects, and the rules by which the management server refuses a change."""

import secrets
import uuid
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from itertools import count
from typing import Any

from lab.netbird import bodies
from lab.netbird.tunnel import FIRST_PEER, IPV4, IPV6

Json = dict[str, Any]
NEVER = "0001-01-01T00:00:00Z"


class ApiError(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Table(dict[str, Json]):
    """Objects by ID. A key that starts with an underscore is never served."""

    def __init__(self, noun: str) -> None:
        self.noun = noun

    def __missing__(self, object_id: str) -> Json:
        raise ApiError(404, f"{self.noun}: {object_id} not found")

    def save(self, object_id: str | None, fields: Json) -> Json:
        """Update an object, or without an ID create one."""
        if object_id is None:
            object_id = secrets.token_hex(10)
            self[object_id] = {"id": object_id}
        self[object_id].update(fields)
        return self[object_id]

    def where(self, **fields: object) -> list[Json]:
        return [row for row in self.values() if fields.items() <= row.items()]

    def others(self, object_id: str | None, **fields: object) -> list[Json]:
        return [row for row in self.where(**fields) if row["id"] != object_id]


class Account:
    def __init__(self) -> None:
        self.groups = Table("group")
        self.keys = Table("setup key")
        self.peers = Table("peer")
        self.networks = Table("network")
        self.routers = Table("network router")
        self.resources = Table("network resource")
        self.zones = Table("zone")
        self.records = Table("dns record")
        self._peer_numbers = count(FIRST_PEER)
        self.everyone: str = self.groups.save(None, {"name": "All", "peers": [], "resources": []})["id"]

    def save_group(self, group_id: str | None, body: bodies.Group) -> Json:
        if group_id == self.everyone:
            raise ApiError(422, "updating group all is not allowed")
        # The server checks the name of a new group only, so a rename can make two of one name.
        if group_id is None and self.groups.where(name=body.name):
            raise ApiError(409, f"group with name {body.name} already exists")
        return self.groups.save(group_id, body.model_dump())

    def delete_group(self, group: Json) -> None:
        if group["id"] == self.everyone:
            raise ApiError(422, "deleting group all is not allowed")
        links = {
            "network resource": [member["id"] for member in group["resources"]],
            "setup key": [key["name"] for key in self.keys.values() if group["id"] in key["auto_groups"]],
            "network router": [row["id"] for row in self.routers.values() if group["id"] in row["peer_groups"]],
        }
        for noun, users in links.items():
            if users:
                raise ApiError(400, f"group has been linked to {noun}: {users[0]}")
        del self.groups[group["id"]]

    def create_key(self, body: bodies.NewSetupKey) -> Json:
        self._check_auto_groups(body.auto_groups)
        now = datetime.now(UTC)
        fields = {
            "_secret": str(uuid.uuid4()).upper(),
            "expires": _timestamp(now + timedelta(seconds=body.expires_in)) if body.expires_in else NEVER,
            "usage_limit": 1 if body.type == "one-off" else body.usage_limit,
            "revoked": False,
            "used_times": 0,
            "last_used": NEVER,
            "updated_at": _timestamp(now),
        }
        return self.keys.save(None, body.model_dump(exclude={"expires_in"}) | fields)

    def change_key(self, key_id: str, body: bodies.SetupKeyChange) -> Json:
        self._check_auto_groups(body.auto_groups)
        if self.keys[key_id]["revoked"] and not body.revoked:
            raise ApiError(422, "can't un-revoke a revoked setup key")
        return self.keys.save(key_id, body.model_dump() | {"updated_at": _timestamp(datetime.now(UTC))})

    def log_in(self, body: bodies.Login) -> Json:
        key = next(iter(self.keys.where(_secret=body.setup_key)), None)
        if key is None or key_state(key) != "valid":
            raise ApiError(403, "couldn't add peer: setup key is invalid")
        key.update(used_times=key["used_times"] + 1, last_used=_timestamp(datetime.now(UTC)))
        number = next(self._peer_numbers)
        addresses = {"ip": str(IPV4[number]), "ipv6": str(IPV6[number])}
        peer = self.peers.save(None, {"name": body.name, "ephemeral": key["ephemeral"]} | addresses)
        for group_id in (self.everyone, *key["auto_groups"]):
            self.groups[group_id]["peers"].append(peer["id"])
        return peer

    def delete_peer(self, peer: Json) -> None:
        del self.peers[peer["id"]]
        for group in self.groups.values():
            group["peers"] = [peer_id for peer_id in group["peers"] if peer_id != peer["id"]]

    def delete_network(self, network: Json) -> None:
        for resource in self.resources.where(_parent=network["id"]):
            self.delete_resource(resource)
        for router in self.routers.where(_parent=network["id"]):
            del self.routers[router["id"]]
        del self.networks[network["id"]]

    def save_router(self, router_id: str | None, body: bodies.Router, network_id: str) -> Json:
        if bool(body.peer) == bool(body.peer_groups):
            raise ApiError(400, "exactly one of peer and peer_groups must be set")
        return self.routers.save(router_id, body.model_dump() | {"_parent": network_id})

    def save_resource(self, resource_id: str | None, body: bodies.Resource, network_id: str) -> Json:
        if self.resources.others(resource_id, name=body.name):
            raise ApiError(422, f"resource with name {body.name} already exists")
        groups = [self.groups[group_id] for group_id in dict.fromkeys(body.groups)]
        resource = self.resources.save(resource_id, body.stored() | {"_parent": network_id})
        self._leave_groups(resource)
        for group in groups:
            group["resources"].append({"id": resource["id"], "type": resource["type"]})
        return resource

    def delete_resource(self, resource: Json) -> None:
        self._leave_groups(resource)
        del self.resources[resource["id"]]

    def save_zone(self, zone_id: str | None, body: bodies.Zone) -> Json:
        if zone_id and self.zones[zone_id]["domain"] != body.domain:
            raise ApiError(422, "zone domain cannot be updated")
        if self.zones.others(zone_id, domain=body.domain):
            raise ApiError(409, f"zone with domain {body.domain} already exists")
        self._check_groups(body.distribution_groups)
        return self.zones.save(zone_id, body.model_dump())

    def delete_zone(self, zone: Json) -> None:
        for record in self.records.where(_parent=zone["id"]):
            del self.records[record["id"]]
        del self.zones[zone["id"]]

    def save_record(self, record_id: str | None, body: bodies.Record, zone_id: str) -> Json:
        if not f".{body.name}".endswith(f".{self.zones[zone_id]['domain']}"):
            raise ApiError(422, "record name does not belong to zone")
        for other in self.records.others(record_id, _parent=zone_id, name=body.name):
            if (other["type"], other["content"]) == (body.type, body.content):
                raise ApiError(409, "identical record already exists")
            if "CNAME" in (other["type"], body.type):
                raise ApiError(422, f"a cname cannot share the name {body.name} with another record")
        return self.records.save(record_id, body.model_dump() | {"_parent": zone_id})

    def _leave_groups(self, resource: Json) -> None:
        for group in self.groups.values():
            group["resources"] = [member for member in group["resources"] if member["id"] != resource["id"]]

    def _check_auto_groups(self, group_ids: list[str]) -> None:
        if self.everyone in group_ids:
            raise ApiError(422, "invalid auto groups: can't add 'all' group to the setup key")
        self._check_groups(group_ids)

    def _check_groups(self, group_ids: Iterable[str]) -> None:
        for group_id in group_ids:
            if group_id not in self.groups:
                raise ApiError(422, f"group not found: {group_id}")


def key_state(key: Json) -> str:
    if key["expires"] != NEVER and datetime.fromisoformat(key["expires"]) < datetime.now(UTC):
        return "expired"
    if key["revoked"]:
        return "revoked"
    return "overused" if 0 < key["usage_limit"] <= key["used_times"] else "valid"


def _timestamp(moment: datetime) -> str:
    return moment.isoformat().replace("+00:00", "Z")
