"""The HTTP policy that all control servers share."""

import time
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any, TypedDict

import httpx2
import tenacity

from ..plans.names import Json
from . import sandbox
from .errors import CallError

_TIMEOUT = httpx2.Timeout(10, connect=5)
_ATTEMPTS = 3
# A longer wait becomes a requeue, so that it holds no worker.
_RETRY_BUDGET = 3.0
_LONGEST_RETRY_AFTER = 3600.0
_LONGEST_DETAIL = 300
_jitter = tenacity.wait_random_exponential(multiplier=0.2)


class ControlCall(TypedDict):
    operation: str
    status: int
    """0 when there was no answer."""
    seconds: float


class ControlError(CallError):
    def __init__(self, message: str, status: int = 0, retry_after: float = 0, explained: bool = False) -> None:
        super().__init__(message, "unavailable", status, retry_after)
        self.not_found = status == 404 and explained
        """A 404 with no JSON comes from something in front of the server, and proves nothing."""


@cache
def _connections() -> httpx2.Client:
    transport = sandbox.current.control if sandbox.current else None
    return httpx2.Client(timeout=_TIMEOUT, headers={"User-Agent": "meshwright"}, transport=transport)


@dataclass(frozen=True)
class ControlHttp:
    server: str
    """The server's name in messages."""
    url: str
    remedies: dict[int, str]
    calls: list[ControlCall]

    def call(
        self,
        operation: str,
        method: str,
        path: str,
        *,
        repeatable: bool,
        remedies: dict[int, str] | None = None,
        **request: Any,
    ) -> Json:
        """Only a repeatable call is retried after an error that leaves open whether it was carried out."""
        if remedies:
            particular = replace(self, remedies=self.remedies | remedies)
            return particular.call(operation, method, path, repeatable=repeatable, **request)

        def worth_retrying(error: BaseException) -> bool:
            return isinstance(error, ControlError) and (
                error.status == 429 or (repeatable and (error.status == 0 or error.status >= 500))
            )

        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(worth_retrying),
            wait=_pause,
            stop=tenacity.stop_after_attempt(_ATTEMPTS) | tenacity.stop_before_delay(_RETRY_BUDGET),
            reraise=True,
        )
        return retrying(self._attempt, operation, method, path, request)

    def require(self, operation: str, body: Json, key: str) -> None:
        if key not in body:
            raise self._unexpected(operation, key)

    def _unexpected(self, operation: str, missing: str) -> ControlError:
        return ControlError(f"{self.server}'s reply to {operation} has no {missing}. Check the URL {self.url}.")

    def text(self, operation: str, body: Any, *keys: str) -> str:
        """The string at `keys` in a reply."""
        for key in keys:
            body = body.get(key) if isinstance(body, dict) else None
        if not (body and isinstance(body, str)):
            raise self._unexpected(operation, ".".join(keys))
        return body

    def _attempt(self, operation: str, method: str, path: str, request: Json) -> Json:
        started, status = time.monotonic(), 0
        try:
            response = _connections().request(method, self.url + path, **request)
            status = response.status_code
        except httpx2.RequestError as error:
            detail = f": {error}" if isinstance(error, httpx2.ConnectError) else ""
            raise ControlError(
                f"{self.server} at {self.url} did not answer ({type(error).__name__}{detail}). "
                "Check the URL and the operator's network."
            ) from None
        finally:
            self.calls.append(ControlCall(operation=operation, status=status, seconds=time.monotonic() - started))
        body = _json_object(response)
        if response.is_success:
            return body
        # What a server says of its own faults often holds a request ID, which would change the status on every try.
        detail = str(body.get("message", ""))[:_LONGEST_DETAIL] if status < 500 and status != 429 else ""
        remedy = self.remedies.get(status, "It will be tried again.")
        message = (
            f"{self.server} answered {status} to {operation}{': ' if detail else ''}{detail.rstrip('.')}. {remedy}"
        )
        raise ControlError(message, status, _retry_after(response), explained=bool(body))


def has_passed(timestamp: object) -> bool:
    """Go writes a time that is not set as the year 1."""
    try:
        return datetime(2000, 1, 1, tzinfo=UTC) < datetime.fromisoformat(str(timestamp)) <= datetime.now(UTC)
    except (ValueError, TypeError):
        return False


def _json_object(response: httpx2.Response) -> Json:
    try:
        body = response.json()
    except ValueError:
        return {}
    # A server written in Go may send null for an empty list.
    if response.is_success and (body is None or isinstance(body, list)):
        return {"items": body or []}
    return body if isinstance(body, dict) else {}


def _retry_after(response: httpx2.Response) -> float:
    text = response.headers.get("Retry-After", "0")
    try:
        seconds = int(text) if text.isdigit() else (parsedate_to_datetime(text) - datetime.now(UTC)).total_seconds()
    except (ValueError, TypeError):
        return 0
    return min(max(seconds, 0), _LONGEST_RETRY_AFTER)


def _pause(state: tenacity.RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    return (error.failure["retry_after"] if isinstance(error, CallError) else 0) + _jitter(state)
