"""Workers that are forked from this warm process on demand, and run one role at a time."""

import asyncio
import functools
import gc
import json
import logging
import socket
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .. import metrics, processes
from .report import Report
from .request import Request

log = logging.getLogger(__name__)

IDLE_SECONDS = 60.0
# Bounds what a worker can leak, and how far its memory drifts from the pages that it shares.
RUNS_PER_WORKER = 1000

type RunRole = Callable[[Path, str], Report]


@dataclass(eq=False)
class _Worker:
    pid: int
    exited: asyncio.Future[int]
    channel: socket.socket
    runs: int = 0
    retirement: asyncio.TimerHandle | None = None


class ResidentBackend:
    posts_events = False

    def __init__(self, run_role: RunRole) -> None:
        self._run_role = run_role
        self._idle: list[_Worker] = []

    async def run(self, request: Request, reaper: processes.Reaper) -> Report:
        request.discard_inputs()
        worker = self._take_idle() or self._start(reaper)
        try:
            answer = await _exchange(worker.channel, json.dumps([str(request.role), request.extra_vars]).encode())
        except BaseException:
            await self._end(worker)
            raise
        if not answer:
            return Report.failure("WorkerDied", f"the worker {processes.describe_exit(await self._end(worker))}")
        self._rest(worker)
        return Report.from_json(answer)

    async def close(self) -> None:
        await asyncio.gather(*(self._end(worker) for worker in list(self._idle)))

    def _take_idle(self) -> _Worker | None:
        # Taking the latest lets the others retire.
        worker = self._idle.pop() if self._idle else None
        if worker and worker.retirement:
            worker.retirement.cancel()
        return worker

    def _start(self, reaper: processes.Reaper) -> _Worker:
        ours, theirs = socket.socketpair()
        with theirs:
            pid = processes.fork(functools.partial(_work, theirs, self._run_role), keep=[theirs.fileno()])
        ours.setblocking(False)
        worker = _Worker(pid, reaper.watch(pid), ours)
        worker.exited.add_done_callback(lambda _: self._on_exit(worker))
        metrics.WORKERS.inc()
        log.debug("worker %d started", pid)
        return worker

    def _rest(self, worker: _Worker) -> None:
        worker.runs += 1
        if worker.runs >= RUNS_PER_WORKER or worker.exited.done():
            self._end(worker)
        else:
            worker.retirement = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._end, worker)
            self._idle.append(worker)

    def _end(self, worker: _Worker) -> asyncio.Future[int]:
        if worker in self._idle:
            self._idle.remove(worker)
        if worker.retirement:
            worker.retirement.cancel()
        worker.channel.close()
        processes.signal_group(worker.pid)
        return asyncio.shield(worker.exited)

    def _on_exit(self, worker: _Worker) -> None:
        metrics.WORKERS.dec()
        log.debug("worker %d %s", worker.pid, processes.describe_exit(worker.exited.result()))
        if worker in self._idle:
            self._end(worker)


async def _exchange(channel: socket.socket, line: bytes) -> bytes:
    """Send a line and return the line that answers it, or nothing if the worker has died."""
    loop = asyncio.get_running_loop()
    answer = b""
    try:
        await loop.sock_sendall(channel, line + b"\n")
        while not answer.endswith(b"\n"):
            chunk = await loop.sock_recv(channel, 65536)
            if not chunk:
                return b""
            answer += chunk
    except ConnectionError:
        return b""
    return answer


def _work(channel: socket.socket, run_role: RunRole) -> None:
    for line in channel.makefile("rb"):
        role, extra_vars = json.loads(line)
        channel.sendall(run_role(Path(role), extra_vars).to_json() + b"\n")
        # Templars hold a run's variables, keys among them, in cycles.
        gc.collect()
