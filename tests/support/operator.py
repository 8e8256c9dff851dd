"""The whole operator as a local process, under the chart's RBAC, on an API server that has no nodes."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from plugins.plugin_utils.plans.kinds import PROXY_KINDS
from plugins.plugin_utils.plans.names import MANAGED
from tests.support.control import ControlApi

ROOT = Path(__file__).parents[2]
USER = "system:serviceaccount:tailscale:meshwright"
CHILD_KINDS = "statefulsets,services,secrets,serviceaccounts,roles,rolebindings"


def install_chart(server, directory, *flags):
    """Return a kubeconfig for the operator's ServiceAccount."""
    server.kubectl("create", "namespace", "tailscale")
    manifests = subprocess.check_output(
        ["helm", "template", "meshwright", ROOT / "chart", "-n", "tailscale", *flags], text=True
    )
    server.kubectl("apply", "--server-side", "--filename=-", stdin=manifests)
    server.kubectl("wait", "--for=condition=Established", "crds", "--all")
    config = json.loads(server.kubeconfig.read_text())
    token = server.kubectl("create", "token", "meshwright", "-n", "tailscale").stdout
    config["users"][0]["user"] = {"token": token}
    (directory / "kubeconfig").write_text(json.dumps(config))
    return directory / "kubeconfig"


def operator_environ(kubeconfig, control, **extra):
    credential = kubeconfig.with_name("credential")
    credential.write_text("canary-credential")
    return os.environ | {
        "KUBECONFIG": str(kubeconfig),
        "OPERATOR_NAMESPACE": "tailscale",
        "OPERATOR_LOGIN_SERVER": control.url,
        "CLIENT_ID_FILE": str(credential),
        "CLIENT_SECRET_FILE": str(credential),
        "OPERATOR_SERVICE_ACCOUNT_NAME": "meshwright",
        "PROXY_IMAGE": "tailscale/tailscale:v1.102.5",
        **extra,
    }


@dataclass
class Operator:
    server: object
    control: ControlApi
    environ: dict
    log: Path
    process: subprocess.Popen | None = None

    @contextmanager
    def running(self):
        self.start()
        try:
            yield self
        finally:
            self.stop()

    def start(self):
        with self.log.open("a") as log:
            command = [sys.executable, "-m", "runtime"]
            self.process = subprocess.Popen(command, cwd=ROOT, env=self.environ, stdout=log, stderr=log)

    def stop(self):
        self.process.terminate()
        self.process.wait(60)

    def apply(self, manifest):
        return json.loads(
            self.server.kubectl("apply", "--server-side", "--filename=-", "-ojson", stdin=manifest).stdout
        )

    def get(self, manifest):
        assert self.process.poll() is None, self.log.read_text()
        metadata = manifest["metadata"]
        target = (manifest["kind"], metadata["name"], "-n", metadata.get("namespace", "default"))
        return json.loads(self.server.kubectl("get", *target, "-ojson").stdout)

    def delete(self, manifest):
        self.server.kubectl("delete", "--filename=-", "--timeout=60s", stdin=manifest)

    def ready(self, manifest):
        conditions = self.get(manifest).get("status", {}).get("conditions", [])
        return next((condition for condition in conditions if condition["type"] == "Ready"), {})

    def children(self, parent):
        labels = PROXY_KINDS[parent["kind"]].owner(parent).labels()
        return self.managed(",".join(map("=".join, labels.items())))

    def managed(self, selector=MANAGED, kinds=CHILD_KINDS):
        found = self.server.kubectl("get", kinds, "-n", "tailscale", "-l", selector, "-ojson").stdout
        return {item["kind"]: item for item in json.loads(found)["items"]}

    def warnings(self, manifest):
        selector = f"--field-selector=involvedObject.name={manifest['metadata']['name']},source=meshwright"
        return [
            event["message"]
            for event in json.loads(self.server.kubectl("get", "events", "-A", selector, "-ojson").stdout)["items"]
        ]

    def runs(self, manifest):
        return [
            line
            for line in _json_lines(self.log)
            if line.get("msg") == "reconciled" and line["name"] == manifest["metadata"]["name"]
        ]

    def requests(self):
        """All but the SDK's leader election: its Lease, and its event on winning."""
        events = [event for event in _json_lines(self.server.audit_log) if event["user"]["username"] == USER]
        return [
            event
            for event in events
            if "objectRef" in event and not event["objectRef"].get("name", "").startswith("meshwright")
        ]

    def writes(self):
        return [
            (event["verb"], event["objectRef"]["resource"], event["objectRef"].get("name"))
            for event in self.requests()
            if event["verb"] not in ("get", "list", "watch") and "dryRun" not in event["requestURI"]
        ]


def _json_lines(path):
    return [json.loads(line) for line in path.read_text().split("\n")[:-1] if line.startswith("{")]


def service(name, annotations=None, namespace="default", **spec):
    annotations = {"tailscale.com/expose": "true"} if annotations is None else annotations
    metadata = {"name": name, "namespace": namespace, "annotations": annotations}
    return {"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": {"ports": [{"port": 80}]} | spec}


def resource(kind, name, **spec):
    return {"apiVersion": "tailscale.com/v1alpha1", "kind": kind, "metadata": {"name": name}, "spec": spec}
