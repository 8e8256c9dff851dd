"""Bring objects in line with their manifests, by server-side apply."""

from ..plugin_utils.plans.names import Json
from ._api import ApiAction


class ActionModule(ApiAction):
    def perform(self, manifests: list[Json]) -> Json:
        writer = self.writer()
        respecified = [manifest["kind"] for manifest in manifests if writer.apply(manifest)]
        return {"respecified": respecified}
