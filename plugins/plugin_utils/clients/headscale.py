"""Headscale's API v1."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from ..plans.names import Json
from ..plans.observed import Device
from ..plans.tailnet import Access
from .control_http import ControlCall, ControlError, ControlHttp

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
        self._http.require("list-devices", self._call("list-devices", "GET", "/api/v1/node", repeatable=True), "nodes")

    def mint_key(self, tags: Sequence[str], lifetime: int) -> str:
        expiration = (datetime.now(UTC) + timedelta(seconds=lifetime)).isoformat()
        request = {"aclTags": list(tags), "reusable": False, "ephemeral": False, "expiration": expiration}
        reply = self._call("create-key", "POST", "/api/v1/preauthkey", repeatable=False, json=request)
        return self._http.text("create-key", reply, "preAuthKey", "key")

    def delete_device(self, device: Device) -> bool:
        """IDs are small counters that repeat on a rebuilt server, so the machine key must match too."""
        if not device["id"].isdecimal():
            return False
        path = f"/api/v1/node/{int(device['id'])}"
        try:
            node = self._call("get-device", "GET", path, repeatable=True)
            if self._http.text("get-device", node, "node", "machineKey") != device["machine_key"]:
                return False
            self._call("delete-device", "DELETE", path, repeatable=True)
        except ControlError as error:
            if error.not_found:
                return False
            raise
        return True

    def _call(self, operation: str, method: str, path: str, **request: Any) -> Json:
        headers = {"Authorization": f"Bearer {self._key}"}
        return self._http.call(operation, method, path, headers=headers, **request)
