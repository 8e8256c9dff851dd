"""A group as it stands: the replicas that run, and the members that it takes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ..changes import Change
from ..drift import ensure, thaw
from ..inputs import tidy_name
from ..names import AUTH_PROXY_ACCOUNT, GROUP_TYPE, PROXY_GROUP, Json, Owner, replica_name, shorten
from ..observed import Observed, Pod, State, signed_state
from ..outcome import soonest
from ..summaries import secret_text
from .observed import ObservedGroup
from .records import Entry, Line, Record, dump, read_line, read_record_text, roster_name

API_SERVER = "kube-apiserver"
MAX_MEMBERS = 1000
# The config, the roster and each replica's state hold every entry, and none may pass 1 MiB.
MAX_BYTES = 800_000
# Peers must hear of a new pod's endpoints before it gets traffic: a lost WireGuard handshake is repeated after 5 s.
_WARM_UP = 4.0
_FULL = f"the group is full, at {MAX_MEMBERS} members or {MAX_BYTES} bytes of config; use another ProxyGroup"


class Host(NamedTuple):
    """A replica whose pod is logged in and is not stopping."""

    ordinal: int
    name: str
    pod: Pod
    state: State


@dataclass
class Routing:
    """What one type of group makes of its members."""

    files: dict[str, str] = field(default_factory=dict)
    before: list[Change] = field(default_factory=list)
    """Writes that the pods need before they see `files`."""
    after: list[Change] = field(default_factory=list)
    last: list[Change] = field(default_factory=list)
    """Writes that a quota may refuse, and that the pods need not wait for."""
    lines: dict[str, Line] = field(default_factory=dict)
    advertised: dict[int, list[str]] = field(default_factory=dict)
    lagging: set[int] = field(default_factory=set)
    recheck_in: float | None = None


@dataclass(frozen=True)
class Fleet:
    parent: Json
    seen: Observed
    replicas: int

    @property
    def view(self) -> ObservedGroup:
        return self.seen["references"]["group"]

    @property
    def namespace(self) -> str:
        return self.seen["settings"]["namespace"]

    @property
    def tailnet(self) -> str:
        return tidy_name(self.parent["spec"].get("tailnet", ""))

    @property
    def accounts(self) -> list[str]:
        return [self.owner.child_name(), *([AUTH_PROXY_ACCOUNT] if impersonates(self.parent) else [])]

    @cached_property
    def owner(self) -> Owner:
        return group_owner(self.parent["metadata"]["name"])

    @cached_property
    def hosts(self) -> list[Host]:
        return [host for host in self._logged_in if not self._warm_up_left(host)]

    @property
    def warm_in(self) -> float | None:
        return soonest(*map(self._warm_up_left, self._logged_in))

    def _warm_up_left(self, host: Host) -> float:
        """None is needed where no other replica could take the traffic."""
        left = host.pod["ready_since"] + _WARM_UP - self.seen["now"]
        has_cover = not host.pod["gate_open"] and any(other.pod["gate_open"] for other in self._logged_in)
        return max(left, 0.1) if has_cover and 0 < left <= 2 * _WARM_UP else 0

    @cached_property
    def _logged_in(self) -> list[Host]:
        return [
            Host(ordinal, replica_name(self.seen["name"], ordinal), pod, state)
            for ordinal, replica in enumerate(self.seen["replicas"][: self.replicas])
            if (pod := replica["pod"]) and not pod["terminating"] and (state := signed_state(replica))
        ]

    @cached_property
    def old_lines(self) -> dict[str, Line]:
        roster = self.live("ConfigMap", roster_name(self.owner)) or {}
        return {key: line for key, text in roster.get("data", {}).items() if (line := read_line(text))}

    def live(self, kind: str, name: str) -> Json | None:
        return thaw(self.view["objects"].get(f"{kind}/{name}"))

    def names_of(self, kind: str) -> Iterator[str]:
        return (key.partition("/")[2] for key in self.view["objects"] if key.startswith(f"{kind}/"))

    def ensure(self, kind: str, name: str, body: Json) -> list[Change]:
        return ensure(kind, self.namespace, name, self.live(kind, name), body)

    def member_labels(self, key: str) -> dict[str, str]:
        return Owner(*key.split("_")).labels() | {PROXY_GROUP: self.owner.name}

    def admit(self, objection: Callable[[Entry], str]) -> dict[str, Line]:
        """A line for each member. One whose entry cannot be served keeps the entry that it had."""
        kept = {key: line["record"] for key, line in self.old_lines.items()}
        records = {key: read_record_text(text) or kept.get(key) for key, text in self.view["records"].items()}
        wanted = {key: record for key, record in records.items() if record and record["entry"]}
        sizes = {key: _size(kept[key]["entry"]) for key in wanted if key in kept and kept[key]["entry"]}
        total, lines = sum(sizes.values()), {}
        for key, record in sorted(wanted.items(), key=lambda item: (item[1]["created"], item[0])):
            growth = _size(record["entry"]) - sizes.get(key, 0)
            full = total + growth > MAX_BYTES or (key not in sizes and len(sizes) >= MAX_MEMBERS)
            problem = _FULL if full else _objection(objection, record)
            if not problem:
                total, sizes[key] = total + growth, _size(record["entry"])
            elif key in sizes and not _objection(objection, kept[key]):
                record = kept[key]
            else:
                record = record | {"entry": None}
            lines[key] = Line(
                record=record,
                problem=problem,
                serving=0,
                replicas=self.replicas,
                address="",
                certified=False,
                ports={},
                unannounced=False,
            )
        return lines


def group_owner(name: str) -> Owner:
    return Owner(GROUP_TYPE, "", shorten(name))


def impersonates(group: Json) -> bool:
    spec = group["spec"]
    return bool(spec["type"] == API_SERVER and spec.get("kubeAPIServer", {}).get("mode", "auth") == "auth")


def shared_config_name(group: Json, seen: Observed) -> str:
    return f"{seen['name']}-{group['spec']['type']}-config"


def shared_files(config_map: Json | None) -> dict[str, str]:
    return secret_text({"data": (config_map or {}).get("binaryData", {})})


def dns_suffix(seen: Observed) -> str:
    devices = [state["device"] for replica in seen["replicas"] if (state := replica["state"])]
    return next((device["name"].partition(".")[2] for device in devices if device and device["name"]), "")


def _objection(objection: Callable[[Entry], str], record: Record) -> str:
    return objection(record["entry"]) if record["entry"] else ""


def _size(entry: Entry | None) -> int:
    """At least what the entry takes in any of the places that hold it."""
    if entry is None:
        return 0
    if entry["type"] == "web":
        return 700 + (len(dump(entry)) + 12 * len(entry["proxies"])) * (2 if entry["plain"] == "endpoint" else 1)
    return 500 + len(dump(entry)) + (50 * len(entry["ports"]) if entry["type"] == "egress" else 0)
