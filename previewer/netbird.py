"""A NetBird account that remembers writes in memory. Its kinds take several steps, each on the last one's result."""

import json
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

import httpx2

from plugins.plugin_utils.plans.names import Json
from plugins.plugin_utils.plans.networks import NETBIRD_KINDS

_COLLECTIONS = ("groups", "networks", "records", "resources", "routers", "setup-keys", "zones")
_NEW = "not-created-"


class Account:
    def __init__(self, manifests: list[Json]) -> None:
        """It starts with the zones and groups that the manifests refer to and do not define."""
        self._created: dict[str, Json] = {}
        self._changed: dict[str, Json | None] = {}
        specs = [one["spec"] for one in manifests if one["kind"] in NETBIRD_KINDS]
        defined = {one["spec"]["name"] for one in manifests if one["kind"] == "Group"}
        for name in sorted({spec["dnsZoneRef"]["name"].strip() for spec in specs if "dnsZoneRef" in spec}):
            self._create("/api/dns/zones", {"name": name, "domain": name})
        for group in (group for spec in specs for group in spec.get("groups", []) + spec.get("autoGroups", [])):
            if "localRef" not in group and group.get("name") not in defined:
                self._create("/api/groups", {"name": ""} | group)

    def answer(self, request: httpx2.Request, ask: Callable[[], httpx2.Response] | None) -> httpx2.Response:
        """`ask` passes a read on. Without it, the account holds nothing else."""
        path = request.url.path[request.url.path.rindex("/api/") :]
        if request.method == "POST":
            return httpx2.Response(200, json=self._create(path, _as_reply(path, json.loads(request.content))))
        if request.method != "GET":
            update = _as_reply(path, json.loads(request.content)) if request.method == "PUT" else None
            self._changed[path] = update and (self._changed.get(path) or {}) | update
            return httpx2.Response(200, json={})
        real = ask() if ask and _NEW not in path else None
        if real and real.is_error and real.status_code != 404:
            return real
        found = real.json() if real and real.is_success else None
        if path.rpartition("/")[2] in _COLLECTIONS:
            ours = [one for place, one in self._created.items() if place.rpartition("/")[0] == path]
            items = filter(None, (self._current(f"{path}/{one['id']}", one) for one in [*(found or []), *ours]))
            query = dict(request.url.params).items()
            return httpx2.Response(200, json=[one for one in items if query <= one.items()])
        current = self._current(path, self._created.get(path) or found)
        return httpx2.Response(200, json=current) if current else httpx2.Response(404, json={"message": "not found"})

    def _create(self, collection: str, body: Json) -> Json:
        created = {"id": f"{_NEW}{len(self._created)}"} | body
        self._created[f"{collection}/{created['id']}"] = created
        return created

    def _current(self, path: str, stored: Json | None) -> Json | None:
        change = self._changed.get(path, {})
        return None if stored is None or change is None else stored | change


def _as_reply(path: str, body: Json) -> Json:
    if "expires_in" in body:
        expires = datetime.now(UTC) + timedelta(seconds=body["expires_in"])
        return body | {"key": "not-minted", "state": "valid", "expires": expires.isoformat()}
    if "/resources" in path:
        return body | {"groups": [{"id": group} for group in body.get("groups") or []]}
    return body
