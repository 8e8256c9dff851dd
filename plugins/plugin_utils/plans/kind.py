"""What a kind must say for the shared plan to run its proxies."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from . import containerboot
from .class_options import ClassOptions, class_options
from .inputs import InvalidInputError, parse_hostname, quote, tidy_name
from .intent import Intent, Program
from .names import Json, Key, Owner, shorten
from .observed import Device, Observed
from .outcome import Wording
from .replica import ReplicaPlan
from .settings import Settings

MAX_REPLICAS = 100


class ProxyKind(ABC):
    parent_type: str
    metrics_type: str
    wording: Wording
    scalable = False
    tailnet_reason = ""
    default_replicas = 1
    separate_config = False

    def owner(self, parent: Json) -> Owner:
        metadata = parent["metadata"]
        return Owner(self.parent_type, metadata.get("namespace", ""), shorten(metadata["name"]))

    def preferred_name(self, parent: Json) -> str:
        """For the StatefulSet, unless something that is not ours has it."""
        return self.owner(parent).child_name()

    def own_name(self, parent: Json, seen: Observed) -> str:
        """For the ServiceAccount, its rights and the headless Service."""
        return seen["name"] if seen["name"].startswith("ts-") else self.owner(parent).child_name()

    def needs_logins(self, parent: Json) -> bool:
        """Whether this run asks the control server about every device."""
        return False

    def route_status(self, unapproved: Sequence[str]) -> Json:
        return {}

    def wording_for(self, parent: Json) -> Wording:
        return self.wording

    def replica_plan(self, parent: Json) -> type[ReplicaPlan]:
        return containerboot.ContainerbootReplica

    def asks_for_proxy(self, parent: Json, settings: Settings) -> bool:
        """True on bad input too, which must never take a proxy down."""
        return True

    def replica_count(self, parent: Json) -> int:
        """How many replicas to look for, before the spec is validated."""
        replicas: int = parent["spec"].get("replicas", self.default_replicas)
        return replicas if replicas <= MAX_REPLICAS else 0

    def tailnet(self, parent: Json) -> str:
        """Empty for the default one."""
        return tidy_name(parent["spec"].get("tailnet", ""))

    def class_name(self, parent: Json, settings: Settings) -> tuple[str, str]:
        """The field that names the ProxyClass, and the name. As in Tailscale's operator, there is no default here."""
        return "spec.proxyClass", tidy_name(parent["spec"].get("proxyClass", ""))

    def references(self, parent: Json, settings: Settings) -> set[Key]:
        """The objects, besides children, whose changes call for a run."""
        names = {"ProxyClass": self.class_name(parent, settings)[1], "Tailnet": self.tailnet(parent)}
        return {Key(kind, "", name) for kind, name in names.items() if name}

    def options(self, parent: Json, seen: Observed) -> ClassOptions:
        field, name = self.class_name(parent, seen["settings"])
        if name and seen["proxy_class"] is None:
            raise InvalidInputError(field, f"there is no ProxyClass {quote(name)}; create it or correct the name")
        try:
            return class_options(seen["proxy_class"] or {})
        except InvalidInputError as error:
            raise InvalidInputError(field, f"ProxyClass {quote(name)} is invalid: {error}") from None

    def program(self, parent: Json, intent: Intent, options: ClassOptions, settings: Settings) -> Program:
        return containerboot.program(intent, options, settings)

    @abstractmethod
    def intent(self, parent: Json, seen: Observed, options: ClassOptions) -> Intent:
        """Raises InvalidInputError."""

    @abstractmethod
    def status(self, parent: Json, seen: Observed, devices: Sequence[Device]) -> Json:
        """The kind's own status fields."""


def numbered_hostnames(parent: Json, prefix: str | None, count: int) -> list[str]:
    stem = parent["metadata"]["name"].replace(".", "-")
    return [
        parse_hostname("spec.hostnamePrefix", f"{prefix}-{ordinal}") if prefix else shorten(f"{stem}-{ordinal}")
        for ordinal in range(count)
    ]
