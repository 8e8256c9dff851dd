"""Runs each request with the real `ansible-runner`, which starts `ansible-playbook`."""

import asyncio
import os
import shutil
import signal
from pathlib import Path

from .. import processes
from .report import Report
from .request import Request

REPORT_VARIABLE = "MESHWRIGHT_REPORT_FILE"
_PACKAGE = Path(__file__).absolute().parent
# On SIGTERM, ansible-runner ends the playbook's session at its next poll, which is up to five seconds away.
_CANCEL_SECONDS = 6


class StockBackend:
    posts_events = True

    async def run(self, request: Request, reaper: processes.Reaper) -> Report:
        report_file = request.artifacts / "report.json"
        environ = {
            **os.environ,
            "ANSIBLE_CALLBACK_PLUGINS": str(_PACKAGE / "engine/callbacks"),
            "PYTHONPATH": str(_PACKAGE.parents[1]),
            REPORT_VARIABLE: str(report_file),
        }
        # The last --rotate-artifacts wins. Rotating would trip over the SDK's dangling link to the latest run.
        pid = processes.spawn(["ansible-runner", *request.arguments, "--rotate-artifacts", "0"], environ)
        exited = reaper.watch(pid)
        try:
            ending = processes.describe_exit(await asyncio.shield(exited))
            if report_file.exists():
                return Report.from_json(report_file.read_bytes())
            return Report.failure("WorkerDied", f"ansible-runner {ending}: {_last_error(request)}")
        finally:
            if not exited.done():
                processes.signal_group(pid, signal.SIGTERM)
                await asyncio.wait([exited], timeout=_CANCEL_SECONDS)
                processes.signal_group(pid)
            shutil.rmtree(request.artifacts, ignore_errors=True)

    async def close(self) -> None:
        """No process outlives its run."""


def _last_error(request: Request) -> str:
    output = request.artifacts / "stdout"
    lines = output.read_text(errors="replace").splitlines() if output.exists() else []
    return next((line for line in reversed(lines) if "ERROR!" in line), "the play did not finish")
