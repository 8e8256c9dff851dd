import asyncio
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from runtime.runner.request import Lane
from runtime.runner.scheduler import Scheduler

LANES = st.builds(Lane, st.sampled_from("AB"), st.sampled_from("xy"))


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(3, 6), st.lists(LANES | st.integers(0, 30), max_size=60))
def test_limits_hold_and_no_worker_idles_needlessly(workers, steps):
    """A step is the arrival of a run in a lane, or the end of the nth run, waiting or not."""
    running, waiting = Counter(), Counter()

    async def run(scheduler, lane):
        state = waiting
        state[lane] += 1
        try:
            async with scheduler.turn(lane):
                waiting[lane] -= 1
                state = running
                running[lane] += 1
                await asyncio.Event().wait()
        finally:
            state[lane] -= 1

    def room(lane):
        of_kind = sum(count for other, count in running.items() if other.kind == lane.kind)
        return min(workers - running.total(), workers - 1 - of_kind, workers - 2 - running[lane])

    async def play():
        scheduler, runs = Scheduler(workers), []
        for step in steps:
            if isinstance(step, Lane):
                runs.append(asyncio.create_task(run(scheduler, step)))
            elif runs:
                runs.pop(step % len(runs)).cancel()
            for _ in range(3):
                await asyncio.sleep(0)
            assert all(room(lane) >= 0 for lane in running)
            assert all(room(lane) == 0 for lane in +waiting)

    asyncio.run(play())
