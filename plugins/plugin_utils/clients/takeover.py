"""Take over another operator's fields, so that an apply removes those that our manifest lacks."""

from ..plans.changes import patch_unchanged
from ..plans.names import Json
from .kube import FIELD_MANAGER, Kube

_PARENT_LABELS = {"f:tailscale.com/managed", "f:app.kubernetes.io/instance"}


def take_over_fields(kube: Kube, kind: str, namespace: str, name: str) -> None:
    """The other operator is whoever wrote the labels that tie the object to its parent."""
    live = kube.get(kind, namespace, name) or {"metadata": {}}
    entries = live["metadata"].get("managedFields", [])
    managers = {entry["manager"] for entry in entries if not _PARENT_LABELS.isdisjoint(_labels_in(entry))}
    theirs = [entry for entry in entries if entry["manager"] in managers and not entry.get("subresource")]
    if not theirs or all(entry["manager"] == FIELD_MANAGER and entry["operation"] == "Apply" for entry in theirs):
        return
    fields: Json = {}
    for entry in theirs:
        fields = _union(fields, entry["fieldsV1"])
    ours = theirs[0] | {"manager": FIELD_MANAGER, "operation": "Apply", "fieldsV1": fields}
    kept = [entry for entry in entries if entry not in theirs]
    kube.patch(kind, namespace, name, patch_unchanged(live, {"metadata": {"managedFields": [ours, *kept]}})["body"])


def _labels_in(entry: Json) -> Json:
    labels: Json = entry.get("fieldsV1", {}).get("f:metadata", {}).get("f:labels", {})
    return labels


def _union(one: Json, other: Json) -> Json:
    return {key: _union(one.get(key, {}), other.get(key, {})) for key in one | other}
