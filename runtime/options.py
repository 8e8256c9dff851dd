"""The environment variables that steer the pod's processes."""

from collections.abc import Mapping
from dataclasses import dataclass

RESIDENT_WORKERS = 8
STOCK_WORKERS = 5


@dataclass(frozen=True)
class Options:
    namespace: str
    logging: str
    resident: bool
    workers: int
    deadline_seconds: int


def load_options(environ: Mapping[str, str]) -> Options:
    """Raises ValueError, naming the variable, for a value that makes no sense."""
    namespace = environ.get("OPERATOR_NAMESPACE", "").strip()
    if not namespace:
        raise ValueError("OPERATOR_NAMESPACE must name the namespace that the operator runs in")
    resident = _choice(environ, "MESHWRIGHT_RUNNER", "resident", "stock") == "resident"
    return Options(
        namespace=namespace,
        logging=_choice(environ, "OPERATOR_LOGGING", "info", "debug", "dev"),
        resident=resident,
        workers=_count(environ, "MESHWRIGHT_WORKERS", RESIDENT_WORKERS if resident else STOCK_WORKERS),
        deadline_seconds=_count(environ, "MESHWRIGHT_RUN_DEADLINE_SECONDS", 120),
    )


def _choice(environ: Mapping[str, str], name: str, default: str, *others: str) -> str:
    value = environ.get(name, "").strip().lower() or default
    if value not in (default, *others):
        raise ValueError(f"{name} is {environ[name]!r}; use one of {', '.join((default, *others))}")
    return value


def _count(environ: Mapping[str, str], name: str, default: int) -> int:
    value = environ.get(name, "").strip() or str(default)
    if not value.isdecimal() or int(value) < 1:
        raise ValueError(f"{name} is {environ[name]!r}; use a whole number, 1 or more")
    return int(value)
