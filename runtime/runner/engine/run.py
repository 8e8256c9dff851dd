"""One run of a play: the part of Ansible's linear strategy that a single local host needs."""

from collections.abc import Iterable
from types import SimpleNamespace
from typing import Any

from ansible import constants
from ansible.errors import AnsibleError, AnsibleParserError
from ansible.playbook.block import Block
from ansible.playbook.helpers import load_list_of_blocks
from ansible.playbook.included_file import IncludedFile
from ansible.utils.unsafe_proxy import wrap_var
from ansible.vars.clean import module_response_deepcopy, strip_internal_keys

from ..report import Report
from . import tasks
from .support import require_support, tasks_in


class _HostLostError(Exception):
    """Ends the play at once, without its rescue and always sections."""


class Run:
    def __init__(self, play: Any, host: Any) -> None:
        self._play = play
        self._host = host
        self._variables = play.get_variable_manager()
        self._report = Report()

    def execute(self, blocks: list[Any]) -> Report:
        try:
            succeeded = self._run_all(blocks, rescuable=False)
        except _HostLostError:
            succeeded = False
        if not succeeded:
            self._report.mark_failed()
        return self._report

    def _run_all(self, entries: Iterable[Any], *, rescuable: bool) -> bool:
        return all(
            self._run_block(entry, rescuable) if isinstance(entry, Block) else self._run_task(entry, rescuable)
            for entry in entries
        )

    def _run_block(self, block: Any, rescuable: bool) -> bool:
        succeeded = self._run_all(block.block, rescuable=rescuable or bool(block.rescue))
        if not succeeded and block.rescue:
            succeeded = self._run_all(block.rescue, rescuable=rescuable)
        return self._run_all(block.always, rescuable=rescuable) and succeeded

    def _run_task(self, original: Any, rescuable: bool) -> bool:
        if original.implicit:
            return True
        verdict = tasks.execute(original, self._play, self._host)
        task, result = verdict._task, verdict._result
        items = result.get("results", []) if task.loop or task.loop_with else [result]
        for item in items:
            self._report.add_result(task.action, item)

        succeeded = True
        if verdict.is_failed():
            succeeded = bool(task.ignore_errors)
            if not succeeded:
                self._fail(task, result, rescuable)
        elif verdict.is_unreachable():
            if not task.ignore_unreachable:
                self._fail(task, result, rescuable=False)
                raise _HostLostError
        elif not verdict.is_skipped():
            for item in items:
                self._keep_facts(task.action, item)
        if task.register:
            registered = strip_internal_keys(module_response_deepcopy(result))
            registered.pop("invocation", None)
            self._variables.set_nonpersistent_facts(self._host.name, {task.register: registered})
        if succeeded and task.action in constants._ACTION_ALL_INCLUDES:
            return self._run_includes(verdict, rescuable)
        return succeeded

    def _fail(self, task: Any, result: dict[str, Any], rescuable: bool) -> None:
        no_log = bool(task.no_log or result.get("_ansible_no_log"))
        self._report.add_error(task._ds.get("name") or task.action, result, no_log=no_log)
        if rescuable:
            failure = {"ansible_failed_task": wrap_var(task.serialize()), "ansible_failed_result": result}
            self._variables.set_nonpersistent_facts(self._host.name, failure)

    def _keep_facts(self, action: str, result: dict[str, Any]) -> None:
        if "ansible_facts" not in result or action in constants._ACTION_DEBUG:
            return
        facts = result["ansible_facts"]
        if action in constants._ACTION_INCLUDE_VARS:
            for name, value in facts.items():
                self._variables.set_host_variable(self._host.name, name, value)
            return
        if result.pop("_ansible_facts_cacheable", False) or action not in constants._ACTION_SET_FACT:
            self._variables.set_host_facts(self._host.name, facts.copy())
        if action in constants._ACTION_SET_FACT:
            self._variables.set_nonpersistent_facts(self._host.name, facts.copy())

    def _run_includes(self, verdict: Any, rescuable: bool) -> bool:
        try:
            blocks = included_blocks(self._play, verdict)
        except AnsibleParserError:
            raise
        except AnsibleError as error:
            self._fail(verdict._task, {"failed": True, "reason": str(error)}, rescuable=False)
            return False
        for task in tasks_in(blocks):
            require_support(task)
        return self._run_all(blocks, rescuable=rescuable)


def included_blocks(play: Any, verdict: Any) -> list[Any]:
    """Load what the result of an include_tasks or include_role asks for."""
    loader, variables = play.get_loader(), play.get_variable_manager()
    blocks = []
    for included in IncludedFile.process_include_results([verdict], SimpleNamespace(_play=play), loader, variables):
        include = included._task.copy(exclude_parent=True)
        include._parent = included._task._parent
        include.vars = include.vars | included._vars
        if included._is_role:
            blocks += include.get_block_list(play=play, variable_manager=variables, loader=loader)[0]
        else:
            blocks += load_list_of_blocks(
                loader.load_from_file(included._filename) or [],
                play=play,
                parent_block=include.build_parent_block(),
                role=include._role,
                loader=loader,
                variable_manager=variables,
            )
    return [block.filter_tagged_tasks({}) for block in blocks]
