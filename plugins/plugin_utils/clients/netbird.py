"""NetBird's management API."""

import os
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from ..plans.names import Json
from ..plans.netbird.plan import Call
from ..plans.netbird.settings import NetBirdSettings, parse_netbird_settings
from .control_http import ControlCall, ControlError, ControlHttp
from .environment import read_credential

_REMEDIES = {
    400: "If something in NetBird still uses it, remove that use. It will be tried again.",
    401: "Check the access token in the Secret that the Helm value netbird.tokenSecret names. It may have expired.",
    403: "The access token's user needs the role Admin.",
    404: "Check the Helm value netbird.managementURL.",
    422: "Correct the spec.",
    429: "The token's rate limit is reached, so the operator waits and tries again.",
}
_METHODS = {"create": "POST", "update": "PUT", "delete": "DELETE"}


def load_netbird_settings() -> NetBirdSettings:
    return parse_netbird_settings(os.environ)


class NetBird:
    def __init__(self, settings: NetBirdSettings, calls: list[ControlCall]) -> None:
        self._http = ControlHttp("NetBird", settings["url"], _REMEDIES, calls)

    def get(self, noun: str, path: Sequence[str], remote_id: str) -> Json | None:
        """None if there is no such object, or no ID to ask for."""
        reply = self._unless_missing(f"get-{noun}", "GET", [*path, remote_id]) if remote_id.strip(".") else None
        if reply is not None:
            self._http.text(f"get-{noun}", reply, "id")
        return reply

    def items(self, noun: str, path: Sequence[str], **query: str) -> list[Json]:
        """NetBird answers 404 for what is under a deleted parent, and for a query that matches nothing."""
        operation = f"list-{noun}s"
        send = self._unless_missing if query or len(path) > 2 else self._send
        if (reply := send(operation, "GET", path, params=query)) is None:
            return []
        self._http.require(operation, reply, "items")
        return list(reply["items"])

    def perform(self, call: Call, *wanted: str) -> list[str]:
        """Return the wanted fields of the reply."""
        operation, method = f"{call['verb']}-{call['noun']}", _METHODS[call["verb"]]
        send = self._unless_missing if method == "DELETE" else self._send
        reply = send(operation, method, call["path"], json=call["body"])
        return [self._http.text(operation, reply, field) for field in wanted]

    def _unless_missing(self, operation: str, method: str, path: Sequence[str], **request: Any) -> Json | None:
        try:
            return self._send(operation, method, path, **request)
        except ControlError as error:
            if error.not_found:
                return None
            raise

    def _send(self, operation: str, method: str, path: Sequence[str], **request: Any) -> Json:
        headers = {"Authorization": f"Token {read_credential('NETBIRD_TOKEN_FILE')}", "Accept": "application/json"}
        address = "/api/" + "/".join(quote(part, safe="") for part in path)
        return self._http.call(operation, method, address, repeatable=method != "POST", headers=headers, **request)
