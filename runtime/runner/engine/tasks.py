"""Runs one task with Ansible's TaskExecutor, in this process.

Ansible forks for each task, and lets the executor overwrite the task's templates with their values.
Here it gets copies, so that the loaded role stays as it was.
"""

import copy
import functools
from types import SimpleNamespace
from typing import Any, NamedTuple

from ansible.executor.task_executor import TaskExecutor
from ansible.executor.task_result import TaskResult
from ansible.playbook.base import FieldAttributeBase
from ansible.playbook.play_context import PlayContext
from ansible.playbook.task import Task
from ansible.plugins import loader as loaders
from ansible.vars.clean import module_response_deepcopy

_NO_CALLBACKS = SimpleNamespace(send_callback=lambda *_, **__: None)


def install() -> None:
    Task.post_validate = PlayContext.post_validate = _render_keywords_in_use
    PlayContext.copy = _shallow_copy


def execute(original: Any, play: Any, host: Any) -> Any:
    """Returns a TaskResult, whose task has its keywords rendered."""
    task = disposable_copy(original)
    manager = play.get_variable_manager()
    variables = _variables(task, play, host)
    executor_class = TaskExecutor if _needs_connection(task) else _ConnectionlessExecutor
    executor = executor_class(
        host, task, variables, _play_context(play), None, play.get_loader(), loaders, _NO_CALLBACKS, manager
    )
    return TaskResult(host, task, executor.run())


def disposable_copy(task: Any) -> Any:
    if "_resolved" not in vars(task):
        # Keywords that come from enclosing blocks are looked up once.
        resolved = task.copy(exclude_parent=True)
        resolved._parent = task._parent
        resolved.squash()
        resolved._known = {}
        task._resolved = resolved
    clone = _shallow_copy(task._resolved)
    clone.loop_control = copy.copy(clone.loop_control)
    return clone


def _render_keywords_in_use(owner: Any, templar: Any) -> None:
    """Ansible renders and converts some forty keywords, though most are at their defaults.

    It also renders the name of a task's block, in place, which nothing here reads.
    """
    state = vars(owner)
    owner.fattributes = {
        name: keyword
        for name, keyword, slot, default in _keywords(owner.__class__)
        if name == "args" or state.get(slot, default) != default
    }
    try:
        FieldAttributeBase.post_validate(owner, templar)
    finally:
        del owner.fattributes


@functools.cache
def _keywords(kind: Any) -> list[tuple[str, Any, str, Any]]:
    blank = kind()
    return [(name, keyword, f"_{name}", getattr(blank, name)) for name, keyword in kind.fattributes.items()]


def _shallow_copy(original: Any) -> Any:
    clone = object.__new__(type(original))
    vars(clone).update(vars(original))
    return clone


def _variables(task: Any, play: Any, host: Any) -> dict[str, Any]:
    manager = play.get_variable_manager()
    of_this_run = {**manager._nonpersistent_fact_cache.get(host.name, {}), **manager._extra_vars}
    of_the_role = _role_variables(task, play, host)
    # Where no name is shared, and no other source has added any, precedence has nothing to decide.
    unusual = manager._vars_cache or manager._fact_cache.get(host.name) or of_the_role.roles != play.roles
    if unusual or not of_this_run.keys().isdisjoint(of_the_role.variables):
        variables: dict[str, Any] = manager.get_vars(play=play, host=host, task=task)
        del variables["vars"]
    else:
        variables = of_the_role.variables | of_this_run
    # The rest belong to the role, and a plugin or template could change them in place.
    for name, value in variables.items():
        if isinstance(value, dict | list) and value is not of_this_run.get(name):
            variables[name] = module_response_deepcopy(value)
    return variables | {"vars": variables}


class _RoleVariables(NamedTuple):
    roles: list[Any]
    variables: dict[str, Any]


def _role_variables(task: Any, play: Any, host: Any) -> _RoleVariables:
    """What Ansible gives the task before a run has added anything."""
    known: _RoleVariables | None = task._known.get("variables")
    if known is None:
        blank = _shallow_copy(play.get_variable_manager())
        blank._extra_vars, blank._vars_cache, blank._nonpersistent_fact_cache, blank._fact_cache = {}, {}, {}, {}
        variables = blank.get_vars(play=play, host=host, task=task)
        del variables["vars"]
        known = task._known["variables"] = _RoleVariables(list(play.roles), variables)
    return known


@functools.cache
def _play_context(play: Any) -> Any:
    context = PlayContext(play)
    context.squash()
    return context


def _needs_connection(task: Any) -> bool:
    action = loaders.action_loader.get(task.action, class_only=True, collection_list=task.collections)
    return action is None or bool(action._requires_connection)


class _ConnectionlessExecutor(TaskExecutor):  # type: ignore[misc]
    """For actions that declare `_requires_connection = False`, one connection with default options will do."""

    def _get_connection(self, *_: Any) -> Any:
        return _unused_connection()

    def _set_connection_options(self, *_: Any) -> list[str]:
        return []


@functools.cache
def _unused_connection() -> Any:
    return loaders.connection_loader.get("local", PlayContext())
