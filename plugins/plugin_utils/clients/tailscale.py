"""Tailscale's API v2."""

import os
import time
from collections.abc import Sequence
from typing import Any, NamedTuple
from urllib.parse import quote

from ..plans.names import Json
from ..plans.observed import Device
from .control_http import ControlCall, ControlError, ControlHttp
from .environment import read_credential

_DEFAULT_URL = "https://controlplane.tailscale.com"
_IDENTITY_TOKEN = "/var/run/secrets/tailscale/serviceaccount/token"
_EXPIRY_MARGIN = 60
_REMEDIES = {
    400: "Check that the tags are in the policy's tagOwners, owned by the tag of the operator's OAuth client.",
    401: "Check the operator's OAuth client ID and secret.",
    403: "Give the operator's OAuth client the write scopes auth_keys and devices:core.",
}


class _Grant(NamedTuple):
    url: str
    path: str
    form: tuple[tuple[str, str], ...]


class _Token(NamedTuple):
    value: str
    expiry: float


_tokens: dict[_Grant, _Token] = {}


class Tailscale:
    def __init__(self, url: str | None, calls: list[ControlCall]) -> None:
        self._http = ControlHttp("Tailscale", url or _DEFAULT_URL, _REMEDIES, calls)

    def mint_key(self, tags: Sequence[str], lifetime: int) -> str:
        device = {"reusable": False, "ephemeral": False, "preauthorized": True, "tags": list(tags)}
        request = {"capabilities": {"devices": {"create": device}}, "expirySeconds": lifetime}
        reply = self._call("create-key", "POST", "/api/v2/tailnet/-/keys", repeatable=False, json=request)
        return self._http.text("create-key", reply, "key")

    def delete_device(self, device: Device) -> bool:
        try:
            self._call("delete-device", "DELETE", f"/api/v2/device/{quote(device['id'], safe='')}", repeatable=True)
        except ControlError as error:
            if error.not_found:
                return False
            raise
        return True

    def _call(self, operation: str, method: str, path: str, **request: Any) -> Json:
        grant = self._grant()

        def send(token: _Token) -> Json:
            headers = {"Authorization": f"Bearer {token.value}"}
            return self._http.call(operation, method, path, headers=headers, **request)

        if (token := _tokens.get(grant)) and time.time() < token.expiry:
            try:
                return send(token)
            except ControlError as error:
                # A token can be revoked before it expires.
                if error.status != 401:
                    raise
        _tokens.clear()
        _tokens[grant] = self._fetch_token(grant)
        return send(_tokens[grant])

    def _grant(self) -> _Grant:
        if client_id := os.environ.get("CLIENT_ID"):
            path, form = (
                "token-exchange",
                {"client_id": client_id, "jwt": read_credential("CLIENT_TOKEN_FILE", _IDENTITY_TOKEN)},
            )
        else:
            path, form = (
                "token",
                {
                    "grant_type": "client_credentials",
                    "client_id": read_credential("CLIENT_ID_FILE"),
                    "client_secret": read_credential("CLIENT_SECRET_FILE"),
                },
            )
        return _Grant(self._http.url, f"/api/v2/oauth/{path}", tuple(form.items()))

    def _fetch_token(self, grant: _Grant) -> _Token:
        reply = self._http.call("get-token", "POST", grant.path, repeatable=True, data=dict(grant.form))
        lifetime = reply.get("expires_in")
        expiry = time.time() + lifetime - _EXPIRY_MARGIN if isinstance(lifetime, int) else 0
        return _Token(self._http.text("get-token", reply, "access_token"), expiry)
