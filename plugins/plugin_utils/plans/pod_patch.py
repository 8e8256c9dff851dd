"""A user's patch for a proxy's pod, and how it is merged into ours."""

from typing import Any

from .inputs import InvalidInputError, quote
from .names import Json

FIELD = "spec.statefulSet.podPatch"
MAIN_CONTAINER = "tailscale"
"""In a patch, the proxy's own container, whatever its kind calls it."""
INIT_CONTAINER = "sysctler"

# The lists in which we may have entries of our own. Any other list is replaced.
_LIST_KEYS = {
    "containers": "name",
    "env": "name",
    "imagePullSecrets": "name",
    "initContainers": "name",
    "ports": "containerPort",
    "readinessGates": "conditionType",
    "volumeMounts": "mountPath",
    "volumes": "name",
}
_CONTAINER_LISTS = ("containers", "initContainers")
# The API server fills these in when they are empty, so the StatefulSet would never match what we sent.
_DEFAULTED = frozenset(
    {
        "dnsPolicy",
        "failureThreshold",
        "imagePullPolicy",
        "periodSeconds",
        "protocol",
        "restartPolicy",
        "schedulerName",
        "scheme",
        "successThreshold",
        "terminationMessagePath",
        "terminationMessagePolicy",
        "timeoutSeconds",
    }
)


def check_patch(patch: Json) -> None:
    """Only what the API server cannot judge. Raises InvalidInputError."""
    _check_lists(f"{FIELD}.spec", patch)
    for field in ("serviceAccount", "serviceAccountName"):
        if field in patch:
            raise InvalidInputError(f"{FIELD}.spec.{field}", "only the proxy's own may read its Secrets; remove it")
    for volume in patch.get("volumes") or []:
        if volume["name"] == "shared" or volume["name"].startswith("tailscaledconfig-"):
            problem = f"{quote(volume['name'])} would replace the proxy's config; choose another name"
            raise InvalidInputError(f"{FIELD}.spec.volumes", problem)


def main_container(patch: Json) -> Json:
    return next((one for one in patch.get("containers") or [] if one["name"] == MAIN_CONTAINER), {})


def patched_pod(template: Json, patch: Json) -> Json:
    """`patch` is for the template's spec, and has passed `check_patch`."""
    spec = template["spec"]
    own_name = {"name": spec["containers"][0]["name"]}
    containers = [one | own_name if one["name"] == MAIN_CONTAINER else one for one in patch.get("containers") or []]
    # One class serves proxies with and without our init container.
    starters = [
        one for one in patch.get("initContainers") or [] if one["name"] != INIT_CONTAINER or "initContainers" in spec
    ]
    return template | {"spec": _merge(spec, patch | {"containers": containers, "initContainers": starters})}


def _merge(ours: Json, theirs: Json) -> Json:
    merged = dict(ours)
    for field, value in theirs.items():
        if field in _LIST_KEYS and (value is None or isinstance(value, list)):
            if value:
                merged[field] = _merge_list(field, ours.get(field) or [], value)
        elif value is None or (field in _DEFAULTED and not value):
            merged.pop(field, None)
        elif isinstance(value, dict) and isinstance(ours.get(field), dict) and field != "securityContext":
            merged[field] = _merge(ours[field], value)
        else:
            merged[field] = _alone(value)
    return merged


def _merge_list(field: str, ours: list[Json], theirs: list[Any]) -> list[Json]:
    key, merged = _LIST_KEYS[field], list(ours)
    places = {entry[key]: place for place, entry in enumerate(ours)}
    for entry in theirs:
        place = places.pop(entry[key], None) if places else None
        if place is None:
            merged.append(_alone(entry))
        else:
            # Half of a volume or a variable, merged with half of another, is neither.
            merged[place] = _merge(ours[place], entry) if field in _CONTAINER_LISTS else _alone(entry)
    return merged


def _alone(value: Any) -> Any:
    """A value that meets nothing of ours, and only loses its unset fields."""
    if isinstance(value, list):
        return [_alone(entry) for entry in value]
    return _merge({}, value) if isinstance(value, dict) else value


def _check_lists(where: str, fields: Json) -> None:
    for field, key in _LIST_KEYS.items():
        entries = fields.get(field)
        if entries is None:
            continue
        if not isinstance(entries, list):
            raise InvalidInputError(f"{where}.{field}", "is not a list; start each entry with a dash")
        for index, entry in enumerate(entries):
            shape, noun = (int, "a number") if field == "ports" else (str, "text")
            if not (isinstance(entry, dict) and isinstance(entry.get(key), shape)):
                raise InvalidInputError(f"{where}.{field}[{index}].{key}", f"is missing or is not {noun}; set it")
            if field in _CONTAINER_LISTS:
                _check_lists(f"{where}.{field}[{index}]", entry)
