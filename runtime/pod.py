"""Process 1 of the pod: starts the waker and the SDK, serves runs, and ends when any of them does."""

import asyncio
import contextlib
import functools
import gc
import logging
import os
import signal
import tempfile
from pathlib import Path

from plugins.plugin_utils.clients.environment import load_settings
from plugins.plugin_utils.plans.networks import parse_networks

from . import logs, metrics, processes, sdk, sharing, waker
from .options import Options, load_options
from .runner.front import Inbox
from .runner.server import Backend, Server, load_backend
from .watches import load_watches, select_watches

log = logging.getLogger(__name__)


def main() -> int:
    logs.configure(debug=False)
    with contextlib.ExitStack() as cleanup:
        try:
            return _run(Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="meshwright-"))), cleanup)
        except (ValueError, OSError) as error:
            log.error("cannot run: %s", error)
            return 1


def _run(scratch: Path, cleanup: contextlib.ExitStack) -> int:
    # Process 1 ignores signals that it has no handler for. These wait until the event loop has one.
    stops: list[int] = []
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda received, _: stops.append(received))
    # The SDK points each run's KUBECONFIG at its own proxy, which roles do not use.
    if kubeconfig := os.environ.get("KUBECONFIG"):
        os.environ["MESHWRIGHT_KUBECONFIG"] = kubeconfig
    os.environ["ANSIBLE_CONFIG"] = str(Path("ansible.cfg").absolute())
    os.environ["ANSIBLE_LOCAL_TEMP"] = str(scratch / "ansible")
    options = load_options(os.environ)
    load_settings()
    logs.configure(debug=options.logging != "info")
    watches_file = scratch / "watches.yaml"
    select_watches(Path("watches.yaml"), watches_file, parse_networks(os.environ).serves)
    watches = load_watches(watches_file, os.environ.get("ANSIBLE_COLLECTIONS_PATH", ""))

    sharing.preload()
    # Before the waker is forked too: pinning later would leave it with its own copy of every page.
    sharing.make_immortal()

    # The waker lists and the SDK starts while this process loads the roles. Early runs wait in the inbox.
    inbox = Inbox(scratch)
    gate, opener = os.pipe()
    children = {"the SDK": sdk.start(options, watches_file, inbox.front_environ(), gate=gate)}
    cleanup.callback(processes.signal_group, children["the SDK"])
    children["the waker"] = processes.fork(functools.partial(_wake, opener, inbox), keep=[opener, inbox.descriptor])
    cleanup.callback(processes.signal_group, children["the waker"])
    os.close(gate)
    backend = load_backend(options, watches.roles, scratch)
    sharing.make_immortal()
    gc.enable()
    return asyncio.run(_supervise(options, watches.kinds, inbox, backend, children, stops))


def _wake(gate: int, inbox: Inbox) -> None:
    def open_gate() -> None:
        os.write(gate, b"\n")

    waker.run(open_gate, inbox.announce_deletion)


async def _supervise(
    options: Options, kinds: list[str], inbox: Inbox, backend: Backend, children: dict[str, int], stops: list[int]
) -> int:
    reaper = processes.Reaper()
    exits = {name: reaper.watch(pid) for name, pid in children.items()}
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    if stops:
        stop.set()
    for exited in exits.values():
        exited.add_done_callback(lambda _: stop.set())
    server = Server(options, kinds, inbox, backend, reaper)
    scrapes = await asyncio.start_server(metrics.answer_scrape, port=metrics.PORT)
    runner = "resident" if options.resident else "stock"
    log.info("started", extra={"fields": {"runner": runner, "workers": options.workers, "kinds": kinds}})

    await stop.wait()
    died = {name: exited.result() for name, exited in exits.items() if exited.done()}
    for name, code in died.items():
        log.error("%s %s; stopping, so that a restart reconciles everything", name, processes.describe_exit(code))
    scrapes.close()
    processes.signal_group(children["the waker"])
    if "the SDK" not in died:
        os.kill(children["the SDK"], signal.SIGTERM)
    await server.close()
    await asyncio.wait(exits.values(), timeout=sdk.SHUTDOWN_SECONDS)
    processes.signal_group(children["the SDK"])
    await asyncio.wait(exits.values())
    # Nothing of ours can write any more, so the next leader may start at once.
    waker.release_lease()
    log.info("stopped")
    return 1 if died else 0
