"""Answers the roles' requests to control servers. It never passes a write on."""

import json
from functools import partial
from urllib.parse import unquote

import httpx2

from plugins.plugin_utils.plans.names import Json

from .netbird import Account

STAND_IN = "not-read-by-preview"
"""In the place of a credential."""
NOT_ASKED = "a preview does not ask it"
_ADDRESSES = ["100.100.0.1", "fd7a:115c:a1e0::1"]


class ControlServers(httpx2.BaseTransport):
    def __init__(self, unchecked: set[str], manifests: list[Json] | None, *, ask: bool) -> None:
        """`manifests` is None for a cluster."""
        self._unchecked = unchecked
        self._client = httpx2.Client() if ask else None
        self._services: dict[httpx2.URL, Json | None] = {}
        self._netbird = Account(manifests or [])
        self._starts_afresh = manifests is not None

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        collection, _, name = request.url.path.rpartition("/")
        is_service = collection.endswith("/vip-services")
        if is_service and (request.method != "GET" or request.url in self._services):
            return self._written_service(request)
        is_login = request.method == "POST" and collection.endswith("/oauth")
        has_credentials = STAND_IN not in request.headers.get("Authorization", "") + request.content.decode()
        is_netbird = request.headers.get("Authorization", "").startswith("Token ")
        if self._client and has_credentials:
            ask = partial(self._client.send, request)
            if is_netbird:
                return self._netbird.answer(request, ask)
            if is_login or request.method == "GET":
                return ask()
        if is_netbird and self._starts_afresh:
            self._unchecked.add("NetBird is taken to hold only the zones and groups that the files refer to.")
            return self._netbird.answer(request, None)
        self._unchecked.add(
            f"The control server {request.url.host} was not asked about its contents or the credentials."
        )
        if is_login:
            return httpx2.Response(200, json={"access_token": STAND_IN, "expires_in": 3600})
        if is_service:
            self._unchecked.add(f"Tailscale Service {unquote(name)} may exist already, and may be another's.")
            return _found(None)
        # Not a 404, on which a role would replace a device or a key.
        return httpx2.Response(httpx2.codes.FAILED_DEPENDENCY, json={"message": NOT_ASKED})

    def _written_service(self, request: httpx2.Request) -> httpx2.Response:
        if request.method == "GET":
            return _found(self._services[request.url])
        is_put = request.method == "PUT"
        self._services[request.url] = {"addrs": _ADDRESSES} | json.loads(request.content) if is_put else None
        return _found({})


def _found(body: Json | None) -> httpx2.Response:
    return httpx2.Response(404, json={"message": "not found"}) if body is None else httpx2.Response(200, json=body)
