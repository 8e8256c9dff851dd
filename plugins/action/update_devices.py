"""Retag devices, and approve their routes."""

from ..plugin_utils.plans.device_settings import DeviceUpdate
from ..plugin_utils.plans.names import Json
from ._api import ApiAction


class ActionModule(ApiAction):
    def perform(self, tailnet: str, updates: list[DeviceUpdate]) -> Json:
        for update in updates:
            device, tags = update["device"], update.get("tags")
            if tags and not self.check_mode:
                self.control(tailnet).set_tags(device, tags)
            elif not self.check_mode:
                self.control(tailnet).approve_routes(device, update["routes"])
            self.changes.append(f"device {device['name'] or device['id']} {'retagged' if tags else 'approved'}")
            for receipt in update["receipts"]:
                self.writer().write(receipt)
        return {}
