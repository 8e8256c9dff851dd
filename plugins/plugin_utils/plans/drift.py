"""Whether an object is as we want it, and the write that makes it so."""

import json
import operator
from collections.abc import Callable, Mapping
from typing import Any

from .changes import Change, apply, patch
from .names import Json, without_managers

type Frozen = str
"""An object as JSON text, which passes through Ansible in one piece."""


def freeze(resource: Json) -> Frozen:
    return json.dumps(without_managers(resource) | {"status": None})


def thaw(frozen: Frozen | None) -> Json | None:
    return json.loads(frozen) if frozen else None


def covers(live: Any, wanted: Any, same_amounts: Callable[[Json, Json], bool] = operator.eq, field: str = "") -> bool:
    """The API server adds defaults, leaves out empty values and rewrites quantities."""
    if live == wanted:
        return True
    if live is None:
        return not wanted
    if field in ("sizeLimit", "divisor"):
        return same_amounts({"memory": live}, {"memory": str(wanted)})
    if isinstance(wanted, list):
        alike = isinstance(live, list) and len(live) == len(wanted)
        return alike and all(covers(one, other, same_amounts) for one, other in zip(live, wanted, strict=True))
    if not (isinstance(wanted, dict) and isinstance(live, dict)):
        return False
    if field in ("requests", "limits", "overhead"):
        return same_amounts(live, {key: str(value) for key, value in wanted.items()})
    return all(covers(live.get(key), value, same_amounts, key) for key, value in wanted.items())


def ensure(kind: str, namespace: str, name: str, live: Json | None, body: Json) -> list[Change]:
    """A merge patch replaces lists whole, so it also takes out what others have added to them."""
    if live is None:
        return [apply(kind, namespace, name, body)]
    return [] if covers(live, body) else [patch(kind, namespace, name, live["metadata"]["uid"], body)]


def ensure_config_map(
    namespace: str, name: str, live: Json | None, labels: Json, content: Mapping[str, str], field: str = "data"
) -> list[Change]:
    """Any other key is removed. In `labels`, None removes one."""
    body: Json = {key: dict.fromkeys(live[key]) for key in ("data", "binaryData") if live and key in live}
    body[field] = body.get(field, {}) | dict(content)
    kept = labels if live else {key: value for key, value in labels.items() if value is not None}
    return ensure("ConfigMap", namespace, name, live, body | {"metadata": {"labels": kept}})
