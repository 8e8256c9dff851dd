"""The command, on manifests."""

import subprocess

import pytest

from previewer.watched import watches
from tests.support.operator import resource, service
from tests.support.preview import ROOT, preview, run

VALUES = """
oauth: {clientId: canary-id, clientSecret: canary-secret}
netbird: {enabled: true, namespaces: [netbird]}
coreDNS: {manage: true}
apiServerProxyConfig: {allowImpersonation: "true", mode: noauth}
"""


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    values = tmp_path_factory.mktemp("values") / "values.yaml"
    values.write_text(VALUES)
    return preview("-f", ROOT / "examples", "--values", values, "--namespace=mesh", HEADSCALE_URL="not ours")


def test_the_examples_cover_every_kind_and_none_is_refused(examples):
    assert examples.status == 0
    assert {entry["kind"] for entry in examples.objects.values()} == watches().keys()
    assert examples.objects["Tailnet/partner"]["verdict"] == "unchecked"
    assert "Secret partner is not in the files" in examples.unchecked


def test_the_values_and_the_namespace_count(examples):
    assert "ProxyGroup/tailscale-operator-api" in examples.effects("created")
    assert examples.effects("changed")["ConfigMap/coredns"] == ["~ data.Corefile"]
    assert {one["namespace"] for one in examples.objects["Connector/office"]["effects"]} == {"", "mesh"}


def test_a_member_and_its_group_act_on_each_other(examples):
    assert any(name.startswith("Service/ts-website-") for name in examples.effects("created", "ProxyGroup/outbound"))
    assert examples.effects("changed")["Service/website"][-1].endswith(".mesh.svc.cluster.local")


def test_netbird_objects_take_all_their_steps(examples):
    assert any(name.startswith("Deployment/") for name in examples.effects("created", "NetworkRouter/example"))
    assert examples.effects("created", "SetupKey/example-builders").keys() == {"Secret/setup-key-example-builders"}
    assert examples.objects["NetworkResource/shop"]["control_changes"] == [
        "NetBird resource created",
        "NetBird record created",
    ]


def test_a_kind_that_the_values_leave_off_is_refused():
    result = preview("-f", ROOT / "examples/netbird-router.yaml")
    assert result.status == 1
    assert result.objects["NetworkRouter/example"]["message"] == "the Helm value netbird.enabled is off"


def test_refusals_and_warnings_have_their_messages():
    result = run(
        "-f",
        "-",
        stdin=[
            service("typo", {"tailscale.com/expose": "true", "tailscale.com/proxy-class": "{{ 6 * 7 }}"}),
            service("funnel", {"tailscale.com/expose": "true", "tailscale.com/funnel": "true"}),
            resource("Connector", "idle\x1b[2Jë"),
            service("plain", {}),
        ],
        PYTHONIOENCODING="ascii",
    )
    assert result.returncode == 1
    assert "do not ask for the operator\n  Service default/plain\n" in result.stdout
    assert "REFUSED    annotation tailscale.com/proxy-class: there is no ProxyClass" in result.stdout
    assert "{{ 6 * 7 }}" in result.stdout and "\x1b" not in result.stdout
    assert "warning    annotation tailscale.com/funnel" in result.stdout
    assert "REFUSED    standard input:1: metadata.name" in result.stdout
    assert "3 previewed, 2 refused. There would be 6 created" in result.stdout


def test_a_group_with_static_endpoints_needs_no_nodes_in_the_files():
    node_port = {"ports": [{"port": 31000, "endPort": 31009}], "selector": {"edge": "yes"}}
    objects = [
        resource("ProxyClass", "edge", staticEndpoints={"nodePort": node_port}),
        resource("ProxyGroup", "edge", type="egress", proxyClass="edge"),
    ]
    result = preview("-f", "-", stdin=objects)
    assert result.status == 0
    assert {"StatefulSet/edge", "Service/edge-0-nodeport"} <= result.effects("created").keys()


def test_an_object_that_is_being_deleted_goes():
    connector = resource("Connector", "old", exitNode=True)
    connector["metadata"] |= {"deletionTimestamp": "2027-01-01T00:00:00Z", "finalizers": ["tailscale.com/finalizer"]}
    assert preview("-f", "-", stdin=connector).effects("deleted").keys() == {"Connector/old"}


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([], "there is no kubeconfig at /nonexistent/kubeconfig"),
        (["--kubeconfig=README.md"], "README.md is not a kubeconfig"),
        (["-f", "missing.yaml"], "cannot read missing.yaml"),
        (["-f", "-"], "standard input holds no Kubernetes object"),
        (["-f", "examples", "--kubeconfig=any"], "-f contacts nothing"),
        (["-f", "examples/app.yaml", "--set=suspend=true"], "the operator would not run"),
        (["-f", "examples/app.yaml", "--values=missing.yaml"], "missing.yaml"),
        (["-f", "examples/app.yaml", "--set=proxyConfig.defaultTags=k8s"], "proxyConfig.defaultTags has"),
    ],
)
def test_what_prevents_a_preview_is_named(arguments, complaint):
    result = run(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert complaint in result.stderr


def test_the_script_runs_from_any_directory():
    output = subprocess.check_output([ROOT / "preview", "-f", "connector.yaml"], cwd=ROOT / "examples", text=True)
    assert "created    StatefulSet tailscale/ts-office-" in output
