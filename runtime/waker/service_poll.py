"""Notice Tailscale Services that an admin or another cluster has changed, by one call for each tailnet."""

import json
import logging
from collections.abc import Sequence
from dataclasses import dataclass, field

from plugins.plugin_utils.clients.control import service_control
from plugins.plugin_utils.clients.errors import CallError
from plugins.plugin_utils.clients.kube import Kube
from plugins.plugin_utils.plans.groups.claims import Claim
from plugins.plugin_utils.plans.groups.tailscale_service import owners_of
from plugins.plugin_utils.plans.names import Json
from plugins.plugin_utils.plans.settings import Settings

log = logging.getLogger(__name__)


@dataclass
class ServicePoll:
    kube: Kube
    settings: Settings
    _known: dict[Claim, int] = field(default_factory=dict)

    def changed(self, claims: Sequence[Claim]) -> list[str]:
        """The hostnames whose Service differs from the last time, or does not list us as an owner."""
        listed = {tailnet: self._list(tailnet) for tailnet in {claim.tailnet for claim in claims}}
        before, self._known, changed = self._known, {}, []
        for claim in claims:
            if (services := listed[claim.tailnet]) is not None:
                service = services.get(f"svc:{claim.hostname}", {})
                now = self._known[claim] = hash(json.dumps(service, sort_keys=True))
                owners = [owner.get("operatorID") for owner in owners_of(service)]
                if claim.operator_id not in owners or before.get(claim, now) != now:
                    changed.append(claim.hostname)
        return changed

    def _list(self, tailnet: str) -> dict[str, Json] | None:
        try:
            return {
                one.get("name", ""): one for one in service_control(self.kube, self.settings, tailnet, []).services()
            }
        except CallError as error:
            log.warning("Cannot list Tailscale Services: %s", error)
            return None
