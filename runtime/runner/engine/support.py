"""What the resident runner refuses: whatever needs Ansible's strategy, other hosts or a terminal."""

from collections.abc import Iterable, Iterator
from typing import Any

from ansible.playbook.block import Block

_KEYWORDS = {
    "any_errors_fatal": "any_errors_fatal",
    "async_val": "async",
    "become": "become",
    "debugger": "debugger",
    "delegate_to": "delegate_to",
    "notify": "notify",
}
_ACTIONS = ("add_host", "group_by", "meta", "pause", "set_stats")


class UnsupportedError(ValueError):
    pass


def tasks_in(blocks: Iterable[Any]) -> Iterator[Any]:
    """The tasks that a role's author wrote, without those that Ansible adds for its strategy."""
    for entry in blocks:
        if isinstance(entry, Block):
            yield from tasks_in([*entry.block, *entry.rescue, *entry.always])
        elif not entry.implicit:
            yield entry


def require_support(task: Any) -> None:
    if feature := next(_unsupported_features(task), None):
        raise UnsupportedError(
            f"{task.get_path()}: the resident runner does not support {feature}; "
            "change the role, or set the Helm value runner.mode to stock"
        )


def _unsupported_features(task: Any) -> Iterator[str]:
    yield from (f"the keyword {keyword}" for attribute, keyword in _KEYWORDS.items() if getattr(task, attribute))
    if (action := task.action.removeprefix("ansible.builtin.").removeprefix("ansible.legacy.")) in _ACTIONS:
        yield f"the action {action}"
    if task.connection not in ("local", "ansible.builtin.local"):
        yield f"the connection {task.connection}"
    # Both rest on the strategy's record of which roles have run.
    if task._role.get_direct_dependencies() or (task._role.get_parents() and not task._role.from_include):
        yield "role dependencies"
    if task._role.from_include and not task._role._metadata.allow_duplicates:
        yield "allow_duplicates: false"
