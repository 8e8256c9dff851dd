"""A preview of a cluster that Tailscale's operator has set up, with its CRDs and without our chart."""

import json
import os
from contextlib import contextmanager

import pytest
from lightkube import KubeConfig

from plugins.plugin_utils.clients.kube import Kube, sandboxed_kube
from plugins.plugin_utils.plans.kinds import PROXY_KINDS
from plugins.plugin_utils.plans.tailscaled import encode
from previewer.api import Api
from previewer.cluster import Cluster, find_connection
from previewer.overlay import Overlay
from tests.support.control import running_control_api
from tests.support.operator import resource, service
from tests.support.preview import preview, run

NAMESPACE = "tailscale"
WEB, RETIRED = service("web"), service("retired", {})
MEMBER = service("shop", {"tailscale.com/expose": "true", "tailscale.com/proxy-group": "in"})


def bare_crd(kind):
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    version = {"name": "v1alpha1", "served": True, "storage": True, "schema": schema}
    names = {"kind": kind, "plural": f"{kind.lower()}s"}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{names['plural']}.tailscale.com"},
        "spec": {"group": "tailscale.com", "scope": "Cluster", "names": names, "versions": [version]},
    }


def child(kind, name, labels=None, **content):
    metadata = {"name": name, "namespace": NAMESPACE, "labels": labels or {}}
    return {"apiVersion": "apps/v1" if kind == "StatefulSet" else "v1", "kind": kind, "metadata": metadata, **content}


def stateful_set(name, labels=None, **env):
    variables = [{"name": variable, "value": value} for variable, value in env.items()]
    pod = {"containers": [{"name": "tailscale", "image": "tailscale/tailscale:v1.100.0", "env": variables}]}
    template = {"metadata": {"labels": {"app": name}}, "spec": pod}
    spec = {"selector": {"matchLabels": {"app": name}}, "serviceName": name, "template": template}
    return child("StatefulSet", name, labels, spec=spec)


def proxy_of(parent):
    name, labels = f"ts-{parent['metadata']['name']}-abcde", PROXY_KINDS[parent["kind"]].owner(parent).labels()
    workload = stateful_set(name, labels, TS_AUTHKEY="canary-in-env")
    state = {"device_id": f"n{name}", "device_fqdn": f"{name}.ts.net.", "_machinekey": "canary", "tls.key": "canary"}
    return [
        workload,
        child("Secret", f"{name}-0", labels, data=encode(state | {"cap-107.hujson": '{"AuthKey": "canary"}'})),
        child("Pod", f"{name}-0", labels, spec=workload["spec"]["template"]["spec"]),
    ]


def create(server, *objects):
    items = {"apiVersion": "v1", "kind": "List", "items": objects}
    server.kubectl("create", "--field-manager=operator", "--filename=-", stdin=items)


@pytest.fixture(scope="module")
def server(private_api_server):
    server = private_api_server
    server.kubectl("create", "namespace", NAMESPACE)
    create(server, *map(bare_crd, ("Connector", "ProxyGroup", "Recorder")))
    server.kubectl("wait", "--for=condition=Established", "crds", "--all")
    recorder = resource("Recorder", "tapes", enableUI=True)
    create(
        server,
        *(WEB, *proxy_of(WEB), RETIRED, *proxy_of(RETIRED), recorder, proxy_of(recorder)[1], MEMBER),
        service("unrelated", {}),
        resource("Connector", "exit", exitNode=True),
        resource("ProxyGroup", "in", type="ingress"),
        child("Secret", "operator-oauth", data=encode({"client_id": "canary-id", "client_secret": "canary-secret"})),
    )
    return server


@pytest.fixture
def control():
    with running_control_api() as control:
        yield control


@contextmanager
def audited(server, eventually):
    """Yields a list that gets the requests made meanwhile."""
    start, events = server.audit_log.stat().st_size, []
    yield events
    server.kubectl("get", "--raw=/version?end")
    eventually(lambda: b"/version?end" in server.audit_log.read_bytes()[start:], "the audit log")
    events += map(json.loads, server.audit_log.read_bytes()[start:].splitlines())


def test_it_shows_the_takeover_and_writes_nothing(server, control, eventually):
    with audited(server, eventually) as events:
        result = preview("--kubeconfig", server.kubeconfig, f"--set=loginServer={control.url}")

    writes = [event["requestURI"] for event in events if event["verb"] not in ("get", "list")]
    assert writes and all("dryRun=All" in uri for uri in writes)
    assert control.requests == []
    assert result.status == 0
    assert {entry["verdict"] for entry in result.objects.values()} == {"accepted"}
    assert "Service/unrelated" not in result.objects
    assert "+ metadata.labels[meshwright.io/claimed]" in result.effects("changed")["Service/web"]
    assert "v1.100.0 -> " in result.effects("restarted")["StatefulSet/ts-web-abcde"][0]
    assert "~ data[cap-107.hujson]" in result.effects("changed")["Secret/ts-web-abcde-0"]
    assert result.objects["Service/web"]["control_changes"] == []
    assert {"Secret/in-0", "Secret/in-1"} <= result.effects("created", "ProxyGroup/in").keys()
    assert "Tailscale Service svc:default-shop may exist already" in result.unchecked
    retired = {"StatefulSet/ts-retired-abcde", "Pod/ts-retired-abcde-0", "Secret/ts-retired-abcde-0"}
    assert result.effects("deleted").keys() == retired
    assert result.objects["Service/retired"]["control_changes"] == ["device ts-retired-abcde.ts.net deleted"]


def test_asking_the_control_server_only_reads(server, control):
    control.services["svc:default-shop"] = {"name": "svc:default-shop"}
    control.script["GET /api/v2/device/nts-tapes-abcde"] = [(200, {"hostname": "tapes", "name": "tapes.ts.net"})] * 9
    result = preview("--kubeconfig", server.kubeconfig, f"--set=loginServer={control.url}", "--ask-control")

    assert {call for call in control.calls() if not call.startswith("GET ")} == {"POST /api/v2/oauth/token"}
    assert "canary-secret" in control.requests[0].body
    assert result.status == 1
    assert [name for name, entry in result.objects.items() if entry["verdict"] != "accepted"] == ["Service/shop"]
    assert "exists, and no operator made it" in result.objects["Service/shop"]["message"]


def test_a_service_that_is_asked_about_is_not_written(server, control):
    result = preview("--kubeconfig", server.kubeconfig, f"--set=loginServer={control.url}", "--ask-control")
    assert result.objects["Service/shop"]["control_changes"] == ["Tailscale Service svc:default-shop written"]
    assert control.calls("svc:default-shop") and control.services == {}


def test_files_leave_the_cluster_alone(server, control, eventually):
    with audited(server, eventually) as events:
        options = {"stdin": WEB, "KUBECONFIG": str(server.kubeconfig)}
        result = preview("-f", "-", f"--set=loginServer={control.url}", **options)
    assert result.effects("created")
    assert [event for event in events if "objectRef" in event] == []
    assert control.requests == []


def test_the_api_servers_refusal_is_shown(server):
    result = run(
        "--kubeconfig",
        server.kubeconfig,
        "--set=operatorConfig.extraEnv[0].name=PROXY_PRIORITY_CLASS_NAME",
        "--set=operatorConfig.extraEnv[0].value=Not_A_Name",
    )
    assert result.returncode == 1
    assert any("REFUSED" in line and "priorityClassName" in line for line in result.stdout.splitlines())


def plugin_kubeconfig(server, directory, account):
    """Its credential plugin takes the token from the user's environment."""
    config = json.loads(server.kubeconfig.read_text())
    script = 'printf \'{"status": {"token": "%s"}}\' "$TOKEN"'
    plugin = {"apiVersion": "client.authentication.k8s.io/v1", "command": "sh", "args": ["-c", script]}
    config["users"][0]["user"] = {"exec": plugin}
    (directory / "config").write_text(json.dumps(config))
    server.kubectl("create", "serviceaccount", account)
    token = server.kubectl("create", "token", account).stdout.strip()
    return {"KUBECONFIG": f"{directory}/missing:{directory}/config", "TOKEN": token}


def test_a_reader_gets_a_preview_without_dry_runs(server, tmp_path, eventually):
    environ = plugin_kubeconfig(server, tmp_path, "reader")
    denied = run(**environ)
    assert denied.returncode == 2 and "cannot list resource" in denied.stderr

    rules = [{"apiGroups": ["*"], "resources": ["*"], "verbs": ["get", "list"]}]
    role = {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole", "metadata": {"name": "r"}}
    create(server, role | {"rules": rules})
    server.kubectl("create", "clusterrolebinding", "r", "--clusterrole=r", "--serviceaccount=default:reader")
    asking = ("auth", "can-i", "list", "secrets", "--as=system:serviceaccount:default:reader")
    eventually(lambda: server.kubectl(*asking, check=False).returncode == 0, "the rights")
    result = preview(**environ)
    assert result.status == 0
    assert result.effects("restarted").keys() == {"StatefulSet/ts-web-abcde"}
    assert "got no dry run" in result.unchecked


@pytest.mark.parametrize("takes_over", [False, True])
def test_an_apply_on_the_overlay_ends_as_on_the_cluster(server, takes_over):
    name = f"apply-{takes_over}".lower()
    theirs = stateful_set(name, OLD="1", KEPT="1")
    theirs["metadata"]["ownerReferences"] = [{"apiVersion": "v1", "kind": "Service", "name": "a", "uid": "1"}]
    create(server, theirs)
    server.kubectl("rollout", "restart", f"statefulset/{name}", "-n", NAMESPACE)
    overlay = Overlay(Cluster(find_connection(str(server.kubeconfig), None, os.environ), set()), NAMESPACE)
    results = []
    for kube in (sandboxed_kube(Api(overlay)), Kube(KubeConfig.from_file(server.kubeconfig))):
        if takes_over:
            ours = {"manager": "meshwright", "operation": "Apply"}
            entries = kube.get("StatefulSet", NAMESPACE, name)["metadata"]["managedFields"]
            entries = [entry | ours if entry["manager"] == "operator" else entry for entry in entries]
            kube.patch("StatefulSet", NAMESPACE, name, {"metadata": {"managedFields": entries}})
        applied = kube.apply(stateful_set(name, KEPT="1", NEW="1"))
        results.append((applied["spec"], applied["metadata"].get("ownerReferences")))
    assert results[0] == results[1]
    assert ('"OLD"' in json.dumps(results[0])) != takes_over
