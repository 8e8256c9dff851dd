"""The entry point with the real waker, SDK and API server, and the project's own roles."""

import contextlib
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from runtime import metrics, sdk
from tests.unit.runtime.harness import PATIENCE, PROJECT, children_of, eventually, is_running, json_lines, scrape


@pytest.fixture(scope="module")
def server(private_api_server):
    crds = PROJECT / "chart/files/crds"
    private_api_server.kubectl("apply", "--server-side", "--filename", crds)
    private_api_server.kubectl("wait", "--for=condition=Established", "--filename", crds)
    private_api_server.kubectl("create", "namespace", "tailscale")
    return private_api_server


@pytest.fixture
def start(server, tmp_path):
    collection = tmp_path / "ansible_collections/meshwright/core"
    collection.mkdir(parents=True)
    for entry in ("plugins", "roles", "meta", "galaxy.yml"):
        (collection / entry).symlink_to(PROJECT / entry)
    base = {
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "HOME": tmp_path,
        "LANG": "C.UTF-8",
        "KUBECONFIG": server.kubeconfig,
        "ANSIBLE_COLLECTIONS_PATH": tmp_path,
        "OPERATOR_NAMESPACE": "tailscale",
        "PROXY_IMAGE": "tailscale/tailscale",
    }
    with contextlib.ExitStack() as stack:

        def start(**environ):
            log = tmp_path / "log"
            output = stack.enter_context(log.open("w"))
            command = [sys.executable, "-m", "runtime"]
            pod = subprocess.Popen(command, cwd=PROJECT, env=base | environ, stdout=output, stderr=output)
            stack.callback(pod.wait, PATIENCE)
            stack.callback(pod.terminate)
            pod.log = lambda: json_lines(log)
            pod.said = lambda **fields: eventually(lambda: lines_with(pod, fields))
            return pod

        yield start


def lines_with(pod, fields):
    ended = pod.poll() is not None
    lines = [line for line in pod.log() if fields.items() <= line.items()]
    assert lines or not ended, pod.log()
    return lines


def lease_holder(server):
    lease = server.kubectl("get", "lease", "meshwright", "--namespace=tailscale", "--output=json")
    return json.loads(lease.stdout)["spec"].get("holderIdentity")


@pytest.mark.parametrize("runner", ["resident", "stock"])
def test_life_of_an_object_and_of_the_pod(server, start, runner):
    pod = start(MESHWRIGHT_RUNNER=runner)
    proxy_class = {"apiVersion": "tailscale.com/v1alpha1", "kind": "ProxyClass", "metadata": {"name": runner}}
    server.kubectl("create", "--filename=-", stdin=proxy_class | {"spec": {}})
    line = pod.said(msg="reconciled", kind="ProxyClass", name=runner)[0]
    assert line["outcome"] == "done", line
    server.kubectl("wait", "--for=condition=Ready", f"proxyclass/{runner}")
    assert scrape(metrics.PORT, "meshwright_ready_objects", kind="ProxyClass") == 1
    directory = sdk.RUN_DIRECTORIES / "tailscale.com/v1alpha1/ProxyClass" / runner
    assert directory.exists()

    server.kubectl("delete", "proxyclass", runner)
    eventually(lambda: not directory.exists())
    assert scrape(metrics.PORT, "meshwright_ready_objects", kind="ProxyClass") == 0

    children = children_of(pod.pid)
    assert lease_holder(server)
    pod.terminate()
    assert pod.wait(PATIENCE) == 0
    assert not lease_holder(server)
    assert not any(map(is_running, children))
    assert {line["msg"] for line in pod.log()} == {"started", "reconciled", "stopped"}


@pytest.mark.parametrize(("position", "name"), [(0, "the SDK"), (1, "the waker")])
def test_the_pod_ends_with_either_of_its_parts(start, position, name):
    pod = start(MESHWRIGHT_RUNNER="stock")
    pod.said(msg="started")
    children = children_of(pod.pid)
    os.kill(children[position], signal.SIGKILL)
    assert pod.wait(PATIENCE) == 1
    assert pod.said(level="error")[0]["msg"].startswith(f"{name} was killed by SIGKILL")
    assert not any(map(is_running, children))


@pytest.mark.parametrize(
    "environ", [{"MESHWRIGHT_WORKERS": "many"}, {"PROXY_FIREWALL_MODE": "wall"}, {"ANSIBLE_COLLECTIONS_PATH": "/none"}]
)
def test_a_bad_setting_stops_the_start_with_one_line(start, tmp_path, environ):
    assert start(**environ).wait(PATIENCE) == 1
    (line,) = (tmp_path / "log").read_text().splitlines()
    assert next(iter(environ)) in json.loads(line)["msg"]
