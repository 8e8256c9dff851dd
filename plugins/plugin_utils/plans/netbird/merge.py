"""Kubernetes' strategic merge patch, for pod templates."""

from typing import Any

_DIRECTIVE = "$patch"
# The lists of a pod template that merge by one field of their items. All others are replaced.
_MERGE_KEYS = {
    "containers": "name",
    "env": "name",
    "hostAliases": "ip",
    "imagePullSecrets": "name",
    "initContainers": "name",
    "ports": "containerPort",
    "resourceClaims": "name",
    "schedulingGates": "name",
    "topologySpreadConstraints": "topologyKey",
    "volumeDevices": "devicePath",
    "volumeMounts": "mountPath",
    "volumes": "name",
}


def strategic_merge(base: Any, patch: Any, field: str = "") -> Any:
    """A malformed patch gives a malformed result, which the API server then refuses in its own words."""
    if isinstance(patch, dict):
        kept = base if isinstance(base, dict) and patch.get(_DIRECTIVE) != "replace" else {}
        changed = {key: strategic_merge(kept.get(key), value, key) for key, value in patch.items() if key != _DIRECTIVE}
        merged = {key: value for key, value in (kept | changed).items() if value is not None}
        return None if patch.get(_DIRECTIVE) == "delete" else merged
    if field in _MERGE_KEYS and isinstance(patch, list) and all(isinstance(item, dict) for item in patch):
        return _merge_items(base if isinstance(base, list) else [], patch, field)
    return patch


def _merge_items(base: list[Any], patch: list[Any], field: str) -> list[Any]:
    if {_DIRECTIVE: "replace"} in patch:
        return [item for item in patch if _DIRECTIVE not in item]
    key = _MERGE_KEYS[field]
    items = {str(item.get(key)): item for item in base}
    for item in patch:
        identity = str(item.get(key))
        # A volume has one source, and a variable one value, so a patch that names another takes the old one's place.
        replaces = field in ("volumes", "env") and not item.keys() <= items.get(identity, {}).keys()
        items[identity] = strategic_merge(None if replaces else items.get(identity), item)
    return [item for item in items.values() if item is not None]
