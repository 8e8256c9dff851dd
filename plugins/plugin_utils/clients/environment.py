"""What the operator reads from its pod: settings and credentials."""

import os
from functools import cache
from pathlib import Path

from ..plans.settings import Settings, parse_settings
from . import sandbox
from .errors import CallError


def load_settings() -> Settings:
    return parse_settings(os.environ, sandbox.current.resolv_conf if sandbox.current else _resolv_conf())


@cache
def _resolv_conf() -> str:
    path = Path("/etc/resolv.conf")
    return path.read_text(errors="replace") if path.exists() else ""


def read_credential(variable: str, default_path: str = "") -> str:
    """Read the file that a variable names. It is read at every use, so a rotated credential needs no restart."""
    path = os.environ.get(variable) or default_path
    if sandbox.current:
        return sandbox.current.read_credential(path)
    try:
        value = Path(path).read_text(errors="replace").strip()
    except OSError as error:
        raise CallError(f"Cannot read the credential file {path!r} ({variable}): {error.strerror}.") from None
    if not (value and value.isascii() and value.isprintable()):
        raise CallError(f"The credential file {path!r} ({variable}) must hold one line of ASCII. Check its Secret.")
    return value
