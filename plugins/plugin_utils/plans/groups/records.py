"""What a member and its group tell each other. Each is JSON in a ConfigMap that has one writer."""

import json
from typing import Literal, TypedDict

from pydantic import TypeAdapter, ValidationError

from ..names import Json, Owner
from ..serve import PlainHttp

RECORD_FILE = "member.json"
UNANNOUNCED = ',"unannounced":true}'
"""How such a line ends, since keys are sorted."""


class EgressEntry(TypedDict):
    type: Literal["egress"]
    ip: str
    fqdn: str
    ports: dict[str, str]
    """The name of each, by protocol and number, such as tcp-80."""


class ForwardEntry(TypedDict):
    """An exposed Service."""

    type: Literal["forward"]
    hostname: str
    addresses: list[str]
    """The Tailscale Service's."""
    cluster_ips: list[str]
    has_backend: bool


class WebEntry(TypedDict):
    """An Ingress."""

    type: Literal["web"]
    hostname: str
    proxies: dict[str, str]
    plain: PlainHttp


type Entry = EgressEntry | ForwardEntry | WebEntry


class Record(TypedDict):
    """A member's last good input."""

    kind: str
    namespace: str
    name: str
    created: str
    group: str
    entry: Entry | None
    """None while the member joins or leaves."""
    has_proxy: bool
    """Whether it still has a proxy of its own. It gets none while it has a record."""


class Line(TypedDict):
    """The group's answer to one member."""

    record: Record
    """As the group serves it. It is an earlier one if there is a `problem` with the current one."""
    problem: str
    serving: int
    replicas: int
    address: str
    """Where clients call, once that exists."""
    certified: bool
    ports: dict[str, int]
    """The pods' port for each of an egress's."""
    unannounced: bool
    """Set until a new member is first served or refused. The waker spares it a run for such a line."""


_RECORD, _LINE = TypeAdapter(Record), TypeAdapter(Line)


def record_name(member: Owner) -> str:
    return f"{member.child_name()}-member"


def roster_name(group: Owner) -> str:
    return f"{group.child_name()}-members"


def read_record(config_map: Json | None) -> Record | None:
    return read_record_text((config_map or {}).get("data", {}).get(RECORD_FILE, ""))


def read_record_text(text: str) -> Record | None:
    return _read(_RECORD, text)


def read_line(text: str) -> Line | None:
    return _read(_LINE, text)


def dump(content: object) -> str:
    return json.dumps(content, separators=(",", ":"), sort_keys=True)


def hostname_of(record: Record | None) -> str:
    entry = record["entry"] if record else None
    return entry["hostname"] if entry and entry["type"] != "egress" else ""


def _read[Shape](adapter: TypeAdapter[Shape], text: str) -> Shape | None:
    """Damaged content reads as absent, and its writer puts it back."""
    try:
        return adapter.validate_json(text)
    except ValidationError:
        return None
