"""Plays the SDK's part: fills a run's directory, starts the real front, and receives its events."""

import contextlib
import http.server
import itertools
import json
import os
import socketserver
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

FIXTURES = Path(__file__).with_name("fixtures")
PROJECT = Path(__file__).parents[3]
FRONT = PROJECT / "runtime/runner/bin/ansible-runner"
PATIENCE = 60


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)
    return value


def json_lines(file):
    lines = file.read_text().split("\n")[:-1] if file.exists() else []
    return [json.loads(line) for line in lines if line.startswith("{")]


def children_of(pid):
    """Zombies too."""
    return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def scrape(port, name, **labels):
    with urllib.request.urlopen(f"http://127.0.0.1:{port}/metrics") as response:
        families = text_string_to_metric_families(response.read().decode())
    samples = [sample for family in families for sample in family.samples if sample.name == name]
    return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())


def mark_unsafe(value):
    if isinstance(value, dict):
        return {key: mark_unsafe(member) for key, member in value.items()}
    if isinstance(value, list):
        return [mark_unsafe(member) for member in value]
    return {"__ansible_unsafe": value} if isinstance(value, str) else value


class _EventHandler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        self.server.events.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_):
        pass


class Reconcile:
    def __init__(self, runner, ident, role, spec, kind, namespace, name):
        self._runner = runner
        self._key = {"kind": kind, "namespace": namespace, "name": name}
        self._journal = runner.home / f"journal-{ident}"
        self.directory = runner.runs / "example.com/v1" / kind / namespace / name
        socket = str(runner.home / f"events-{ident}")
        self._server = socketserver.ThreadingUnixStreamServer(socket, _EventHandler)
        self._server.events = self.events = []
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        meta = {"namespace": namespace, "name": name}
        files = {
            "env/extravars": json.dumps(
                {**mark_unsafe(spec), "ansible_operator_meta": meta, "journal": str(self._journal)}
            ),
            "env/settings": json.dumps({"runner_http_url": socket, "runner_http_path": "/events/"}),
            "env/envvars": json.dumps({"KUBECONFIG": "/proxy"}),
            "inventory/hosts": f"localhost ansible_connection=local ansible_python_interpreter={sys.executable}",
        }
        for path, text in files.items():
            (self.directory / path).parent.mkdir(parents=True, exist_ok=True)
            (self.directory / path).write_text(text)
        options = f"--rotate-artifacts 20 --role {role} --hosts localhost -i {ident} --role-skip-facts".split()
        self.front = subprocess.Popen(
            [FRONT, "run", self.directory, *options, "--roles-path", f"{runner.roles}/"],
            env={"MESHWRIGHT_INBOX": runner.scratch},
            stderr=subprocess.PIPE,
            text=True,
        )

    def finish(self):
        assert self.front.wait(PATIENCE) == 0, self.front.stderr.read()
        (self.directory / "artifacts/latest").unlink(missing_ok=True)
        (self.directory / "artifacts/latest").symlink_to("gone")
        return self

    def close(self):
        self.front.kill()
        self.front.communicate()
        self._server.shutdown()
        self._server.server_close()

    @property
    def requests(self):
        return json_lines(self._journal)

    @property
    def line(self):
        """The latest log line about this object."""
        return [line for line in self._runner.log if self._key.items() <= line.items()][-1]

    @property
    def verdict(self):
        """What the SDK's reconciler makes of the events."""
        failed = finished = False
        for event in self.events:
            name, data = event.get("event"), event.get("event_data", {})
            if data.get("task_action") == "requeue_after" and name != "runner_on_failed" and "res" in data:
                return f"requeue {data['res']['period']}"
            failed |= name == "runner_on_failed" and not data.get("ignore_errors")
            finished |= name == "playbook_on_stats"
        return "success" if finished and not failed else "retry" if finished else "no verdict"


class Runner(contextlib.ExitStack):
    def __init__(self, names, roles=FIXTURES / "roles", **environ):
        super().__init__()
        # pytest's own directories are too deep for the address of a Unix socket.
        self.home = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self.roles, self.runs, self.scratch = roles, self.home / "runs", self.home / "scratch"
        self.scratch.mkdir()
        self.log_file = self.home / "log"
        self._idents = itertools.count()
        self.process = subprocess.Popen(
            [sys.executable, FIXTURES / "serve.py", self.scratch, *(roles / name for name in names)],
            env={
                "PATH": f"{Path(sys.executable).parent}:{os.defpath}",
                "HOME": self.home,
                "LANG": "C.UTF-8",
                "PYTHONPATH": PROJECT,
                "ANSIBLE_CONFIG": PROJECT / "ansible.cfg",
                "ANSIBLE_ACTION_PLUGINS": FIXTURES / "actions",
                "OPERATOR_NAMESPACE": "tailscale",
                **environ,
            },
            stdout=subprocess.PIPE,
            stderr=self.enter_context(self.log_file.open("w")),
        )
        self.callback(self.process.communicate, timeout=PATIENCE)
        self.callback(self.process.terminate)
        self.port = int(self.process.stdout.readline() or 0)

    def start(self, role, spec=None, *, kind="Widget", namespace="shop", name=None):
        assert self.port, self.log_file.read_text()
        ident = next(self._idents)
        reconcile = Reconcile(self, ident, role, spec or {}, kind, namespace, name or f"object-{ident}")
        self.callback(reconcile.close)
        return reconcile

    def run(self, role, spec=None, **identity):
        return self.start(role, spec, **identity).finish()

    def announce_deletion(self, kind, namespace, name):
        (self.scratch / "messages").write_text(f"4\0deleted\0{kind}\0{namespace}\0{name}\0")

    def metric(self, name, **labels):
        return scrape(self.port, f"meshwright_{name}", **labels)

    @property
    def log(self):
        return json_lines(self.log_file)

    @property
    def workers(self):
        return children_of(self.process.pid)
