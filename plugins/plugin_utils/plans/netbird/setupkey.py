"""A SetupKey and its Secret.

NetBird shows a key once, and its names are not unique. So a new key carries a marker group until the Secret and the
status both record it: a marked key that they do not know was left by a crash, and is deleted.
"""

import base64
import re
from datetime import datetime
from typing import TypedDict

from ...models.netbird import SetupKeySpec
from .. import changes
from ..changes import Change
from ..inputs import InvalidInputError, quote
from ..names import Json, annotations_of, is_deleting, labels_of
from ..outcome import done, gone, waiting
from ..summaries import secret_text
from ..tailscaled import content_hash
from .group import GROUPS, GroupIds, missing_group
from .names import CHILD, child_metadata, is_foreign, marker_name, secret_name, status_of
from .plan import DRIFT_CHECK, NEXT_STEP, Call, Plan, Seen, create, plan, remove, taken, update

KEYS = ["setup-keys"]
SECRET_KEY = "setup-key"
KEY_ID = "meshwright.io/setup-key-id"
KEY_HASH = "meshwright.io/setup-key-hash"
_SHOWN = 5
_SHORTEST, _LONGEST = 60, 10 * 365 * 24 * 3600


class KeySecret(TypedDict):
    """The Secret, without the key."""

    uid: str
    foreign: bool
    claimed: bool
    """Whether it has our label and names the present SetupKey as its owner."""
    key_id: str
    """Empty unless it holds that key, unchanged."""


class SeenSetupKey(Seen):
    secret: KeySecret | None
    keys: list[Json]
    """Those that the status or the Secret names, and those that carry the marker."""
    marker: Json | None
    groups: GroupIds


def read_secret(setup_key: Json, secret: Json, remotes: list[Json]) -> KeySecret:
    value, notes = secret_text(secret).get(SECRET_KEY, ""), annotations_of(secret)
    key_id = notes.get(KEY_ID) or status_of(setup_key, "setupKeyID")
    # All that NetBird still shows of a key is its start. A Secret from NetBird's operator has no hash of the rest.
    known = any(remote["id"] == key_id and remote["key"][:_SHOWN] == value[:_SHOWN] for remote in remotes)
    intact = known and notes.get(KEY_HASH) in (None, content_hash(value))
    owners = [owner["uid"] for owner in secret["metadata"].get("ownerReferences") or []]
    return KeySecret(
        uid=secret["metadata"]["uid"],
        foreign=is_foreign(secret, setup_key),
        claimed=CHILD in labels_of(secret) and setup_key["metadata"]["uid"] in owners,
        key_id=key_id if intact else "",
    )


def with_key(write: Change, key_id: str, key: str) -> Change:
    metadata = write["body"]["metadata"] | {"annotations": {KEY_ID: key_id, KEY_HASH: content_hash(key)}}
    filled = write.copy()
    filled["body"] = {"metadata": metadata, "data": {SECRET_KEY: base64.b64encode(key.encode()).decode()}}
    return filled


def is_marked(key: Json, marker: Json | None) -> bool:
    return marker is not None and marker["id"] in (key.get("auto_groups") or [])


def setup_key_plan(setup_key: Json, seen: SeenSetupKey) -> Plan:
    if is_deleting(setup_key):
        return plan(gone(), remove("setup-key", KEYS, *seen["keys"]) + remove("group", GROUPS, seen["marker"]))
    spec, secret = SetupKeySpec.model_validate(setup_key["spec"]), seen["secret"]
    lifetime = _lifetime(spec.duration or "")
    if secret and secret["foreign"]:
        return plan(taken("Secret", _secret_name(setup_key), setup_key))
    if obstacle := missing_group("spec.autoGroups", seen["groups"]):
        return plan(obstacle)
    usable = (key for key in seen["keys"] if secret and key["id"] == secret["key_id"])
    current = next((key for key in usable if key["state"] == "valid"), None)
    if current and current["id"] != status_of(setup_key, "setupKeyID"):
        older = remove("setup-key", KEYS, *(key for key in seen["keys"] if key is not current))
        return plan(done(_holds_key(setup_key), NEXT_STEP), older, {"setupKeyID": current["id"]})
    if current and (remaining := _until_renewal(current, lifetime, seen["now"])) > 0:
        outcome = done(_holds_key(setup_key), min(max(remaining, 1), DRIFT_CHECK))
        writes = [] if secret and secret["claimed"] else [_secret_write(setup_key, secret)]
        return plan(outcome, _settle(current, seen), writes=writes)
    outcome = done(_holds_key(setup_key), NEXT_STEP) if current else waiting("A key is being created.", NEXT_STEP)
    return plan(outcome, _renew(setup_key, spec, lifetime, seen))


def _renew(setup_key: Json, spec: SetupKeySpec, lifetime: int, seen: SeenSetupKey) -> list[Call]:
    if seen["marker"] is None:
        return [create("group", GROUPS, {"name": marker_name(setup_key)})]
    body = {
        "name": spec.name,
        "type": "reusable",
        "expires_in": lifetime,
        "auto_groups": [*seen["groups"]["ids"], seen["marker"]["id"]],
        "usage_limit": 0,
        "ephemeral": spec.ephemeral,
        "allow_extra_dns_labels": spec.allow_extra_dns_labels,
    }
    lost = [key for key in seen["keys"] if key["id"] != status_of(setup_key, "setupKeyID")]
    minting = create("setup-key", KEYS, body, key_into=_secret_write(setup_key, seen["secret"]))
    return [*remove("setup-key", KEYS, *lost), minting]


def _settle(current: Json, seen: SeenSetupKey) -> list[Call]:
    calls = remove("setup-key", KEYS, *(key for key in seen["keys"] if key is not current))
    if sorted(current.get("auto_groups") or []) != seen["groups"]["ids"]:
        calls.append(update("setup-key", KEYS, current, {"revoked": False, "auto_groups": seen["groups"]["ids"]}))
    return calls + remove("group", GROUPS, seen["marker"])


def _secret_write(setup_key: Json, secret: KeySecret | None) -> Change:
    target = ("Secret", setup_key["metadata"]["namespace"], _secret_name(setup_key))
    body = {"metadata": child_metadata(setup_key)}
    return changes.patch(*target, secret["uid"], body) if secret else changes.create(*target, body)


def _lifetime(duration: str) -> int:
    parts = re.findall(r"([0-9.]+)([mh])", duration)
    seconds = sum(float(number) * (60 if unit == "m" else 3600) for number, unit in parts)
    if seconds and not _SHORTEST <= seconds <= _LONGEST:
        problem = f"{quote(duration)} is not between one minute and ten years; create the SetupKey again with another"
        raise InvalidInputError("spec.duration", problem)
    return int(seconds)


def _until_renewal(key: Json, lifetime: int, now: float) -> float:
    if not lifetime:
        return DRIFT_CHECK
    return datetime.fromisoformat(key["expires"]).timestamp() - lifetime / 3 - now


def _secret_name(setup_key: Json) -> str:
    return secret_name(setup_key["metadata"]["name"])


def _holds_key(setup_key: Json) -> str:
    return f"Secret {_secret_name(setup_key)} holds a valid key."
