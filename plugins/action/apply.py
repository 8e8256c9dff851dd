"""Bring objects in line with their manifests, by server-side apply."""

from collections.abc import Sequence

from ..plugin_utils.plans.names import Json, Key
from ._api import ApiAction


class ActionModule(ApiAction):
    def perform(self, manifests: list[Json], already_read: Sequence[Json] = (), expect_new: bool = False) -> Json:
        """Each object is read first, unless it is in `already_read` or all are expected to be new."""
        writer, respecified = self.writer(), []
        known = {_key(resource): resource for resource in already_read}
        for manifest in manifests:
            key = _key(manifest)
            if writer.apply(manifest, None if expect_new else known.get(key) or writer.kube.get(*key)):
                respecified.append(key.kind)
        return {"respecified": respecified}


def _key(resource: Json) -> Key:
    return Key(resource["kind"], resource["metadata"]["namespace"], resource["metadata"]["name"])
