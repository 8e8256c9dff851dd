"""Name the fields in which two objects differ."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from .merging import by_name

# Any other value may be a credential.
_SHOWN = re.compile(r"spec\.(replicas|externalName|template\.spec\.(serviceAccountName|\w+ontainers\[[^]]+\]\.image))")


def field_path(steps: Iterable[str | int], start: str = "") -> str:
    tail = "".join(f".{step}" if str(step).isidentifier() else f"[{step}]" for step in steps)
    return (start + tail).removeprefix(".")


def changed_fields(old: Any, new: Any, path: str = "") -> Iterator[str]:
    """Each starts with + for added, - for removed or ~ for changed."""
    if old == new:
        return
    if isinstance(old, dict | None) and isinstance(new, dict | None) and ((old and new) or _is_text_map(path)):
        old, new = old or {}, new or {}
        for name in sorted(old.keys() | new.keys()):
            yield from changed_fields(old.get(name), new.get(name), field_path([name], path))
    elif (before := by_name(old)) and (after := by_name(new)) and before != after:
        for name in before | after:
            yield from changed_fields(before.get(name), after.get(name), f"{path}[{name}]")
    elif old is None or new is None:
        yield f"{'+' if old is None else '-'} {path}"
    else:
        yield f"~ {path}: {old} -> {new}" if _SHOWN.fullmatch(path) else f"~ {path}"


def _is_text_map(path: str) -> bool:
    return path.rpartition(".")[2] in ("annotations", "labels", "data", "binaryData")
