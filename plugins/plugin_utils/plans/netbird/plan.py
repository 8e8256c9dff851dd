"""What the plans of all NetBird kinds are made of."""

from collections.abc import Sequence
from typing import Literal, TypedDict

from ..changes import Change
from ..inputs import quote
from ..names import Json
from ..outcome import Outcome, stalled
from .settings import NetBirdSettings

DRIFT_CHECK = 900.0
"""NetBird announces no changes, so each object looks for them at this interval."""
LOOK_AGAIN = 30.0
"""For something that an admin has yet to create or remove in NetBird."""
NEXT_STEP = 0.1

DEPENDENCY = "Dependency"
NAME_TAKEN = "NameTaken"
NOT_ALLOWED = "NamespaceNotAllowed"


class Seen(TypedDict):
    now: float
    settings: NetBirdSettings


class Call(TypedDict):
    """A write to NetBird."""

    verb: Literal["create", "update", "delete"]
    noun: str
    path: list[str]
    body: Json | None
    id_field: str
    """The status field that takes the new object's ID."""
    key_into: Change | None
    """The write of the Secret that takes a new setup key."""


class Plan(TypedDict):
    calls: list[Call]
    workload: Json | None
    """Values for a router's template."""
    writes: list[Change]
    outcome: Outcome
    status: Json


def plan(
    outcome: Outcome,
    calls: Sequence[Call] = (),
    status: Json | None = None,
    writes: Sequence[Change] = (),
    workload: Json | None = None,
) -> Plan:
    return Plan(calls=list(calls), workload=workload, writes=list(writes), outcome=outcome, status=status or {})


def create(noun: str, path: list[str], body: Json, id_field: str = "", key_into: Change | None = None) -> Call:
    return Call(verb="create", noun=noun, path=path, body=body, id_field=id_field, key_into=key_into)


def update(noun: str, path: list[str], remote: Json, body: Json) -> Call:
    return Call(verb="update", noun=noun, path=[*path, remote["id"]], body=body, id_field="", key_into=None)


def remove(noun: str, path: list[str], *remotes: Json | None) -> list[Call]:
    return [
        Call(verb="delete", noun=noun, path=[*path, remote["id"]], body=None, id_field="", key_into=None)
        for remote in remotes
        if remote
    ]


def converge(noun: str, path: list[str], remote: Json | None, body: Json, id_field: str) -> list[Call]:
    """Create the object, or put right what differs."""
    if remote is None:
        return [create(noun, path, body, id_field)]
    same = all((remote.get(key) or None) == (value or None) for key, value in body.items())
    return [] if same else [update(noun, path, remote, body)]


def id_of(remote: Json | None) -> str | None:
    return remote["id"] if remote else None


def taken(kind: str, name: str, parent: Json) -> Outcome:
    message = (
        f"{kind} {quote(name)} already exists and does not belong to this {parent['kind']}, so it is left alone. "
        f"Delete it, or give the {parent['kind']} another name."
    )
    # The waker follows all Services, but of other kinds only what is ours.
    return stalled(message, None if parent["kind"] == "NetworkEgress" else LOOK_AGAIN, NAME_TAKEN)


def missing_zone(name: str) -> Outcome:
    message = f"NetBird has no DNS zone named {quote(name)}. Create it, or correct the router's spec.dnsZoneRef.name."
    return stalled(message, LOOK_AGAIN, DEPENDENCY)
