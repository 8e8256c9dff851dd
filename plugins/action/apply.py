"""Bring objects in line with their manifests, by server-side apply."""

from ..plugin_utils.plans.names import Json
from ._api import ApiAction


class ActionModule(ApiAction):
    def perform(self, manifests: list[Json], expect_new: bool = False) -> Json:
        """`expect_new` saves reading each object first."""
        writer = self.writer()
        respecified = [manifest["kind"] for manifest in manifests if writer.apply(manifest, expect_new)]
        return {"respecified": respecified}
