"""Create, patch and delete Kubernetes objects, in the order given."""

from ..plugin_utils.plans.changes import Change
from ..plugin_utils.plans.names import Json
from ._api import ApiAction


class ActionModule(ApiAction):
    def perform(self, changes: list[Change]) -> Json:
        writer = self.writer()
        for change in changes:
            writer.write(change)
        return {}
