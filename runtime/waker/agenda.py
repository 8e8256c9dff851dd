"""The waker's queue of things to do."""

import heapq
import threading
import time
from typing import Literal, NamedTuple

from plugins.plugin_utils.plans.names import Key


class Errand(NamedTuple):
    action: Literal["adopt", "claim", "provide", "wake"]
    key: Key


class Agenda:
    """Holds each errand once, at the earliest time asked for, so that a burst of changes costs one write."""

    def __init__(self) -> None:
        self._due: dict[Errand, float] = {}
        self._order: list[tuple[float, Errand]] = []
        self._changed = threading.Condition()

    def add(self, errand: Errand, delay: float) -> None:
        due = time.monotonic() + delay
        with self._changed:
            if due < self._due.get(errand, float("inf")):
                self._due[errand] = due
                heapq.heappush(self._order, (due, errand))
                self._changed.notify()

    def cancel(self, errand: Errand) -> None:
        with self._changed:
            self._due.pop(errand, None)

    def cancel_wakes(self) -> None:
        with self._changed:
            self._due = {errand: due for errand, due in self._due.items() if errand.action != "wake"}

    def take(self) -> Errand:
        """Block until an errand is due."""
        with self._changed:
            while True:
                remaining = self._order[0][0] - time.monotonic() if self._order else None
                if remaining is None or remaining > 0:
                    self._changed.wait(remaining)
                    continue
                due, errand = heapq.heappop(self._order)
                if self._due.get(errand) == due:
                    del self._due[errand]
                    return errand
