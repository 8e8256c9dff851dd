"""Have the API server check a manifest without storing it."""

from ..plugin_utils.clients.kube import kube
from ..plugin_utils.plans.names import Json
from ._api import ApiAction


class ActionModule(ApiAction):
    def perform(self, manifest: Json) -> Json:
        kube().apply(manifest, dry_run=True)
        return {}
