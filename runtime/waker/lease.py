"""The SDK's leader Lease, which also says whether this pod's waker may write."""

import logging
import socket

from plugins.plugin_utils.clients.environment import load_settings
from plugins.plugin_utils.clients.errors import CallError
from plugins.plugin_utils.clients.kube import kube
from plugins.plugin_utils.plans.changes import patch_unchanged
from plugins.plugin_utils.plans.names import Json

LEASE = "meshwright"

log = logging.getLogger(__name__)


def is_ours(lease: Json | None) -> bool:
    """The SDK signs with its host name, an underscore and a random ID."""
    holder: str = (lease or {}).get("spec", {}).get("holderIdentity") or ""
    return holder.rpartition("_")[0] == socket.gethostname()


def release_lease() -> None:
    """Let the next pod lead at once. Call it only after the SDK has exited."""
    namespace = load_settings()["namespace"]
    try:
        lease = kube().get("Lease", namespace, LEASE)
        if lease and is_ours(lease):
            kube().patch("Lease", namespace, LEASE, patch_unchanged(lease, {"spec": {"holderIdentity": ""}})["body"])
    except CallError as error:
        log.warning("The next pod must wait for the Lease to expire: %s", error)
