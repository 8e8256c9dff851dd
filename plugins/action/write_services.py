"""Create, update and delete Tailscale Services."""

from ..plugin_utils.clients.control import service_control
from ..plugin_utils.clients.environment import load_settings
from ..plugin_utils.clients.kube import kube
from ..plugin_utils.plans.names import Json
from ..plugin_utils.plans.plan import ServiceWrite
from ._api import ApiAction


class ActionModule(ApiAction):
    def perform(self, services: list[ServiceWrite]) -> Json:
        settings = load_settings()
        for service in services:
            if not self.withholds_writes:
                server = service_control(kube(), settings, service["tailnet"], self.control_calls)
                server.write_service(service["name"], service["body"])
            self.changes.append(f"Tailscale Service {service['name']} {'written' if service['body'] else 'deleted'}")
        return {}
