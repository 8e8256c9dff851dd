"""Ask the SDK for another run. It knows this action by its bare name, and stops listening once it has seen it."""

from ..plugin_utils.plans.names import Json
from ._api import ApiAction


class ActionModule(ApiAction):
    def perform(self, time: str) -> Json:
        return {"period": time}
