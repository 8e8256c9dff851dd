"""The waker's writes to a parent."""

import secrets

from plugins.plugin_utils.plans.kinds import MEMBER_KINDS
from plugins.plugin_utils.plans.names import (
    CHILDLESS,
    CLAIMED,
    FINALIZER,
    SERVICE_NAME,
    WAKE,
    Json,
    annotations_of,
    is_deleting,
    labels_of,
)
from plugins.plugin_utils.plans.settings import Settings

# The SDK obeys these before any role runs, so an object's author could make it spin, stall or crash.
_SDK_PREFIX = "ansible.sdk.operatorframework.io/"


def awaits_claim(resource: Json) -> bool:
    """Whether the SDK's selector hides the object."""
    return resource["kind"] in MEMBER_KINDS and labels_of(resource).get(CLAIMED) != "true"


def claim_patch(resource: Json, settings: Settings, has_children: bool) -> Json | None:
    """Show an object to the SDK. Adding the finalizer here saves the SDK a write and a run."""
    finalizers = resource["metadata"].get("finalizers", [])
    held = FINALIZER in finalizers
    kind = MEMBER_KINDS[resource["kind"]]
    wanted = has_children or kind.asks_for_proxy(resource, settings)
    # An object that is being deleted takes no new finalizer, and without one it gets no run.
    if not awaits_claim(resource) or not (held or (wanted and not is_deleting(resource))):
        return None
    stripped: Json = {key: None for key in annotations_of(resource) if key.startswith(_SDK_PREFIX)}
    # By this label a run finds those that want the same name, and may not have had a run yet.
    labels = {CLAIMED: "true", SERVICE_NAME: kind.wanted_hostname(resource, settings) or None}
    metadata = {"labels": labels, "finalizers": finalizers if held else [*finalizers, FINALIZER]}
    # On an Ingress, the SDK would not notice a new label alone.
    return {"metadata": metadata | {"annotations": stripped | _new_token("" if has_children else CHILDLESS)}}


def wake_patch(parent: Json) -> Json | None:
    return None if awaits_claim(parent) else {"metadata": {"annotations": _new_token()}}


def _new_token(prefix: str = "") -> dict[str, str]:
    return {WAKE: prefix + secrets.token_hex(4)}
