"""Under the stock runner, this callback gathers the report that a resident worker would return."""

import os
from pathlib import Path
from typing import Any

from ansible.executor import task_result
from ansible.plugins.callback import CallbackBase

from runtime.runner.report import PUBLIC_KEYS, Report
from runtime.runner.stock import REPORT_VARIABLE

# Callbacks see only these keys of a result under no_log.
task_result._PRESERVE += PUBLIC_KEYS


class CallbackModule(CallbackBase):  # type: ignore[misc]
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NAME = "meshwright_report"

    def __init__(self) -> None:
        super().__init__()
        self._report = Report()

    def v2_runner_on_ok(self, result: Any) -> None:
        self._report.add_result(result._task.action, result._result)

    v2_runner_item_on_ok = v2_runner_item_on_failed = v2_runner_on_ok

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        self.v2_runner_on_ok(result)
        if not ignore_errors:
            task = result._task
            self._report.add_error(
                task._ds.get("name") or task.action, result._result, no_log="censored" in result._result
            )

    def v2_runner_on_unreachable(self, result: Any) -> None:
        self.v2_runner_on_failed(result, result._task.ignore_unreachable)

    def v2_playbook_on_stats(self, stats: Any) -> None:
        if stats.failures or stats.dark:
            self._report.mark_failed()
        Path(os.environ[REPORT_VARIABLE]).write_bytes(self._report.to_json())
