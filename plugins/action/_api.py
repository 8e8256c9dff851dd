"""What our action plugins share."""

from abc import abstractmethod
from typing import Any

from ansible.plugins.action import ActionBase

from ..plugin_utils.clients import sandbox
from ..plugin_utils.clients.control import Control, access_by_name, control
from ..plugin_utils.clients.control_http import ControlCall
from ..plugin_utils.clients.environment import load_settings
from ..plugin_utils.clients.errors import CallError
from ..plugin_utils.clients.kube import kube
from ..plugin_utils.clients.writer import Writer
from ..plugin_utils.plans.names import Json


class ApiAction(ActionBase):  # type: ignore[misc]
    """Runs in the controller's process. The runner logs `changes` and counts `control_calls`, even under no_log."""

    _requires_connection = False

    def run(self, tmp: None = None, task_vars: Json | None = None) -> Json:
        self.changes: list[str] = []
        self.control_calls: list[ControlCall] = []
        try:
            result = self.perform(**self._task.args)
        except CallError as error:
            result = {"failed": True, "msg": str(error), "failure": error.failure}
        return result | {"changed": bool(self.changes), "changes": self.changes, "control_calls": self.control_calls}

    @abstractmethod
    def perform(self, *args: Any, **kwargs: Any) -> Json:
        """Takes the task's arguments."""

    @property
    def check_mode(self) -> bool:
        return bool(self._task.check_mode)

    @property
    def withholds_writes(self) -> bool:
        return self.check_mode and not sandbox.current

    def writer(self) -> Writer:
        return Writer(kube(), self.withholds_writes, self.changes)

    def control(self, tailnet: str) -> Control:
        settings = load_settings()
        return control(kube(), settings, access_by_name(kube(), settings, tailnet), self.control_calls)
