"""Starting, reaping and ending child processes. Each child leads a process group of its own."""

import asyncio
import contextlib
import gc
import logging
import os
import signal
from collections.abc import Callable, Iterable, Mapping, Sequence

log = logging.getLogger(__name__)


def fork(main: Callable[[], object], *, keep: Iterable[int]) -> int:
    """Run `main` in a child that holds the standard streams and the descriptors in `keep`, and no others."""
    # Otherwise the child's collector would write to every inherited object, and so copy its page.
    gc.freeze()
    if pid := os.fork():
        # Both sides do this, so that the group exists whichever runs first.
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.setpgid(pid, pid)
        return pid
    try:
        os.setpgid(0, 0)
        signal.set_wakeup_fd(-1)
        for number in (signal.SIGCHLD, signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_DFL)
        _close_all_but(keep)
        gc.enable()
        main()
    except BaseException:
        log.exception("process crashed")
        os._exit(1)
    os._exit(0)


def _close_all_but(keep: Iterable[int]) -> None:
    first = 3
    for kept in (*sorted(keep), os.sysconf("SC_OPEN_MAX")):
        os.closerange(first, kept)
        first = kept + 1


def spawn(command: Sequence[str], environ: Mapping[str, str], *, stdin: int | None = None) -> int:
    """Start a program. Its standard output, where Ansible prints banners, is dropped."""
    streams = [
        (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0) if stdin is None else (os.POSIX_SPAWN_DUP2, stdin, 0),
        (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
    ]
    return os.posix_spawnp(command[0], list(command), environ, file_actions=streams, setpgroup=0)


def signal_group(leader: int, number: signal.Signals = signal.SIGKILL) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(leader, number)


def describe_exit(code: int) -> str:
    return f"was killed by {signal.Signals(-code).name}" if code < 0 else f"exited with status {code}"


class Reaper:
    """Collects every child that ends, including the orphans that fall to process 1."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._watched: dict[int, asyncio.Future[int]] = {}
        self._loop.add_signal_handler(signal.SIGCHLD, self._reap)
        self._loop.call_soon(self._reap)

    def watch(self, pid: int) -> asyncio.Future[int]:
        """The exit code of a child. Call this before yielding to the event loop, which might reap it."""
        self._watched[pid] = self._loop.create_future()
        return self._watched[pid]

    def _reap(self) -> None:
        with contextlib.suppress(ChildProcessError):
            while True:
                pid, status = os.waitpid(-1, os.WNOHANG)
                if not pid:
                    return
                exited = self._watched.pop(pid, None)
                if exited and not exited.cancelled():
                    exited.set_result(os.waitstatus_to_exitcode(status))
