"""Work out the result of a write. No function here changes its arguments."""

from typing import Any

from lightkube.utils.quantity import equals_canonically

from plugins.plugin_utils.clients.kube import FIELD_MANAGER
from plugins.plugin_utils.plans.drift import covers
from plugins.plugin_utils.plans.names import Json

_MANAGED_METADATA = ("annotations", "finalizers", "generateName", "labels", "ownerReferences")


def merge_patch(target: Any, patch: Any) -> Any:
    """RFC 7386."""
    if not isinstance(patch, dict):
        return patch
    old = target if isinstance(target, dict) else {}
    merged = old | {name: merge_patch(old.get(name), value) for name, value in patch.items()}
    return {name: value for name, value in merged.items() if name not in patch or patch[name] is not None}


def patch_between(old: Any, new: Any) -> Any:
    """The merge patch that turns one into the other."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return {name: patch_between(old.get(name), new.get(name)) for name in old | new if old.get(name) != new.get(name)}


def by_name(items: Any, field: str = "name") -> Json:
    """Empty unless it is a list in which each item has a name of its own."""
    if not (isinstance(items, list) and all(isinstance(item, dict) and field in item for item in items)):
        return {}
    named = {item[field]: item for item in items}
    return named if len(named) == len(items) else {}


def with_conditions(resource: Json, patch: Json) -> Json:
    """Turn a strategic patch of a pod's conditions into a merge patch."""
    old, new = (by_name(one.get("status", {}).get("conditions"), "type") for one in (resource, patch))
    return {"status": {"conditions": list(merge_patch(old, new).values())}}


def laid_over(live: Any, wanted: Any, field: str = "") -> Any:
    """An apply with no API server at hand. Fields that the manifest lacks may be defaults, so they stay."""
    if covers(live, wanted, equals_canonically, field):
        return live
    if isinstance(live, dict) and isinstance(wanted, dict):
        merged = live | {name: laid_over(live.get(name), value, name) for name, value in wanted.items()}
        return {name: value for name, value in merged.items() if value is not None}
    if (old := by_name(live)) and (new := by_name(wanted)):
        return [laid_over(old.get(name), item) for name, item in new.items()]
    return wanted


def others_share(live: Json) -> Json:
    """What stays of an object when we apply a manifest without it: the fields that only others manage."""
    entries = [entry for entry in live["metadata"].get("managedFields", []) if entry.get("manager") != FIELD_MANAGER]
    share: Json = {}
    for entry in entries:
        share = merge_patch(share, _selected(live, entry.get("fieldsV1", {})))
    metadata = {name: value for name, value in live["metadata"].items() if name not in _MANAGED_METADATA}
    return dict(merge_patch(share, {"metadata": metadata}))


def _selected(value: Any, fields: Json) -> Any:
    if not isinstance(value, dict):
        return value
    return {name: _selected(member, fields[f"f:{name}"]) for name, member in value.items() if f"f:{name}" in fields}
