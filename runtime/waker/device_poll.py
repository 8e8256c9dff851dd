"""Compare our devices with the control server's list. The list only raises doubts; a role asks about each device."""

import logging
import random
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from plugins.plugin_utils.clients.control import access_by_name, control
from plugins.plugin_utils.clients.errors import CallError
from plugins.plugin_utils.clients.kube import Kube
from plugins.plugin_utils.plans.changes import Change, annotate
from plugins.plugin_utils.plans.names import DEVICE_CHECK, MAY_REPLACE, Json, Key, Owner
from plugins.plugin_utils.plans.observed import Device, Login, is_same_device
from plugins.plugin_utils.plans.settings import Settings
from plugins.plugin_utils.plans.summaries import read_state

# In each interval, so that an admin who removes devices in bulk can notice what happens and pause it.
_FEWEST_REPLACED, _SHARE_REPLACED = 3, 0.1

log = logging.getLogger(__name__)


class Identity(NamedTuple):
    """What the waker keeps of a state Secret."""

    secret: Key
    uid: str
    owner: Owner
    device: Device
    domain: str
    note: str


def identity_in(key: Key, secret: Json, owner: Owner) -> Identity | None:
    state = read_state(secret)
    if not state["device"]:
        return None
    return Identity(key, state["uid"], owner, state["device"], state["domain"], state["notes"].get(DEVICE_CHECK, ""))


@dataclass
class DevicePoll:
    kube: Kube
    settings: Settings
    _routes: dict[str, dict[str, int]] = field(default_factory=dict)

    def compare(
        self, tailnet: str, ours: Sequence[Identity], unapproved: Collection[Owner]
    ) -> tuple[list[Change], set[Owner]]:
        """Return the notes to write, and the owners whose routes have changed. `unapproved` is what status says."""
        try:
            listed = control(self.kube, self.settings, access_by_name(self.kube, self.settings, tailnet), []).logins()
        except CallError as error:
            log.warning("Cannot list devices: %s", error)
            return [], set()
        by_id = {login["id"]: login for login in listed}
        routed = [(one, login) for one in ours if (login := by_id.get(one.device["id"])) and login["advertised"]]
        pending = {one.owner for one, login in routed if set(login["advertised"]) - set(login["approved"])}
        now = {login["id"]: hash((*sorted(login["advertised"]), "", *sorted(login["approved"]))) for _, login in routed}
        before, self._routes[tailnet] = self._routes.get(tailnet, {}), now
        rerouted = {
            one.owner
            for one, login in routed
            if (
                before[login["id"]] != now[login["id"]]
                if login["id"] in before
                else one.owner in pending or one.owner in unapproved
            )
        }
        return list(doubts(ours, listed)), rerouted


def doubts(ours: Sequence[Identity], listed: Sequence[Login]) -> Iterator[Change]:
    by_id = {login["id"]: login for login in listed}
    domains = {login["name"].partition(".")[2] for login in listed}
    missing = [
        one
        for one in ours
        # A list with no device of this one's domain is empty, or another tailnet's. Headscale's names have no domain.
        if domains & {"", one.domain}
        if not (login := by_id.get(one.device["id"])) or not is_same_device(one.device, login) or login["expired"]
    ]
    waiting = [one for one in missing if one.note != f"{one.device['id']} {MAY_REPLACE}"]
    # At random, so that a device which only the list lacks cannot keep the others waiting.
    random.shuffle(waiting)
    for index, one in enumerate(waiting):
        may_replace = index < max(_FEWEST_REPLACED, len(ours) * _SHARE_REPLACED)
        note = f"{one.device['id']} {MAY_REPLACE}" if may_replace else one.device["id"]
        if note != one.note:
            yield annotate("Secret", one.secret.namespace, one.secret.name, one.uid, {DEVICE_CHECK: note})
