"""Runs each of a play's roles once for every object of its kind, and again until all have settled.

The stock strategy forks for each task, which would lose the overlay and cost a second a run.
"""

import sys
import time
from typing import Any

from ansible.errors import AnsibleError
from ansible.plugins.strategy import StrategyBase
from ansible_collections.meshwright.core.plugins.plugin_utils.clients import sandbox  # type: ignore[import-untyped]
from lightkube import ConfigError

from plugins.plugin_utils.plans.names import Json
from previewer import PreviewError
from previewer.job import Answer, Job
from previewer.session import Session
from runtime.runner.engine import caches, tasks, walks
from runtime.runner.engine.run import Run
from runtime.runner.report import Report


class StrategyModule(StrategyBase):  # type: ignore[misc]
    def run(self, iterator: Any, play_context: Any) -> Any:
        play, job = iterator._play, Job.model_validate_json(sys.stdin.buffer.read())
        if not play.check_mode:
            raise AnsibleError("A preview needs --check.")
        for module in (caches, tasks, walks):
            module.install()
        # No pod reacts here, so if time passed, roles would take the proxies for stuck and step in.
        started = time.time()
        time.time = lambda: started
        host, variables = self._inventory.get_host("localhost"), self._variable_manager
        blocks = {role.get_name(): role.compile(play) for role in play.get_roles() if not role.from_include}

        def run_role(role: str, extra_vars: Json) -> Report:
            variables._extra_vars = walks.mark_unsafe(extra_vars)
            variables._nonpersistent_fact_cache.clear()
            return Run(play, host).execute(blocks[role])

        try:
            session = Session(job)
            sandbox.current = sandbox.Sandbox(
                session.simulation.api, session.control, session.read_credential, session.resolv_conf
            )
            answer = session.answer(run_role)
        except (PreviewError, ConfigError) as error:
            answer = Answer(error=str(error))
        job.answer_file.write_text(answer.model_dump_json())
        return self._tqm.RUN_OK
