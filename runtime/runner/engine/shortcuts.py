"""Spares Ansible the work that gives the same answer in every run."""

import copy
import functools
from typing import Any

from ansible.playbook.block import Block
from ansible.plugins.loader import filter_loader, test_loader
from ansible.template import AnsibleEnvironment
from jinja2 import Environment, nodes
from jinja2.utils import LRUCache

_compiled = LRUCache(2048)


def install() -> None:
    AnsibleEnvironment.compile = _compile_once
    nodes._FilterTestCommon.as_const = nodes.Expr.as_const
    for loader in (filter_loader, test_loader):
        loader.get = functools.cache(loader.get)
    Block.post_validate = lambda *_, **__: None


def _compile_once(environment: Any, source: Any, name: Any = None, filename: Any = None) -> Any:
    key = (source, environment.lexer, environment.finalize.__wrapped__, environment.autoescape)
    if key not in _compiled:
        _compiled[key] = Environment.compile(environment, source, name, filename)
    return _compiled[key]


def disposable_copy(task: Any) -> Any:
    """A copy for TaskExecutor, which overwrites a task's templates with their values."""
    if "_resident_prototype" not in vars(task):
        prototype = task.copy(exclude_parent=True)
        prototype._parent = task._parent
        prototype.squash()
        task._resident_prototype = prototype
    clone = object.__new__(type(task))
    vars(clone).update(vars(task._resident_prototype))
    clone.loop_control = copy.copy(clone.loop_control)
    return clone


def task_variables(play: Any, host: Any, task: Any) -> Any:
    return play.get_variable_manager().get_vars(play=play, host=host, task=task)
