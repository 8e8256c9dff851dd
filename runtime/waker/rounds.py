"""What the waker does by the clock, because no watch would tell it."""

import logging
import threading
import time
from dataclasses import dataclass
from typing import NoReturn

from plugins.plugin_utils.clients.errors import CallError
from plugins.plugin_utils.clients.kube import Kube
from plugins.plugin_utils.clients.writer import Writer
from plugins.plugin_utils.plans.changes import Change
from plugins.plugin_utils.plans.groups.claims import name_key
from plugins.plugin_utils.plans.settings import Settings

from .device_poll import DevicePoll
from .service_poll import ServicePoll
from .tracker import Tracker

_TURN_PAUSE, _NO_TURNS_PAUSE = 0.2, 5.0

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Rounds:
    kube: Kube
    settings: Settings
    tracker: Tracker
    lock: threading.Lock
    leading: threading.Event

    def poll(self) -> NoReturn:
        """One call for each tailnet's devices and one for its Services, whatever the fleet's size."""
        devices, services = DevicePoll(self.kube, self.settings), ServicePoll(self.kube, self.settings)
        while True:
            time.sleep(self.settings["poll_seconds"])
            self.leading.wait()
            # Ours first, so that no device is missed for having joined after the list was made.
            with self.lock:
                identities, claims, unapproved = (
                    self.tracker.identities(),
                    self.tracker.claims(),
                    self.tracker.unapproved(),
                )
            for tailnet, ours in identities.items():
                notes, rerouted = devices.compare(tailnet, ours, unapproved)
                for note in notes:
                    self._write(note)
                with self.lock:
                    self.tracker.signal_all(rerouted)
            changed = services.changed(claims)
            with self.lock:
                self.tracker.signal_all(map(name_key, changed))

    def give_turns(self) -> NoReturn:
        rollout = self.tracker.rollout
        while True:
            self.leading.wait()
            with self.lock:
                turn, is_busy = rollout.next_turn(time.monotonic()), rollout.is_busy()
            if turn and self._write(turn):
                with self.lock:
                    rollout.gave(turn, time.monotonic())
            time.sleep(_TURN_PAUSE if is_busy else _NO_TURNS_PAUSE)

    def _write(self, change: Change) -> bool:
        try:
            Writer(self.kube, check_mode=False, changes=[]).write(change)
        except CallError as error:
            log.warning("Cannot annotate %s %s: %s", change["kind"], change["name"], error)
            return False
        return True
