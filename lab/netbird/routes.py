"""NetBird's REST paths, and the shapes in which they serve an account's objects."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from lab.netbird import bodies
from lab.netbird.account import Account, ApiError, Json, Table, key_state


@dataclass(frozen=True)
class Collection:
    table: Table
    body: type[bodies.Body] | None = None
    save: Callable[..., Json] | None = None
    """Takes the ID (None to create), the body and, below a parent, the parent's ID."""
    delete: Callable[[Json], object] | None = None
    """For an object whose deletion can be refused, or takes others with it."""
    derived: Callable[[Json], Json] = lambda row: {}
    children: Mapping[str, "Collection"] = field(default_factory=dict)

    def show(self, row: Json) -> Json:
        return {key: value for key, value in row.items() if not key.startswith("_")} | self.derived(row)


def parse[B: bodies.Body](model: type[B], content: bytes) -> B:
    try:
        return model.model_validate_json(content)
    except ValidationError as error:
        first = error.errors()[0]
        if first["type"] == "json_invalid" or first["type"].endswith("_type"):
            raise ApiError(400, "couldn't parse JSON request") from error
        raise ApiError(422, f"{'.'.join(map(str, first['loc']))}: {first['msg']}".lower()) from error


class Routes:
    def __init__(self, account: Account) -> None:
        self.account = account
        routers = Collection(account.routers, bodies.Router, account.save_router)
        resources = Collection(
            account.resources, bodies.Resource, account.save_resource, account.delete_resource, self._resource
        )
        self.records = Collection(account.records, bodies.Record, account.save_record)
        self.keys = Collection(account.keys, bodies.SetupKeyChange, account.change_key, derived=self._key)
        self.groups = Collection(account.groups, bodies.Group, account.save_group, account.delete_group, self._group)
        self.collections = {
            "/api/groups": self.groups,
            "/api/setup-keys": self.keys,
            "/api/peers": Collection(account.peers, delete=account.delete_peer),
            "/api/networks/routers": Collection(account.routers),
            "/api/networks": Collection(
                account.networks,
                bodies.Network,
                lambda network_id, body: account.networks.save(network_id, body.model_dump()),
                account.delete_network,
                self._network,
                {"routers": routers, "resources": resources},
            ),
            "/api/dns/zones": Collection(
                account.zones,
                bodies.Zone,
                account.save_zone,
                account.delete_zone,
                self._zone,
                {"records": self.records},
            ),
        }

    def answer(self, method: str, path: str, query: Mapping[str, str], content: bytes) -> Any:
        for prefix, collection in self.collections.items():
            if f"{path}/".startswith(f"{prefix}/"):
                match path.removeprefix(prefix).split("/")[1:]:
                    case []:
                        return self._all(collection, method, query, content)
                    case [object_id]:
                        return self._one(collection, method, object_id, content)
                    case [parent_id, name] if name in collection.children:
                        if method != "GET" and parent_id not in collection.table:  # A missing parent lists as empty.
                            raise ApiError(404, f"{collection.table.noun}: {parent_id} not found")
                        return self._all(collection.children[name], method, query, content, parent_id)
                    case [parent_id, name, object_id] if name in collection.children:
                        return self._one(collection.children[name], method, object_id, content, parent_id)
        raise ApiError(404, "page not found")

    def _all(self, collection: Collection, method: str, query: Mapping[str, str], content: bytes, *parent: str) -> Any:
        if method == "GET" and collection is self.groups and "name" in query:
            found = collection.table.where(name=query["name"])
            if not found:
                raise ApiError(404, f"group: {query['name']} not found")
            return [collection.show(found[0])]
        if method == "GET":
            rows = collection.table.where(_parent=parent[0]) if parent else collection.table.values()
            return [collection.show(row) for row in rows]
        if method == "POST" and collection is self.keys:
            key = self.account.create_key(parse(bodies.NewSetupKey, content))
            return collection.show(key) | {"key": key["_secret"]}
        if method == "POST" and collection.body and collection.save:
            return collection.show(collection.save(None, parse(collection.body, content), *parent))
        raise ApiError(405, "method not allowed")

    def _one(self, collection: Collection, method: str, object_id: str, content: bytes, *parent: str) -> Any:
        row = collection.table[object_id]
        if parent and row["_parent"] != parent[0]:
            raise ApiError(400, f"{collection.table.noun} {object_id} is not part of {parent[0]}")
        if method == "GET":
            return collection.show(row)
        if method == "PUT" and collection.body and collection.save:
            return collection.show(collection.save(object_id, parse(collection.body, content), *parent))
        if method != "DELETE":
            raise ApiError(405, "method not allowed")
        if collection.delete:
            collection.delete(row)
        else:
            del collection.table[object_id]
        return {}

    # Where NetBird's server has an empty list it often sends null, whatever its OpenAPI file says.

    def _group(self, group: Json) -> Json:
        known = self.account.peers
        peers = [{"id": peer_id, "name": known[peer_id]["name"]} for peer_id in group["peers"] if peer_id in known]
        counts = {"peers_count": len(peers), "resources_count": len(group["resources"])}
        return {"issued": "api", "peers": peers or None, "resources": group["resources"] or None} | counts

    def _key(self, key: Json) -> Json:
        state = key_state(key)
        return {"key": f"{key['_secret'][:5]}****", "state": state, "valid": state == "valid"}

    def _network(self, network: Json) -> Json:
        routers, resources = (
            table.where(_parent=network["id"]) for table in (self.account.routers, self.account.resources)
        )
        groups = [self.account.groups.get(group_id, {}) for router in routers for group_id in router["peer_groups"]]
        return {
            "routers": [router["id"] for router in routers] or None,
            "resources": [resource["id"] for resource in resources] or None,
            "routing_peers_count": sum(len(group.get("peers", ())) for group in groups),
            "policies": None,
        }

    def _resource(self, resource: Json) -> Json:
        groups = [
            {key: value for key, value in self.groups.show(group).items() if key not in ("peers", "resources")}
            for group in self.account.groups.values()
            if any(member["id"] == resource["id"] for member in group["resources"])
        ]
        return {"groups": groups or None}

    def _zone(self, zone: Json) -> Json:
        return {"records": [self.records.show(record) for record in self.account.records.where(_parent=zone["id"])]}
