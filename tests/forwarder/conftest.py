"""A real HAProxy, started by the container's own command, with its volumes as kubelet would lay them out."""

import json
import os
import socket
import ssl
import subprocess
import threading
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import mkdtemp

import pytest

from lab import certificates, programs
from lab.drivers.rootfs import LIBRARIES
from lab.netbird import hosts
from plugins.plugin_utils.plans.netbird import haproxy

POD_IPS = ("192.0.2.1", "2001:db8::1")
CLIENT_RESOLVER, CLUSTER_RESOLVER = "192.0.2.53", "192.0.2.54"
REPORT_PATH = "/api/v1/namespaces/routers/configmaps/report"
MOUNT = 'mount --bind run /run; mount --bind resolv.conf /etc/resolv.conf; exec "$@"'


@dataclass
class Pod:
    folder: Path
    names: dict[str, list[str] | None] = field(default_factory=dict)
    """What the NetBird client's resolver knows. It never answers for a name whose value is None."""
    report: dict[str, haproxy.State] | None = None
    token: str = "first"
    """The only one that the API server accepts."""
    refusals: int = 0
    process: subprocess.Popen | None = None

    @property
    def home(self):
        return self.folder / haproxy.HOME.lstrip("/")

    def mount(self, files):
        version = Path(mkdtemp(dir=self.folder))
        for name, text in files.items():
            (version / name).write_text(text)
        (self.home / "next").symlink_to(version)
        (self.home / "next").replace(self.home / "config")

    def use_resolver(self, address):
        (self.folder / "resolv.conf").write_text(f"search cluster.local\nnameserver {address}\n")

    def workers(self):
        return Path(f"/proc/{self.process.pid}/task/{self.process.pid}/children").read_text().split()

    def connect(self, rule, family=0):
        return socket.create_connection((POD_IPS[family], rule.listen), timeout=30)

    def fetch(self, rule, family=0):
        """The page behind a rule, or "" if the connection is turned away."""
        with suppress(ConnectionError), self.connect(rule, family) as connection:
            connection.sendall(b"GET / HTTP/1.0\r\n\r\n")
            return connection.makefile().read().rpartition("\n\n")[2].strip()
        return ""


@contextmanager
def serving(server):
    with server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="session", autouse=True)
def network():
    routes = subprocess.run(["ip", "route"], capture_output=True, check=True).stdout
    assert not routes, "run these tests through tests/forwarder/isolated, as `make forwarder` does"
    with (
        serving(hosts.TcpServer(("", 80), hosts.Page)),
        serving(hosts.TcpServer(("", 7), hosts.Echo)),
        serving(hosts.name_server(CLUSTER_RESOLVER, lambda query: hosts.respond(query, []))),
    ):
        yield


@pytest.fixture
def pod(tmp_path, eventually):
    pod = Pod(tmp_path)
    for volume in ("account", "sockets"):
        (pod.home / volume).mkdir(parents=True)
    (pod.home / "account/token").write_text(pod.token)
    pod.mount(haproxy.files([]))
    pod.use_resolver(CLIENT_RESOLVER)

    def answer(query):
        addresses = pod.names.get(hosts.name_in(query), [])
        return None if addresses is None else hosts.respond(query, addresses)

    with ExitStack() as stack:
        stack.enter_context(serving(hosts.name_server(CLIENT_RESOLVER, answer)))
        api_port = stack.enter_context(serving(api_server(pod))).server_port

        def start():
            pod.report = None
            pod.process = stack.enter_context(closing(Container(pod, api_port)))
            eventually(lambda: pod.report is not None or pod.process.poll() is not None, "the first report", 30)
            assert pod.process.poll() is None

        pod.start = start
        yield pod


@pytest.fixture
def forward(pod, eventually):
    """`forward(*rules)` replaces the rules, in a pod that it starts if need be, and waits until all are reported."""

    def forward(*rules):
        pod.mount(haproxy.files(rules))
        if pod.process is None:
            pod.start()
        eventually(lambda: pod.report.keys() == {rule.id for rule in rules}, "the rules", 30)
        return [pod.report[rule.id] for rule in rules]

    return forward


class Container(subprocess.Popen):
    def __init__(self, pod, api_port):
        prefix, spec = programs.install("haproxy"), haproxy.container("image", "report")
        fields = {"status.podIPs": ",".join(POD_IPS), "metadata.uid": "uid", "metadata.namespace": "routers"}
        env = {
            "PATH": f"{prefix}/usr/sbin:{os.defpath}",
            "LD_LIBRARY_PATH": str(prefix / LIBRARIES),
            "KUBERNETES_SERVICE_HOST": "127.0.0.1",
            "KUBERNETES_SERVICE_PORT": str(api_port),
        }
        for entry in spec["env"]:
            env[entry["name"]] = entry.get("value") or fields[entry["valueFrom"]["fieldRef"]["fieldPath"]]
        command = ["unshare", "--mount", "sh", "-ec", MOUNT, "sh", *spec["command"]]
        super().__init__(command, cwd=pod.folder, env=env)

    def close(self):
        self.terminate()
        self.wait()


def api_server(pod):
    class Handler(BaseHTTPRequestHandler):
        def do_PATCH(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            accepted = (self.path, self.headers["Authorization"]) == (REPORT_PATH, f"Bearer {pod.token}")
            if accepted:
                pod.report = haproxy.read_report(body["data"]["uid"])
            else:
                pod.refusals += 1
            self.send_response(200 if accepted else 401)
            self.end_headers()

        def log_message(self, *_):
            """Tests read the report instead."""

    certificate, key = pod.home / "account/ca.crt", pod.folder / "api.key"
    certificates.write_self_signed(certificate, key)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    return server
