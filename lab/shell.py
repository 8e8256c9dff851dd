"""Commands, waiting and progress. Standard library only: this also runs before the project's Python exists."""

import fcntl
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from string import Template

Argument = str | Path

_open_steps: list[float] = []


class LabError(Exception):
    """A failure whose message is all that the user needs."""


def run(*command: Argument, stdin: str = "", cwd: Path | None = None, env: Mapping[str, str] | None = None) -> str:
    """Return a command's output. Pass secrets by stdin: a failure quotes the command line."""
    try:
        result = subprocess.run(
            command, input=stdin, cwd=cwd, env={**os.environ, **(env or {})}, capture_output=True, text=True
        )
    except FileNotFoundError as error:
        raise LabError(f"{command[0]} is not installed; docs/lab.md lists what the lab needs") from error
    if result.returncode:
        raise LabError(f"`{' '.join(map(str, command))}` failed:\n{result.stdout}{result.stderr}".rstrip())
    return result.stdout


def succeeds(*command: Argument) -> bool:
    try:
        run(*command)
    except LabError:
        return False
    return True


def wait_for(what: str, condition: Callable[[], bool], timeout: float = 120) -> None:
    deadline = time.monotonic() + timeout
    while not condition():
        if time.monotonic() > deadline:
            raise LabError(f"gave up waiting for {what} after {timeout:.0f} s")
        time.sleep(0.2)


@contextmanager
def step(title: str) -> Iterator[None]:
    indent = "    " * len(_open_steps)
    print(f"{indent}==> {title}", file=sys.stderr, flush=True)
    _open_steps.append(time.monotonic())
    try:
        yield
    finally:
        started = _open_steps.pop()
    print(f"{indent}    done in {time.monotonic() - started:.1f} s", file=sys.stderr, flush=True)


@contextmanager
def exclusive(lock_file: Path) -> Iterator[None]:
    """Make other commands, from any checkout, wait their turn."""
    lock_file.parent.mkdir(parents=True, exist_ok=True)
    with lock_file.open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def render(template: Path, **values: object) -> str:
    """Fill in a file's ${placeholders}."""
    return Template(template.read_text()).substitute(values)
