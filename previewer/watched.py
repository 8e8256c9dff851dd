"""What watches.yaml tells the SDK."""

from functools import cache
from typing import NamedTuple

import yaml

from plugins.plugin_utils.plans.names import Json

from . import ROOT


class Watch(NamedTuple):
    group: str
    role: str
    variable: str
    """Under which the role gets its object."""
    labels: dict[str, str]
    finalizer: str
    final_role: str


@cache
def watches() -> dict[str, Watch]:
    """By kind."""
    return {entry["kind"]: _watch(entry) for entry in yaml.safe_load((ROOT / "watches.yaml").read_bytes())}


def _watch(entry: Json) -> Watch:
    finalizer = entry.get("finalizer", {})
    return Watch(
        group=entry["group"],
        role=entry["role"],
        variable=f"_{entry['group'].replace('.', '_')}_{entry['kind'].lower()}",
        labels=entry.get("selector", {}).get("matchLabels", {}),
        finalizer=finalizer.get("name", ""),
        final_role=finalizer.get("role", entry["role"]),
    )
