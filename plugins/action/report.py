"""Write a run's status and event, and hand its outcome to the runner."""

from ..plugin_utils.plans.names import Json
from ..plugin_utils.plans.outcome import Report
from ._api import ApiAction


class ActionModule(ApiAction):
    def perform(self, report: Report) -> Json:
        writer = self.writer()
        for change in report["writes"]:
            writer.write(change)
        return {key: value for key, value in report.items() if key != "writes"}
