"""What stands in for the world outside the operator's process during a preview."""

from collections.abc import Callable
from dataclasses import dataclass

import httpx2


@dataclass(frozen=True)
class Sandbox:
    """Its transports pass no write on, so check mode may write to them, and a later run finds what was written."""

    kube: httpx2.BaseTransport
    control: httpx2.BaseTransport
    read_credential: Callable[[str], str]
    """Takes the path that the credential has in the operator's pod."""
    resolv_conf: str


current: Sandbox | None = None
"""Set before the first task, or never."""
