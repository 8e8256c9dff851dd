"""Decides which waiting run gets the next worker."""

import asyncio
import contextlib
from collections import Counter
from collections.abc import AsyncIterator

from .request import Lane

STUCK_SECONDS = 5.0


class LaneStuckError(Exception):
    """The lane holds all the workers that it may, and has not started a run for a while."""


class Scheduler:
    """A kind leaves one worker to other kinds, and a lane leaves one more to the other lanes of its kind."""

    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._kind_limit = max(1, workers - 1)
        self._lane_limit = max(1, workers - 2)
        self._running: Counter[Lane] = Counter()
        self._waiting: list[tuple[Lane, asyncio.Future[None]]] = []
        self._stuck: set[Lane] = set()
        self._stuck_timers: dict[Lane, asyncio.TimerHandle] = {}

    @contextlib.asynccontextmanager
    async def turn(self, lane: Lane) -> AsyncIterator[None]:
        """Hold a worker's place. Raises LaneStuckError rather than wait behind runs that hang."""
        if lane in self._stuck:
            raise LaneStuckError
        admitted: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._waiting.append((lane, admitted))
        self._admit()
        try:
            await admitted
            yield
        finally:
            if not admitted.cancelled() and not admitted.exception():
                self._leave(lane)

    def _admit(self) -> None:
        self._waiting = [entry for entry in self._waiting if not entry[1].done()]
        while eligible := [entry for entry in self._waiting if self._has_room(entry[0])]:
            # The lane with the fewest workers goes first; among equals, the run that came first.
            lane, admitted = entry = min(eligible, key=lambda entry: self._running[entry[0]])
            self._waiting.remove(entry)
            self._running[lane] += 1
            admitted.set_result(None)
            if self._running[lane] == self._lane_limit:
                self._stuck_timers[lane] = admitted.get_loop().call_later(STUCK_SECONDS, self._turn_away, lane)

    def _has_room(self, lane: Lane) -> bool:
        of_kind = sum(count for other, count in self._running.items() if other.kind == lane.kind)
        return (
            self._running.total() < self._workers
            and of_kind < self._kind_limit
            and self._running[lane] < self._lane_limit
        )

    def _leave(self, lane: Lane) -> None:
        self._running -= Counter([lane])
        self._stuck.discard(lane)
        if timer := self._stuck_timers.pop(lane, None):
            timer.cancel()
        self._admit()

    def _turn_away(self, lane: Lane) -> None:
        """A waiting run holds one of the SDK's few places for its kind, which other lanes need."""
        self._stuck.add(lane)
        for waiting_lane, admitted in self._waiting:
            if waiting_lane == lane and not admitted.done():
                admitted.set_exception(LaneStuckError())
