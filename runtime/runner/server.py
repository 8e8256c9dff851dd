"""Takes each request from its front, through the queue and a backend, to the verdict for the SDK."""

import asyncio
import contextlib
import logging
import time
from pathlib import Path
from typing import Protocol

from .. import metrics
from ..options import Options
from ..processes import Reaper
from .events import send_verdict
from .front import Front, Inbox
from .ledger import Ledger
from .report import Report
from .request import ObjectKey, Request, read_request
from .resident import ResidentBackend
from .scheduler import LaneStuckError, Scheduler
from .stock import StockBackend

log = logging.getLogger(__name__)

GRACE_SECONDS = 2.0
_PUT_OFF = Report(requeue_after="5s")


class Backend(Protocol):
    # Whether a run that reaches its end has told the SDK by itself.
    posts_events: bool

    async def run(self, request: Request, reaper: Reaper) -> Report:
        """When cancelled, this ends the run's processes before it returns."""

    async def close(self) -> None: ...


def load_backend(options: Options, roles: list[Path], scratch: Path) -> Backend:
    """Raises ValueError for a role that the resident runner cannot run."""
    if not options.resident:
        return StockBackend()
    # Ansible reads its configuration when it is imported, and the stock backend has no use for it.
    from .engine.roles import Roles

    return ResidentBackend(Roles(roles, scratch).run)


class Server:
    def __init__(self, options: Options, kinds: list[str], inbox: Inbox, backend: Backend, reaper: Reaper) -> None:
        self._deadline_seconds = options.deadline_seconds
        self._scheduler = Scheduler(options.workers)
        self._ledger = Ledger(kinds)
        self._inbox = inbox
        self._backend = backend
        self._reaper = reaper
        self._closing = False
        self._serving: set[asyncio.Task[None]] = set()
        self._runs: set[asyncio.Task[Report | None]] = set()
        asyncio.get_running_loop().add_reader(inbox.descriptor, self._on_messages)

    async def close(self) -> None:
        """Start no more runs, give those under way a moment, and end every worker."""
        self._closing = True
        if self._runs:
            await asyncio.wait(self._runs, timeout=GRACE_SECONDS)
        for run in self._runs:
            run.cancel()
        await asyncio.gather(*self._serving)
        await self._backend.close()

    def _on_messages(self) -> None:
        for subject, *fields in self._inbox.read():
            if subject == "deleted":
                self._ledger.forget(ObjectKey(*fields))
                continue
            with contextlib.suppress(ProcessLookupError):
                serving = asyncio.create_task(self._serve(Front(int(fields[0])), fields[1:]))
                self._serving.add(serving)
                serving.add_done_callback(self._serving.remove)

    async def _serve(self, front: Front, arguments: list[str]) -> None:
        try:
            request = read_request(arguments)
            (request.directory / "artifacts").mkdir(exist_ok=True)
            self._ledger.open(request)
            try:
                await self._answer(front, request)
            finally:
                self._ledger.close(request.key)
        except Exception:
            # Without a verdict the SDK counts the run as failed, and tries again.
            log.exception("cannot serve a run", extra={"fields": {"arguments": arguments}})
        finally:
            front.release()

    async def _answer(self, front: Front, request: Request) -> None:
        run = asyncio.create_task(self._run_in_turn(request))
        self._runs.add(run)
        run.add_done_callback(self._runs.remove)
        # Once the front is gone the SDK may start the object's next run, which must not overlap this one.
        front.exited.add_done_callback(lambda _: run.cancel())
        await asyncio.wait([run])
        verdict = _PUT_OFF if run.cancelled() else run.result()
        # An event that arrives after the front's exit can crash the SDK.
        if verdict and not front.exited.done():
            await send_verdict(request, verdict)

    async def _run_in_turn(self, request: Request) -> Report | None:
        """Returns what the SDK has yet to be told."""
        kind = request.key.kind
        arrived = time.monotonic()
        async with contextlib.AsyncExitStack() as stack:
            try:
                with metrics.QUEUE_DEPTH.labels(kind).track_inprogress():
                    await stack.enter_async_context(self._scheduler.turn(request.lane))
            except LaneStuckError:
                metrics.DEFERRED.labels(kind).inc()
                return _PUT_OFF
            if self._closing:
                return _PUT_OFF
            stack.enter_context(metrics.RUNNING.labels(kind).track_inprogress())
            return await self._run(request, waited=time.monotonic() - arrived)

    async def _run(self, request: Request, *, waited: float) -> Report | None:
        started = time.monotonic()
        report = Report.failure("Interrupted", "the run was ended early")
        try:
            async with asyncio.timeout(self._deadline_seconds):
                report = await self._backend.run(request, self._reaper)
        except TimeoutError:
            report = Report.failure("DeadlineExceeded", f"the run took more than {self._deadline_seconds} s")
        except OSError as error:
            report = Report.failure("WorkerDied", f"cannot start a worker: {error}")
        finally:
            self._ledger.record(request.key, report, waited=waited, seconds=time.monotonic() - started)
        return None if self._backend.posts_events and report.complete else report
