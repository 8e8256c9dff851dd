"""CPU time and memory of processes, containers and the machine, as Linux accounts for them."""

import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from lab.drivers.native import PID_FILE

MIB = 2**20
OUTSIDE = "outside the lab"
_NEGLIGIBLE_SECONDS = 0.1
_TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")


class Process(NamedTuple):
    name: str
    parent: int
    started: float
    """On the wall clock, to within a tick."""
    cpu_seconds: float
    ended_children_cpu_seconds: float


def read_process(pid: int) -> Process:
    head, _, tail = Path(f"/proc/{pid}/stat").read_text().rpartition(")")
    fields = tail.split()
    user, system, children_user, children_system, since_boot = (
        int(fields[index]) / _TICKS_PER_SECOND for index in (11, 12, 13, 14, 19)
    )
    booted = time.time() - time.clock_gettime(time.CLOCK_BOOTTIME)
    return Process(
        head.partition("(")[2], int(fields[1]), booted + since_boot, user + system, children_user + children_system
    )


def read_processes(pids: Iterable[int]) -> dict[int, Process]:
    """Leaves out those that have just ended."""
    processes = {}
    for pid in pids:
        with suppress(FileNotFoundError, ProcessLookupError):
            processes[pid] = read_process(pid)
    return processes


def kibibytes(file: Path, field: str) -> int:
    """Read a line such as `VmHWM: 100 kB`."""
    return next(int(line.split()[1]) for line in file.read_text().splitlines() if line.startswith(f"{field}:"))


def busy_cores(seconds: float) -> float:
    """How many cores the whole machine keeps busy over the next `seconds`."""

    def busy_ticks() -> int:
        user, nice, system = map(int, Path("/proc/stat").read_text().split()[1:4])
        return user + nice + system

    before = busy_ticks()
    time.sleep(seconds)
    return (busy_ticks() - before) / _TICKS_PER_SECOND / seconds


class CpuSplit:
    """Where the machine's CPU time goes from now on: by program, and for the operator by process."""

    def __init__(self, operator: Callable[[], set[int]]) -> None:
        self._operator = operator
        self._before = _all_processes()

    def seconds(self) -> dict[str, float]:
        operator, processes = sorted(self._operator()), _all_processes()
        lab = family(processes, {int(PID_FILE.read_text()), os.getpid()})
        spent: defaultdict[str, float] = defaultdict(float)
        for pid, now in processes.items():
            before = self._before.get(pid, now._replace(cpu_seconds=0, ended_children_cpu_seconds=0))
            name = "the benchmark" if pid == os.getpid() else now.name
            if pid in operator:
                name = f"operator {operator.index(pid) + 1}: {name}"
            own, children = (name, f"{name}, ended children") if pid in lab else (OUTSIDE, OUTSIDE)
            spent[own] += now.cpu_seconds - before.cpu_seconds
            spent[children] += now.ended_children_cpu_seconds - before.ended_children_cpu_seconds
        return {name: round(spent[name], 2) for name in sorted(spent) if spent[name] >= _NEGLIGIBLE_SECONDS}


def family(processes: dict[int, Process], ancestors: set[int]) -> set[int]:
    """The ancestors and all their descendants."""
    children = {pid for pid, process in processes.items() if process.parent in ancestors} - ancestors
    return family(processes, ancestors | children) if children else ancestors


def _all_processes() -> dict[int, Process]:
    return read_processes(int(entry.name) for entry in Path("/proc").glob("[0-9]*"))


@dataclass(frozen=True)
class Container:
    """The cgroup of a container in the native lab, under either version of cgroups."""

    id: str
    root: Path = Path("/sys/fs/cgroup")

    def pids(self) -> set[int]:
        """Empty once the container has ended."""
        try:
            return set(map(int, self._read("memory", "cgroup.procs").split()))
        except OSError:
            return set()

    def cpu_seconds(self) -> float:
        if self._unified:
            return self._field("cpu.stat", "usage_usec") / 1e6
        return int(self._read("cpuacct", "cpuacct.usage")) / 1e9

    def working_set(self) -> int:
        """Bytes, as kubelet counts them: all that is charged to the container but its inactive page cache."""
        charged = self._read("memory", "memory.current" if self._unified else "memory.usage_in_bytes")
        return int(charged) - self._field("memory.stat", "inactive_file")

    def oom_kills(self) -> int:
        return self._field("memory.events" if self._unified else "memory.oom_control", "oom_kill")

    @property
    def _unified(self) -> bool:
        return (self.root / "cgroup.controllers").exists()

    def _field(self, file: str, name: str) -> int:
        return int(dict(line.split() for line in self._read("memory", file).splitlines())[name])

    def _read(self, controller: str, file: str) -> str:
        return (self.root / ("" if self._unified else controller) / "k8s.io" / self.id / file).read_text()
