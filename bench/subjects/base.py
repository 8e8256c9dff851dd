"""What the benchmark asks of an operator."""

from typing import Protocol


class Subject(Protocol):
    def version(self) -> str: ...

    def start(self) -> float:
        """Start the operator and wait until it may reconcile. Returns when its process started, on the wall clock."""

    def stop(self) -> None:
        """Stop the operator, if it runs, and wait until it is gone."""

    def check(self) -> None:
        """Raise LabError if a started operator has died, or lost a process for lack of memory."""

    def pids(self) -> set[int]: ...

    def cpu_seconds(self) -> float: ...

    def memory(self) -> int:
        """Bytes. The highest reading counts."""
