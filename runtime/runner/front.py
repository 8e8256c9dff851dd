"""The runner's end of bin/ansible-runner.

A message is a count and then that many fields, each ended by a NUL. It is written in one call and
is shorter than PIPE_BUF, so the messages of many writers never interleave.
"""

import asyncio
import contextlib
import ctypes
import os
import signal
from pathlib import Path

_RESEND_SECONDS = 0.1
_PIDFD_SEND_SIGNAL, _PIDFD_OPEN = 424, 434
_libc = ctypes.CDLL(None, use_errno=True)


class Inbox:
    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._fields: list[bytes] = [b""]
        self.descriptor = self._open_fifo("messages")
        self._lifeline = self._open_fifo("lifeline")

    def _open_fifo(self, name: str) -> int:
        os.mkfifo(self._directory / name, 0o600)
        return os.open(self._directory / name, os.O_RDWR)

    def front_environ(self) -> dict[str, str]:
        """What makes `ansible-runner` lead to this inbox."""
        return {
            "PATH": f"{Path(__file__).absolute().with_name('bin')}:{os.environ['PATH']}",
            "MESHWRIGHT_INBOX": str(self._directory),
        }

    def announce_deletion(self, kind: str, namespace: str, name: str) -> None:
        """For any process or thread that holds `descriptor`."""
        os.write(self.descriptor, f"4\0deleted\0{kind}\0{namespace}\0{name}\0".encode())

    def read(self) -> list[list[str]]:
        """The messages that have arrived. Call this when `descriptor` is readable."""
        fields = self._fields
        fields += (fields.pop() + os.read(self.descriptor, 65536)).split(b"\0")
        messages = []
        while len(fields) > 1 and len(fields) > (end := int(fields[0]) + 1):
            messages.append([os.fsdecode(field) for field in fields[1:end]])
            del fields[:end]
        return messages


class Front:
    """A waiting bin/ansible-runner. Raises ProcessLookupError if it has already gone."""

    def __init__(self, pid: int) -> None:
        self._loop = asyncio.get_running_loop()
        self._pidfd = _syscall(_PIDFD_OPEN, pid, 0)
        self.exited: asyncio.Future[None] = self._loop.create_future()
        self._loop.add_reader(self._pidfd, self._on_exit)

    def _on_exit(self) -> None:
        self._loop.remove_reader(self._pidfd)
        os.close(self._pidfd)
        self.exited.set_result(None)

    def release(self) -> None:
        if self.exited.done():
            return
        with contextlib.suppress(ProcessLookupError):
            _syscall(_PIDFD_SEND_SIGNAL, self._pidfd, signal.SIGUSR1, None, 0)
        # A shell overlooks a signal that lands just before its `read` blocks.
        self._loop.call_later(_RESEND_SECONDS, self.release)


def _syscall(number: int, *arguments: int | None) -> int:
    """Python's own pidfd functions are left out of builds made for an old libc, such as conda-forge's."""
    result: int = _libc.syscall(number, *arguments)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
