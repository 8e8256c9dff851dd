"""Prometheus metrics, and the port that serves them."""

import asyncio
import contextlib

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, Counter, Gauge, Histogram, generate_latest

PORT = 8080
_SCRAPE_SECONDS = 10
_BUCKETS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60)

RECONCILES = Counter("meshwright_reconciles", "Finished reconciles.", ["kind", "outcome"])
DURATION = Histogram("meshwright_reconcile_duration_seconds", "Time spent in a worker.", ["kind"], buckets=_BUCKETS)
QUEUE_WAIT = Histogram("meshwright_queue_wait_seconds", "Time spent waiting for a worker.", ["kind"], buckets=_BUCKETS)
QUEUE_DEPTH = Gauge("meshwright_queue_depth", "Runs that wait for a worker.", ["kind"])
DEFERRED = Counter("meshwright_runs_deferred", "Runs put off because their lane was stuck.", ["kind"])
RUNNING = Gauge("meshwright_runs_in_progress", "Runs that hold a worker.", ["kind"])
WORKERS = Gauge("meshwright_workers", "Resident worker processes, busy or idle.")
CONTROL_CALLS = Counter("meshwright_control_calls", "Calls to control servers.", ["operation", "status"])
CONTROL_DURATION = Histogram(
    "meshwright_control_call_duration_seconds", "Duration of calls to control servers.", ["operation"], buckets=_BUCKETS
)
OBJECTS = Gauge("meshwright_objects", "Objects that have been reconciled and are not gone.", ["kind"])
READY_OBJECTS = Gauge("meshwright_ready_objects", "Objects whose last reconcile ended as done.", ["kind"])


async def answer_scrape(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    """prometheus_client's own server needs threads, and a process that forks must have none."""
    with contextlib.closing(writer), contextlib.suppress(OSError, EOFError, asyncio.LimitOverrunError):
        async with asyncio.timeout(_SCRAPE_SECONDS):
            request = await reader.readuntil(b"\r\n\r\n")
            found = request.startswith((b"GET /metrics ", b"GET /metrics?"))
            status, body = ("200 OK", generate_latest()) if found else ("404 Not Found", b"See /metrics\n")
            head = f"HTTP/1.0 {status}\r\nContent-Type: {CONTENT_TYPE_PLAIN_0_0_4}\r\nContent-Length: {len(body)}"
            writer.write(f"{head}\r\n\r\n".encode() + body)
            await writer.drain()
