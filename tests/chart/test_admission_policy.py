"""The policy against the SDK's annotations, on a real API server."""

import json
from pathlib import Path

import pytest

from codegen.api_docs import example
from codegen.kinds import KINDS

CRDS = Path(__file__).parents[2] / "chart/files/crds"
VERBOSITY = "ansible.sdk.operatorframework.io/verbosity"
CLAIM = {"meshwright.io/claimed": "true"}
REFUSAL = f"remove the annotation {VERBOSITY}"
CLAIMABLE = {
    "Service": ("v1", {"ports": [{"port": 80}]}),
    "Ingress": ("networking.k8s.io/v1", {"defaultBackend": {"service": {"name": "web", "port": {"number": 80}}}}),
}
SHAPES = {kind.name: (example(kind)["apiVersion"], example(kind)["spec"]) for kind in KINDS} | CLAIMABLE


def create(server, kind, name, *flags, **metadata):
    version, spec = SHAPES[kind]
    document = {"apiVersion": version, "kind": kind, "metadata": {"name": name, **metadata}, "spec": spec}
    return server.kubectl("create", "--filename=-", *flags, stdin=document, check=False)


def patch(server, kind, name, *flags, **metadata):
    body = json.dumps({"metadata": metadata})
    return server.kubectl("patch", kind, name, "--type=merge", "--patch", body, "--dry-run=server", *flags, check=False)


@pytest.fixture(scope="module")
def server(private_api_server, helm, eventually):
    """The chart, installed after objects named `old` got the annotation."""
    server = private_api_server
    server.kubectl("apply", "--server-side", "--filename", CRDS)
    server.kubectl("wait", "--for=condition=Established", "crd", "--all")
    for kind in SHAPES:
        old = {"annotations": {VERBOSITY: "7"}, "finalizers": ["tailscale.com/finalizer"]}
        assert create(server, kind, "old", labels=CLAIM, **old).returncode == 0
        assert create(server, kind, "clean", labels=CLAIM).returncode == 0
    for kind in CLAIMABLE:
        assert create(server, kind, "unrelated", annotations={VERBOSITY: "7"}).returncode == 0
    helm.install("installCRDs: false")
    eventually(lambda: patch(server, "Connector", "clean", annotations={VERBOSITY: "1"}).returncode, "the policy")
    return server


@pytest.mark.parametrize("kind", SHAPES)
def test_annotation_cannot_be_set_added_or_changed(server, kind):
    assert REFUSAL in create(server, kind, "new", labels=CLAIM, annotations={VERBOSITY: "7"}).stderr
    assert REFUSAL in patch(server, kind, "clean", annotations={VERBOSITY: "7"}).stderr
    assert REFUSAL in patch(server, kind, "old", annotations={VERBOSITY: "8"}).stderr


def test_our_kinds_need_no_claim_label(server):
    assert REFUSAL in create(server, "Connector", "new", annotations={VERBOSITY: "7"}).stderr


@pytest.mark.parametrize("kind", CLAIMABLE)
def test_annotation_cannot_be_added_through_the_status(server, kind):
    assert REFUSAL in patch(server, kind, "clean", "--subresource=status", annotations={VERBOSITY: "7"}).stderr


@pytest.mark.parametrize("kind", SHAPES)
@pytest.mark.parametrize(
    "change",
    [{"finalizers": None}, {"annotations": {"meshwright.io/wake": "1"}}, {"annotations": None}, {"labels": None}],
    ids=str,
)
def test_an_object_that_already_had_it_is_not_stuck(server, kind, change):
    assert patch(server, kind, "old", **change).stderr == ""


@pytest.mark.parametrize("labels", [None, {"app": "web"}, {"meshwright.io/claimed": "false"}], ids=str)
@pytest.mark.parametrize("kind", CLAIMABLE)
def test_unclaimed_objects_are_left_alone(server, kind, labels):
    metadata = {"labels": labels, "annotations": {VERBOSITY: "9"}}
    assert create(server, kind, "new", "--dry-run=server", **metadata).stderr == ""
    assert patch(server, kind, "unrelated", **metadata).stderr == ""


@pytest.mark.parametrize("kind", CLAIMABLE)
def test_a_claim_must_strip_the_annotation(server, kind):
    assert REFUSAL in patch(server, kind, "unrelated", labels=CLAIM).stderr
    assert patch(server, kind, "unrelated", labels=CLAIM, annotations={VERBOSITY: None}).stderr == ""
