"""A scripted control API on loopback, for tests that start no proxy."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    call: str
    authorization: str
    body: str


@dataclass
class ControlApi:
    url: str = ""
    requests: list[Request] = field(default_factory=list)
    script: dict[str, list] = field(default_factory=dict)
    """Replies to use first, by "METHOD /path": a status, a body and optionally headers."""
    services: dict[str, dict] = field(default_factory=dict)
    devices: dict[str, dict] = field(default_factory=dict)

    def calls(self, ending=""):
        return [request.call for request in self.requests if request.call.endswith(ending)]

    def answer(self, request):
        self.requests.append(request)
        if self.script.get(request.call):
            return self.script[request.call].pop(0)
        serial = len(self.requests)
        if "/oauth/" in request.call:
            return 200, {"access_token": f"canary-token-{serial}", "expires_in": 3600}
        if request.call.endswith("/keys"):
            return 200, {"key": f"canary-key-{serial}"}
        if request.call.endswith("/preauthkey"):
            return 200, {"preAuthKey": {"key": f"canary-key-{serial}"}}
        if "/vip-services" in request.call:
            return self._on_service(request, serial)
        if request.call.startswith("GET /api/v2/tailnet/-/devices"):
            return 200, {"devices": list(self.devices.values())}
        if request.call.startswith("DELETE /api/v2/device/"):
            self.devices.pop(request.call.rpartition("/")[2], None)
        if request.call.startswith("GET /api/v2/device/"):
            device = self.devices.get(request.call.rpartition("/")[2].partition("?")[0])
            return (200, device) if device else (404, {"message": "not found"})
        return 200, {}

    def _on_service(self, request, serial):
        method, name = request.call.split()[0], request.call.partition("/vip-services")[2].lstrip("/")
        if not name:
            return 200, {"vipServices": list(self.services.values())}
        if method == "PUT":
            fresh = {"addrs": [f"100.100.{serial // 256}.{serial % 256}", f"fd7a:115c:a1e0::{serial}"]}
            self.services[name] = ({} if name in self.services else fresh) | json.loads(request.body)
        if name not in self.services:
            return 404, {"message": "not found"}
        return 200, self.services.pop(name) if method == "DELETE" else self.services[name]


@contextmanager
def running_control_api():
    api = ControlApi()

    class Handler(BaseHTTPRequestHandler):
        def reply(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            status, content, *headers = api.answer(
                Request(f"{self.command} {self.path}", self.headers["Authorization"], body)
            )
            self.send_response(status)
            for name, value in dict(*headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write((content if isinstance(content, str) else json.dumps(content)).encode())

        do_GET = do_POST = do_PUT = do_DELETE = reply  # noqa: N815

        def log_message(self, *_):
            """Tests read `requests` instead."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        api.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield api
        server.shutdown()
