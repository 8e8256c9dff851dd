"""Create, update and delete objects in NetBird, in the order given. A new key goes straight into its Secret."""

from ..plugin_utils.clients.netbird import NetBird, load_netbird_settings
from ..plugin_utils.plans.names import Json
from ..plugin_utils.plans.netbird.plan import Call
from ..plugin_utils.plans.netbird.setupkey import with_key
from ._api import ApiAction


class ActionModule(ApiAction):
    def perform(self, calls: list[Call]) -> Json:
        api, ids = NetBird(load_netbird_settings(), self.control_calls), {}
        for call in calls:
            if not self.withholds_writes:
                if call["key_into"]:
                    self.writer().write(with_key(call["key_into"], *api.perform(call, "id", "key")))
                elif call["id_field"]:
                    (ids[call["id_field"]],) = api.perform(call, "id")
                else:
                    api.perform(call)
            self.changes.append(f"NetBird {call['noun']} {call['verb']}d")
        return {"ids": ids}
