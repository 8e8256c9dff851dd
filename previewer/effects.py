"""What the writes to one object add up to."""

from plugins.plugin_utils.plans.names import WAKE, Json, Key

from .fields import changed_fields
from .job import Action, Effect
from .merging import merge_patch
from .overlay import Overlay

_BOOKKEEPING: Json = {
    "status": None,
    "metadata": {"resourceVersion": None, "generation": None, "managedFields": None, "annotations": {WAKE: None}},
}
_TEMPLATE = "spec.template"


def effect_on(key: Key, overlay: Overlay) -> Effect | None:
    old, new = overlay.before[key], overlay.get(key)

    def effect(action: Action, fields: list[str] | None = None) -> Effect:
        return Effect(action=action, **key._asdict(), fields=fields or [])

    if not old:
        return effect("created") if new else None
    if not new:
        # Its controller brings a deleted pod back.
        return effect("restarted" if key.kind == "Pod" and key not in overlay.scaled_away else "deleted")
    fields = list(changed_fields(merge_patch(old, _BOOKKEEPING), merge_patch(new, _BOOKKEEPING)))
    if key in overlay.reowned:
        fields.append("~ metadata.managedFields")
    if _restarts(old, new):
        return effect("restarted", sorted(fields, key=lambda field: (_TEMPLATE not in field, "->" not in field)))
    return effect("changed", fields) if fields else None


def _restarts(old: Json, new: Json) -> bool:
    if old["kind"] not in ("Deployment", "StatefulSet") or 0 in (one["spec"].get("replicas") for one in (old, new)):
        return False
    return bool(old["spec"]["template"] != new["spec"]["template"] or old["metadata"]["uid"] != new["metadata"]["uid"])
