"""The one proxy model: what a kind must say for the shared plan to run its proxies."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from .changes import Change
from .names import Json, Owner, shorten
from .observed import Device
from .outcome import Wording
from .settings import Settings


@dataclass(frozen=True)
class Intent:
    hostnames: Sequence[str]
    """One for each replica."""
    tags: Sequence[str]
    app: str
    """The name under which the proxy reports its use to the control server."""
    env: Mapping[str, str] = field(default_factory=dict)
    routes: Sequence[str] = ()
    app_connector: bool = False


class ProxyKind(ABC):
    parent_type: str
    metrics_type: str
    wording: Wording
    scalable: bool

    def owner(self, parent: Json) -> Owner:
        metadata = parent["metadata"]
        return Owner(self.parent_type, metadata.get("namespace", ""), shorten(metadata["name"]))

    def asks_for_proxy(self, parent: Json, settings: Settings) -> bool:
        """True on bad input too, which must never take a proxy down."""
        return True

    def replica_count(self, parent: Json) -> int:
        """How many replicas to look for, before the spec is validated."""
        return 1

    def check_removable(self, parent: Json) -> None:  # noqa: B027
        """Raise InvalidInputError if the parent's devices are out of our reach."""

    def release(self, parent: Json) -> list[Change]:
        """The writes that hand back a parent which outlives its proxy."""
        return []

    @abstractmethod
    def class_name(self, parent: Json, settings: Settings) -> tuple[str, str]:
        """The field that names the ProxyClass, and the name, which is empty for none."""

    @abstractmethod
    def intent(self, parent: Json, settings: Settings) -> Intent:
        """Raises InvalidInputError."""

    @abstractmethod
    def status(self, parent: Json, settings: Settings, devices: Sequence[Device]) -> Json:
        """The kind's own status fields."""
