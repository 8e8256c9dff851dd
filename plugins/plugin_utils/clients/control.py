"""The one interface to control servers."""

import os
from collections.abc import Sequence
from typing import Protocol

from ..plans.inputs import InvalidInputError, is_object_name, quote
from ..plans.names import Json
from ..plans.observed import Device, Login
from ..plans.settings import Settings
from ..plans.tailnet import Access, parse_access, secret_name
from .control_http import ControlCall
from .environment import read_credential
from .errors import CallError
from .headscale import Headscale
from .kube import Kube
from .tailscale import Tailscale

_IDENTITY_TOKEN = "/var/run/secrets/tailscale/serviceaccount/token"


class Control(Protocol):
    def check(self) -> None:
        """Raise CallError unless the credentials can manage keys and devices."""

    def mint_key(self, tags: Sequence[str], lifetime: int) -> str:
        """A single-use auth key."""

    def delete_device(self, device: Device) -> bool:
        """Return whether there was anything to delete."""

    def logins(self) -> list[Login]: ...

    def login(self, device: Device) -> Login | None:
        """None only if the server has said that it has no such device."""

    def find(self, machine_key: str) -> Login | None: ...

    def set_tags(self, device: Device, tags: Sequence[str]) -> None: ...

    def approve_routes(self, device: Device, routes: Sequence[str]) -> None:
        """Any other route loses its approval."""


def control(kube: Kube, settings: Settings, access: Access, calls: list[ControlCall]) -> Control:
    """Each request is recorded in `calls`."""
    if access.control == "headscale":
        return Headscale(access, calls)

    def identity_token() -> str:
        if access.audience:
            return kube.request_token(settings["namespace"], settings["service_account"], access.audience)
        return read_credential("CLIENT_TOKEN_FILE", _IDENTITY_TOKEN)

    return Tailscale(access, identity_token, calls)


def service_control(kube: Kube, settings: Settings, tailnet: str, calls: list[ControlCall]) -> Tailscale:
    server = control(kube, settings, access_by_name(kube, settings, tailnet), calls)
    if not isinstance(server, Tailscale):
        raise CallError("Headscale has no Tailscale Services.")
    return server


def tailnet_settings(kube: Kube, settings: Settings, tailnet: str) -> tuple[Settings, str]:
    """Return the settings for that tailnet, and why it cannot be used."""
    if not tailnet:
        return settings, ""
    try:
        access = access_by_name(kube, settings, tailnet)
    except UnusableTailnetError as error:
        return settings, str(error)
    return settings | {"control": access.control, "login_url": access.login_url}, ""


def access_by_name(kube: Kube, settings: Settings, name: str) -> Access:
    """The empty name is the default tailnet. Raises UnusableTailnetError for another that cannot be used."""
    if not name:
        return _default_access(settings)
    tailnet = kube.get("Tailnet", "", name) if is_object_name(name) else None
    if tailnet is None:
        raise UnusableTailnetError(f"there is no Tailnet {quote(name)}; create it")
    try:
        return access_of(kube, settings, tailnet)
    except InvalidInputError as error:
        raise UnusableTailnetError(f"Tailnet {quote(name)} cannot be used: {error}") from None


def access_of(kube: Kube, settings: Settings, tailnet: Json) -> Access:
    """Raises InvalidInputError."""
    name, namespace = secret_name(tailnet), settings["namespace"]
    return parse_access(tailnet, kube.get("Secret", namespace, name) if is_object_name(name) else None, namespace)


class UnusableTailnetError(CallError):
    pass


def _default_access(settings: Settings) -> Access:
    url = settings["login_url"]
    if settings["control"] == "headscale":
        return Access("headscale", url, secret=read_credential("HEADSCALE_API_KEY_FILE"))
    if client_id := os.environ.get("CLIENT_ID"):
        return Access("tailscale", url, client_id)
    return Access("tailscale", url, read_credential("CLIENT_ID_FILE"), secret=read_credential("CLIENT_SECRET_FILE"))
