"""Tailscale's API v2."""

import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple
from urllib.parse import quote

from ..plans.names import Json
from ..plans.observed import Device, Login
from ..plans.tailnet import Access
from .control_http import ControlCall, ControlError, ControlHttp, has_passed

_DEFAULT_URL = "https://controlplane.tailscale.com"
_DEVICES, _SERVICES = "/api/v2/device", "/api/v2/tailnet/-/vip-services"
_ALL_FIELDS = {"fields": "all"}
_EXPIRY_MARGIN = 60
_REMEDIES = {
    400: "Check that the tags are in the policy's tagOwners, owned by the tag of the OAuth client.",
    401: "Check the OAuth client ID and secret.",
    403: "Give the OAuth client the write scopes auth_keys and devices:core, and for ProxyGroups services.",
}


class _Token(NamedTuple):
    value: str
    expiry: float


_tokens: dict[Access, _Token] = {}


class Tailscale:
    def __init__(self, access: Access, identity_token: Callable[[], str], calls: list[ControlCall]) -> None:
        """`identity_token` is called if `access` has no secret."""
        self._http = ControlHttp("Tailscale", access.login_url or _DEFAULT_URL, _REMEDIES, calls)
        self._access = access
        self._identity_token = identity_token

    def check(self) -> None:
        for what in ("devices", "keys"):
            self._call(f"list-{what}", "GET", f"/api/v2/tailnet/-/{what}", repeatable=True)

    def mint_key(self, tags: Sequence[str], lifetime: int) -> str:
        device = {"reusable": False, "ephemeral": False, "preauthorized": True, "tags": list(tags)}
        request = {"capabilities": {"devices": {"create": device}}, "expirySeconds": lifetime}
        reply = self._call("create-key", "POST", "/api/v2/tailnet/-/keys", repeatable=False, json=request)
        return self._http.text("create-key", reply, "key")

    def logins(self) -> list[Login]:
        return [self._login("list-devices", device) for device in self._devices()]

    def find(self, machine_key: str) -> Login | None:
        found = (device for device in self._devices() if device.get("machineKey") == machine_key)
        return next((self._login("list-devices", device) for device in found), None)

    def login(self, device: Device) -> Login | None:
        reply = self._on_one("get-device", "GET", _DEVICES, device["id"], params=_ALL_FIELDS)
        return None if reply is None else self._login("get-device", reply)

    def set_tags(self, device: Device, tags: Sequence[str]) -> None:
        remedies = {400: f"The OAuth client's tag must own each of {', '.join(tags)} in the policy's tagOwners."}
        self._on_one("set-tags", "POST", _DEVICES, device["id"], "/tags", json={"tags": list(tags)}, remedies=remedies)

    def approve_routes(self, device: Device, routes: Sequence[str]) -> None:
        remedies = {403: "To approve routes, give the OAuth client the write scope devices:routes."}
        body = {"routes": list(routes)}
        self._on_one("approve-routes", "POST", _DEVICES, device["id"], "/routes", json=body, remedies=remedies)

    def delete_device(self, device: Device) -> bool:
        return self._on_one("delete-device", "DELETE", _DEVICES, device["id"]) is not None

    def service(self, name: str) -> Json | None:
        service = self._on_one("get-service", "GET", _SERVICES, name)
        if service is not None:
            self._http.require("get-service", service, "name")
        return service

    def services(self) -> list[Json]:
        reply = self._call("list-services", "GET", _SERVICES, repeatable=True)
        self._http.require("list-services", reply, "vipServices")
        return reply["vipServices"] or []

    def write_service(self, name: str, body: Json | None) -> None:
        """None deletes it."""
        if body is None:
            self._on_one("delete-service", "DELETE", _SERVICES, name)
        else:
            path, tags = f"{_SERVICES}/{quote(name, safe=':')}", ", ".join(body.get("tags", []))
            remedy = f"Check that no device is called {name.removeprefix('svc:')}, and that our tag owns {tags}."
            self._call("put-service", "PUT", path, repeatable=True, json=body, remedies={400: remedy})

    def _devices(self) -> list[Json]:
        reply = self._call("list-devices", "GET", "/api/v2/tailnet/-/devices", repeatable=True, params=_ALL_FIELDS)
        self._http.require("list-devices", reply, "devices")
        return reply["devices"] or []

    def _login(self, operation: str, device: Json) -> Login:
        return Login(
            id=self._http.text(operation, device, "nodeId"),
            machine_key=None,
            hostname=device.get("hostname", ""),
            name=device.get("name", ""),
            addresses=device.get("addresses") or [],
            connected=bool(device.get("connectedToControl")),
            expired=not device.get("keyExpiryDisabled") and has_passed(device.get("expires")),
            advertised=device.get("advertisedRoutes") or [],
            approved=device.get("enabledRoutes") or [],
        )

    def _on_one(
        self, operation: str, method: str, collection: str, name: str, part: str = "", **request: Any
    ) -> Json | None:
        try:
            return self._call(
                operation, method, f"{collection}/{quote(name, safe=':')}{part}", repeatable=True, **request
            )
        except ControlError as error:
            if error.not_found:
                return None
            raise

    def _call(self, operation: str, method: str, path: str, **request: Any) -> Json:
        def send(token: _Token) -> Json:
            headers = {"Authorization": f"Bearer {token.value}"}
            return self._http.call(operation, method, path, headers=headers, **request)

        for expired in [access for access, token in _tokens.items() if token.expiry <= time.time()]:
            del _tokens[expired]
        if cached := _tokens.get(self._access):
            try:
                return send(cached)
            except ControlError as error:
                # A token can be revoked before it expires.
                if error.status != 401:
                    raise
        _tokens[self._access] = self._fetch_token()
        return send(_tokens[self._access])

    def _fetch_token(self) -> _Token:
        if self._access.secret:
            path, proof = "token", {"grant_type": "client_credentials", "client_secret": self._access.secret}
        else:
            path, proof = "token-exchange", {"jwt": self._identity_token()}
        form = {"client_id": self._access.client_id, **proof}
        reply = self._http.call("get-token", "POST", f"/api/v2/oauth/{path}", repeatable=True, data=form)
        lifetime = reply.get("expires_in")
        expiry = time.time() + lifetime - _EXPIRY_MARGIN if isinstance(lifetime, int) else 0
        return _Token(self._http.text("get-token", reply, "access_token"), expiry)
