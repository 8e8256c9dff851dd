"""The kinds and roles that watches.yaml names."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import yaml


@dataclass(frozen=True)
class Watches:
    kinds: list[str]
    roles: list[Path]


def select_watches(source: Path, target: Path, serves: Callable[[str], bool]) -> None:
    """Keep those of the API groups that are served. The SDK would stop at a kind that has no CRD."""
    watches = yaml.load(source.read_bytes(), yaml.CSafeLoader)
    target.write_text(yaml.dump([watch for watch in watches if serves(watch["group"])], Dumper=yaml.CSafeDumper))


def load_watches(file: Path, collections_path: str) -> Watches:
    """Role paths are spelled as the SDK spells them when it asks for a run."""
    watches = yaml.load(file.read_bytes(), yaml.CSafeLoader)
    entries = [entry for watch in watches for entry in (watch, watch.get("finalizer", {}))]
    for entry in entries:
        if "playbook" in entry:
            raise ValueError(f"{file} names the playbook {entry['playbook']}; only roles are supported")
    names = dict.fromkeys(entry["role"] for entry in entries if "role" in entry)
    return Watches([watch["kind"] for watch in watches], [_find_role(name, collections_path) for name in names])


def _find_role(name: str, collections_path: str) -> Path:
    *collection, role = name.split(".")
    for root in collections_path.split(":"):
        path = Path(root, "ansible_collections", *collection, "roles", role)
        if path.is_dir():
            return path
    raise ValueError(f"the role {name} is in no collection under ANSIBLE_COLLECTIONS_PATH ({collections_path!r})")
