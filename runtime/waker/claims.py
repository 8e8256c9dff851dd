"""The waker's two writes."""

import secrets

from plugins.plugin_utils.plans.kinds import PROXY_KINDS
from plugins.plugin_utils.plans.names import CLAIMED, FINALIZER, WAKE, Json, annotations_of, is_deleting, labels_of
from plugins.plugin_utils.plans.settings import Settings

# The SDK obeys these before any role runs, so a Service's author could make it spin, stall or crash.
_SDK_PREFIX = "ansible.sdk.operatorframework.io/"


def is_claimed(service: Json) -> bool:
    return labels_of(service).get(CLAIMED) == "true"


def claim_patch(service: Json, settings: Settings, has_children: bool) -> Json | None:
    """Show a Service to the SDK. Adding the finalizer here saves the SDK a write and a run."""
    finalizers = service["metadata"].get("finalizers", [])
    held = FINALIZER in finalizers
    wanted = has_children or PROXY_KINDS["Service"].asks_for_proxy(service, settings)
    # An object that is being deleted takes no new finalizer, and without one it gets no run.
    if is_claimed(service) or not (held or (wanted and not is_deleting(service))):
        return None
    metadata = {"labels": {CLAIMED: "true"}, "finalizers": finalizers if held else [*finalizers, FINALIZER]}
    stripped = {key: None for key in annotations_of(service) if key.startswith(_SDK_PREFIX)}
    return {"metadata": metadata | ({"annotations": stripped} if stripped else {})}


def wake_patch(parent: Json) -> Json | None:
    if parent["kind"] == "Service" and not is_claimed(parent):
        return None
    return {"metadata": {"annotations": {WAKE: secrets.token_hex(4)}}}
