"""Loads and compiles what a task will need, so that workers inherit it."""

import contextlib
import functools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ansible.plugins.loader import action_loader, module_loader
from ansible.template import AnsibleEnvironment, Templar, _escape_backslashes
from jinja2 import TemplateSyntaxError

from .tasks import disposable_copy

REHEARSAL = Path(__file__).absolute().with_name("rehearsal")


def warm(task: Any) -> None:
    disposable_copy(task)
    module_loader.find_plugin_with_context(task.action, collection_list=task.collections)
    action_loader.get(task.action, class_only=True, collection_list=task.collections)
    environment = Templar(task.get_loader()).environment
    role = task._role
    values = [task.name, task.args, task.loop, task.get_vars(), role.get_default_vars(), role.get_vars()]
    conditions = _strings([task.when, task.changed_when, task.failed_when, task.until])
    for source in (*_strings(values), *map(_as_template, conditions)):
        if "{{" in source or "{%" in source:
            _compile(environment, _escape_backslashes(source, environment))
    _warm_templates(Path(role._role_path, "templates"))


@functools.cache
def _warm_templates(directory: Path) -> None:
    # The template lookup renders in this kind of environment.
    environment = Templar(None).copy_with_new_env(environment_class=AnsibleEnvironment).environment
    for file in directory.rglob("*.j2"):
        _compile(environment, file.read_text(encoding="utf-8"))


def _compile(environment: Any, source: str) -> None:
    # The task that uses a broken template reports it, with its context.
    with contextlib.suppress(TemplateSyntaxError):
        environment.from_string(source)


def _as_template(condition: str) -> str:
    """As Ansible's Conditional spells it."""
    return f"{{% set __cres = {condition} %}}{{{{ [true if __cres else false, __cres.__class__.__name__] }}}}"


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _strings(member)
