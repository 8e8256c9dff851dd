"""Roles that are loaded once, before any fork, and run many times."""

import contextlib
import copy
import json
import logging
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ansible import constants, context
from ansible.errors import AnsibleError
from ansible.executor.task_result import TaskResult
from ansible.inventory.manager import InventoryManager
from ansible.parsing.ajson import AnsibleJSONDecoder
from ansible.parsing.dataloader import DataLoader
from ansible.playbook.play import Play
from ansible.plugins.loader import init_plugin_loader
from ansible.utils.context_objects import CLIArgs
from ansible.utils.display import Display
from ansible.vars.hostvars import HostVars
from ansible.vars.manager import VariableManager

from ..report import Report
from . import caches, tasks, walks, warming
from .run import Run, included_blocks
from .support import UnsupportedError, require_support, tasks_in

log = logging.getLogger("ansible")

_HOST = "localhost"
# ansible-playbook's defaults for the options that tasks and variables read.
_OPTIONS = {
    "become": False,
    "become_method": "sudo",
    "check": False,
    "connection": "local",
    "diff": False,
    "forks": 5,
    "skip_tags": (),
    "tags": ("all",),
    "verbosity": 0,
}


class Roles:
    """One for each process. Raises ValueError for a role that is broken or needs what is not supported."""

    def __init__(self, paths: list[Path], scratch: Path) -> None:
        context.CLIARGS = CLIArgs(_OPTIONS)
        Display.display = lambda _, message, *__, **___: log.debug("%s", message.strip())
        init_plugin_loader()
        for module in (caches, tasks, walks):
            module.install()
        loader = DataLoader()
        loader.set_basedir(str(scratch))
        inventory = InventoryManager(loader, parse=False)
        inventory.add_host(_HOST, "all")
        inventory.reconcile_inventory()
        host = inventory.get_host(_HOST)
        host.set_variable("ansible_connection", "local")
        host.set_variable("ansible_python_interpreter", sys.executable)
        variables = VariableManager(loader, inventory)
        HostVars(inventory, variables, loader)
        try:
            self._roles = {path: _Role(path, variables, host) for path in paths}
        except AnsibleError as error:
            raise ValueError(f"a role does not load: {error}") from error
        rehearsal = _Role(warming.REHEARSAL, variables, host).run("{}")
        if rehearsal.outcome != "done":
            raise ValueError(f"Ansible cannot run tasks here: {rehearsal.message}")

    def run(self, role: Path, extra_vars: str) -> Report:
        if role not in self._roles:
            return Report.failure("UnknownRole", f"the role {role} is not in watches.yaml")
        return self._roles[role].run(extra_vars)


class _Role:
    def __init__(self, path: Path, variables: Any, host: Any) -> None:
        self._path = path
        self._variables = variables
        self._host = host
        constants.DEFAULT_ROLES_PATH = [str(path.parent)]
        # The play that ansible-runner writes for --role.
        source = {"hosts": _HOST, "gather_facts": False, "roles": [{"name": path.name}]}
        self._play = Play.load(source, variable_manager=variables, loader=variables._loader)
        self._blocks = [block.filter_tagged_tasks({}) for block in self._play.compile()]
        with self._isolated():
            self._prepare(self._blocks, set())

    def run(self, extra_vars: str) -> Report:
        with self._isolated():
            self._variables._extra_vars = json.loads(extra_vars, cls=AnsibleJSONDecoder)
            try:
                return Run(self._play, self._host).execute(self._blocks)
            except (AnsibleError, UnsupportedError) as error:
                return Report.failure("RoleBroken", str(error))

    @contextlib.contextmanager
    def _isolated(self) -> Iterator[None]:
        """Undo all that a run leaves behind: its variables, and the roles that it included."""
        constants.DEFAULT_ROLES_PATH = [str(self._path.parent)]
        play = self._play
        roles, handlers = list(play.roles), list(play.handlers)
        role_cache = {name: copy.copy(entries) for name, entries in play.role_cache.items()}
        try:
            yield
        finally:
            play.roles, play.handlers, play.role_cache = roles, handlers, role_cache
            self._variables._extra_vars = {}
            self._variables._nonpersistent_fact_cache.clear()
            self._variables._vars_cache.clear()
            self._variables.clear_facts(_HOST)

    def _prepare(self, blocks: list[Any], seen: set[str]) -> None:
        """Check and warm each task, and follow the includes whose target is known already."""
        for task in tasks_in(blocks):
            require_support(task)
            warming.warm(task)
            if task.action in constants._ACTION_ALL_INCLUDES and task.get_path() not in seen:
                seen.add(task.get_path())
                self._prepare(self._literal_include(task), seen)

    def _literal_include(self, task: Any) -> list[Any]:
        if "{{" in str(task.args):
            return []
        include = tasks.disposable_copy(task)
        include.loop = None
        arguments = dict(task.args)
        result = {"include": arguments.pop("_raw_params", None), "include_args": arguments}
        return included_blocks(self._play, TaskResult(self._host, include, result))
