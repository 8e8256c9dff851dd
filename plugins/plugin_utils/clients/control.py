"""The one interface to control servers."""

from collections.abc import Sequence
from typing import Protocol

from ..plans.observed import Device
from ..plans.settings import Settings
from .control_http import ControlCall
from .headscale import Headscale
from .tailscale import Tailscale


class Control(Protocol):
    def mint_key(self, tags: Sequence[str], lifetime: int) -> str:
        """A single-use auth key."""

    def delete_device(self, device: Device) -> bool:
        """Return whether there was anything to delete."""


def control(settings: Settings, calls: list[ControlCall]) -> Control:
    """Each request is recorded in `calls`."""
    url = settings["login_url"]
    return Headscale(url, calls) if url and settings["control"] == "headscale" else Tailscale(url, calls)
