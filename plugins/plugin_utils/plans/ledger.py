"""The devices that a parent has had. It outlives their Secrets, and so proves later that a device was ours."""

import json

from .changes import Change, apply, delete
from .lenient import json_field, parse_json
from .names import Json, Owner
from .observed import Device, Observed


def ledger_name(owner: Owner) -> str:
    return f"{owner.child_name()}-devices"


def read_ledger(config_map: Json | None) -> dict[str, Device]:
    """By ordinal."""
    entries = {key: parse_json(text, dict) for key, text in (config_map or {}).get("data", {}).items()}
    return {
        key: _entry(json_field(entry, "id", str), json_field(entry, "machine_key", str))
        for key, entry in entries.items()
        if key.isdecimal() and json_field(entry, "id", str)
    }


def lost_devices(seen: Observed, first: int) -> list[Device]:
    """From the ordinal `first` on, those that no Secret holds."""
    states = {str(ordinal): replica["state"] for ordinal, replica in enumerate(seen["replicas"])}
    held = {key for key, state in states.items() if state and state["device"]}
    return [device for key, device in seen["ledger"].items() if int(key) >= first and key not in held]


def ledger_writes(owner: Owner, seen: Observed, keep: int) -> list[Change]:
    """Replicas from the ordinal `keep` on are struck out."""
    current = {
        str(ordinal): _entry(state["device"]["id"], state["device"]["machine_key"])
        for ordinal, replica in enumerate(seen["replicas"])
        if (state := replica["state"]) and state["device"]
    }
    wanted = {key: device for key, device in (seen["ledger"] | current).items() if int(key) < keep}
    namespace, name = seen["settings"]["namespace"], ledger_name(owner)
    if wanted == seen["ledger"]:
        return []
    data = {key: json.dumps({"id": one["id"], "machine_key": one["machine_key"]}) for key, one in wanted.items()}
    body = {"metadata": {"labels": owner.labels()}, "data": data}
    return [apply("ConfigMap", namespace, name, body) if wanted else delete("ConfigMap", namespace, name)]


def _entry(device_id: str, machine_key: str) -> Device:
    return Device(id=device_id, machine_key=machine_key, name="", addresses=[])
