"""Headscale's API v1."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from ..plans.names import Json
from ..plans.observed import Device, Login, is_same_device
from ..plans.tailnet import Access
from .control_http import ControlCall, ControlError, ControlHttp, has_passed

_NODES = "/api/v1/node"
_REMEDIES = {
    400: "Headscale takes only lower-case tags.",
    401: "Check the API key, which expires after 90 days by default.",
    404: "Check that the URL is the address of Headscale itself.",
}


class Headscale:
    def __init__(self, access: Access, calls: list[ControlCall]) -> None:
        self._http = ControlHttp("Headscale", access.login_url or "", _REMEDIES, calls)
        self._key = access.secret

    def check(self) -> None:
        self.logins()

    def mint_key(self, tags: Sequence[str], lifetime: int) -> str:
        expiration = (datetime.now(UTC) + timedelta(seconds=lifetime)).isoformat()
        request = {"aclTags": list(tags), "reusable": False, "ephemeral": False, "expiration": expiration}
        reply = self._call("create-key", "POST", "/api/v1/preauthkey", repeatable=False, json=request)
        return self._http.text("create-key", reply, "preAuthKey", "key")

    def logins(self) -> list[Login]:
        reply = self._call("list-devices", "GET", _NODES, repeatable=True)
        self._http.require("list-devices", reply, "nodes")
        return [self._login("list-devices", node) for node in reply["nodes"] or []]

    def login(self, device: Device) -> Login | None:
        reply = self._on_node("get-device", "GET", device) if device["id"].isdecimal() else None
        login = None if reply is None else self._login("get-device", reply.get("node", {}))
        return login if login and is_same_device(device, login) else None

    def find(self, machine_key: str) -> Login | None:
        return next((login for login in self.logins() if login["machine_key"] == machine_key), None)

    def delete_device(self, device: Device) -> bool:
        return self.login(device) is not None and self._on_node("delete-device", "DELETE", device) is not None

    def set_tags(self, device: Device, tags: Sequence[str]) -> None:
        remedies = {400: f"Each of {', '.join(tags)} must be in lower case, and in the policy's tagOwners."}
        if self.login(device):
            self._on_node("set-tags", "POST", device, "/tags", json={"tags": list(tags)}, remedies=remedies)

    def approve_routes(self, device: Device, routes: Sequence[str]) -> None:
        if self.login(device):
            self._on_node("approve-routes", "POST", device, "/approve_routes", json={"routes": list(routes)})

    def _login(self, operation: str, node: Json) -> Login:
        return Login(
            id=self._http.text(operation, node, "id"),
            machine_key=self._http.text(operation, node, "machineKey"),
            hostname=node.get("name", ""),
            name=node.get("givenName", ""),
            addresses=node.get("ipAddresses") or [],
            connected=bool(node.get("online")),
            expired=has_passed(node.get("expiry")),
            advertised=node.get("availableRoutes") or [],
            approved=node.get("approvedRoutes") or [],
        )

    def _on_node(self, operation: str, method: str, device: Device, part: str = "", **request: Any) -> Json | None:
        try:
            return self._call(operation, method, f"{_NODES}/{int(device['id'])}{part}", repeatable=True, **request)
        except ControlError as error:
            if error.not_found:
                return None
            raise

    def _call(self, operation: str, method: str, path: str, **request: Any) -> Json:
        headers = {"Authorization": f"Bearer {self._key}"}
        return self._http.call(operation, method, path, headers=headers, **request)
