"""Tells the SDK how a run ended, in as few of ansible-runner's events as it needs."""

import asyncio
import contextlib
import json
from datetime import UTC, datetime
from typing import Any

from .report import REQUEUE_ACTION, Report
from .request import Request

_TIMEOUT_SECONDS = 10


async def send_verdict(request: Request, report: Report) -> None:
    """Returns once the SDK has taken the events. The front must not exit before that."""
    reader, writer = await asyncio.open_unix_connection(request.events_socket)
    with contextlib.closing(writer):
        async with asyncio.timeout(_TIMEOUT_SECONDS):
            for number, (name, data) in enumerate(_events(report)):
                created = datetime.now(UTC).isoformat(timespec="microseconds")
                event = {"uuid": f"{request.ident}-{number}", "event": name, "event_data": data, "created": created}
                body = json.dumps(event)
                writer.write(
                    f"POST {request.events_path} HTTP/1.1\r\nHost: sdk\r\nContent-Type: application/json\r\n"
                    f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
                )
                status = (await reader.readuntil(b"\r\n\r\n")).split()[1]
                if status != b"204":
                    raise ConnectionError(f"the SDK answered {name} with status {status.decode()}")


def _events(report: Report) -> list[tuple[str, dict[str, Any]]]:
    events: list[tuple[str, dict[str, Any]]] = []
    # Under the stock runner the SDK counts a rescued failure too, and retries. Roles get the same here.
    if report.errors:
        events.append(("runner_on_failed", {"res": {"msg": report.errors[-1]}}))
    if report.requeue_after:
        events.append(("runner_on_ok", {"task_action": REQUEUE_ACTION, "res": {"period": report.requeue_after}}))
    return [*events, ("playbook_on_stats", {})]
