"""A fake of NetBird's management API, over HTTP, with faults on demand. docs/lab.md describes it."""

import json
import secrets
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from lab.netbird import bodies
from lab.netbird.account import Account, ApiError
from lab.netbird.routes import Routes, parse


class Fault(bodies.Body):
    match: str = ""
    """Any part of `METHOD /path`."""
    status: int = 0
    """0 closes the connection without a reply."""
    times: int = 1
    after: bool = False
    """Carry the call out first, so that only its reply is lost."""


class Faults(bodies.Body):
    errors: list[Fault]


def _new_token() -> str:
    return f"nbp_{secrets.token_hex(18)}"


@dataclass
class Api:
    token: str = field(default_factory=_new_token)
    admin_token: str = field(default_factory=_new_token)
    """Its calls are neither logged nor failed."""
    url: str = ""
    account: Account = field(default_factory=Account)
    faults: list[Fault] = field(default_factory=list)
    calls: list[str] = field(default_factory=list)
    """Each call made with `token`, as `METHOD /path`, failed ones included."""
    lock: threading.Lock = field(default_factory=threading.Lock)

    def admin(self, method: str, target: str, body: object = None) -> Any:
        """Make a call as an administrator would, and return its result."""
        return self.answer(method, target, f"Token {self.admin_token}", json.dumps(body).encode())

    def answer(self, method: str, target: str, authorization: str, content: bytes) -> Any:
        url = urlsplit(target)
        call = f"{method} {url.path}"
        scheme, _, token = authorization.partition(" ")

        def carry_out() -> Any:
            return Routes(self.account).answer(method, url.path, dict(parse_qsl(url.query)), content)

        with self.lock:
            if call == "POST /client/login":  # Stands in for the gRPC service.
                return self.account.log_in(parse(bodies.Login, content))
            if scheme.lower() not in ("token", "bearer") or token not in (self.token, self.admin_token):
                raise ApiError(401, "token invalid")
            if token == self.admin_token:
                return self._serve_admin(call, content) if url.path.startswith("/admin/") else carry_out()

            self.calls.append(call)
            fault = next((fault for fault in self.faults if fault.times and fault.match in call), None)
            if fault is None:
                return carry_out()
            fault.times -= 1
            if fault.after:
                carry_out()
            raise ApiError(fault.status, "too many requests" if fault.status == 429 else "injected fault")

    def _serve_admin(self, call: str, content: bytes) -> Any:
        match call:
            case "PUT /admin/faults":
                self.faults = parse(Faults, content).errors
            case "GET /admin/calls":
                return Counter(self.calls)
            case "DELETE /admin/calls":
                self.calls.clear()
            case _:
                raise ApiError(404, "page not found")
        return {}


def http_server(api: Api, address: str, port: int) -> ThreadingHTTPServer:
    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def reply(self) -> None:
            content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            try:
                status, body = 200, api.answer(self.command, self.path, self.headers.get("Authorization", ""), content)
            except ApiError as error:
                status, body = error.status, {"message": str(error), "code": error.status}
            if not status:
                self.close_connection = True
                return
            encoded = json.dumps(body).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(encoded)))
            self.end_headers()
            self.wfile.write(encoded)

        do_GET = do_POST = do_PUT = do_DELETE = reply  # noqa: N815

        def log_message(self, format: str, *arguments: Any) -> None:
            """`calls` is the log."""

    return ThreadingHTTPServer((address, port), Handler)


@contextmanager
def running_api() -> Iterator[Api]:
    """An empty account, served on loopback."""
    api = Api()
    with http_server(api, "127.0.0.1", 0) as server:
        api.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield api
        finally:
            server.shutdown()
