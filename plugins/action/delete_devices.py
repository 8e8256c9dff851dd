"""Remove devices from the tailnet."""

from ..plugin_utils.plans.names import Json
from ..plugin_utils.plans.observed import Device
from ._api import ApiAction


class ActionModule(ApiAction):
    def perform(self, tailnet: str, devices: list[Device]) -> Json:
        server = self.control(tailnet)
        for device in devices:
            if self.check_mode or server.delete_device(device):
                self.changes.append(f"device {device['name'] or device['id']} deleted")
        return {}
