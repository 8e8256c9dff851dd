"""Give each port of each egress a port on the router's pods, and keep it there."""

import json
import math
from collections.abc import Mapping
from itertools import chain

from ..tailscaled import content_hash
from .egress import Destination
from .haproxy import PORTS, Rule

MOST_RULES = 2000
# A ConfigMap holds 1 MiB, so very long names lower the limit.
_BYTES_PER_RULE = 450
_FIXED_BYTES = 170


class Wish(Destination):
    uid: str


class Entry(Wish):
    listen: dict[str, int]
    """The router's port, by the name of the egress's."""
    since: int


def read_entries(text: str) -> dict[str, Entry]:
    entries: dict[str, Entry] = json.loads(text or "{}")
    return entries


def write_entries(entries: Mapping[str, Entry]) -> str:
    return json.dumps(entries, sort_keys=True, separators=(",", ":"))


def rules_of(entry: Entry) -> list[Rule]:
    return [Rule(entry["listen"][name], entry["host"], port) for name, port in entry["ports"].items()]


def allocate(wishes: Mapping[str, Wish], before: Mapping[str, Entry], now: float) -> dict[str, Entry]:
    """Wishes are granted in order. One for which there is no room keeps its old entry, if it has one."""
    entries = {member: entry for member, entry in before.items() if entry["uid"] == _uid(wishes.get(member))}
    # A port that is freed now is not given out now: a slow node may still send its old traffic there.
    used = {port for entry in before.values() for port in entry["listen"].values()}
    count = sum(_weight(member, entry) for member, entry in entries.items())
    for member, wish in wishes.items():
        old = entries.get(member)
        growth = _weight(member, wish) - (_weight(member, old) if old else 0)
        if (old and is_granted(wish, old)) or count + growth > MOST_RULES:
            continue
        held = {rule.port: rule.listen for rule in rules_of(old)} if old else {}
        listen = {name: held.get(port) or _take(f"{member} {port}", used) for name, port in wish["ports"].items()}
        entries[member] = Entry(uid=wish["uid"], host=wish["host"], ports=wish["ports"], listen=listen, since=int(now))
        count += growth
    return entries


def is_granted(wish: Wish, entry: Entry | None) -> bool:
    return entry is not None and (entry["host"], entry["ports"]) == (wish["host"], wish["ports"])


def _weight(member: str, wish: Wish) -> int:
    size = _FIXED_BYTES + len(member) + 2 * len(wish["host"])
    return len(wish["ports"]) * math.ceil(size / _BYTES_PER_RULE)


def _uid(wish: Wish | None) -> str | None:
    return wish["uid"] if wish else None


def _take(seed: str, used: set[int]) -> int:
    """Starting from a hash, a lost ConfigMap is rebuilt with nearly the same ports, and a freed one is rarely next."""
    start = int(content_hash(seed)[:8], 16) % len(PORTS)
    port = next(port for port in chain(PORTS[start:], PORTS[:start]) if port not in used)
    used.add(port)
    return port
