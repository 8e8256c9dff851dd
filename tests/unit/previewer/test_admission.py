import json

import pytest

from previewer import PreviewError
from previewer.admission import admit
from previewer.manifests import Manifest, read_manifests
from tests.support.netbird import egress, router
from tests.support.operator import resource, service

RECORDER = "apiVersion: tailscale.com/v1alpha1\nkind: Recorder\nmetadata: {name: a}\nspec:\n  enableUI: true\n"
AS_JSON = json.dumps(resource("Recorder", "a", enableUI=True))


def admitted(*objects):
    return admit([Manifest(f"file:{line}", one) for line, one in enumerate(objects, 1)])


@pytest.mark.parametrize(
    "content",
    [
        RECORDER.encode(),
        RECORDER.replace("\n", "\r\n").encode("utf-8-sig"),
        RECORDER.encode("utf-16"),
        f"# A comment\n---\n---\nvalues: 1\n---\n{RECORDER}  replicas:\n---\n{RECORDER}".encode(),
        RECORDER.replace("name: a", "name: a, namespace: ignored").encode(),
        f'{{"apiVersion": "v1", "kind": "List", "items": [{AS_JSON}]}}'.encode(),
        f"{RECORDER}---\napiVersion: serving.knative.dev/v1\nkind: Service\nmetadata: {{name: b}}".encode(),
        f"{RECORDER}---\napiVersion: v1\nkind: Secret\nmetadata: {{name: b}}\ndata: {{key: '${{KEY}}'}}".encode(),
    ],
)
def test_each_spelling_gives_the_object_with_its_defaults(tmp_path, content):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep/recorder.yml").write_bytes(content)
    (tmp_path / ".hidden.yaml").write_text("{")
    assert admit(read_manifests([str(tmp_path)])) == ([resource("Recorder", "a", enableUI=True, replicas=1)], [])


def test_a_date_stays_text_and_the_namespace_is_default(tmp_path):
    file = tmp_path / "a.yaml"
    file.write_text("apiVersion: v1\nkind: Service\nmetadata: {name: a, labels: {since: 2027-01-01}}\nspec: {}")
    [found], _ = admit(read_manifests([str(file)]))
    assert found["metadata"] == {"name": "a", "namespace": "default", "labels": {"since": "2027-01-01"}}


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"kind: Secret\ndata: key: canary", "a.yaml:2 is not valid YAML"),
        (b"kind: caf\xe9\n", "is not UTF-8 text"),
        (b"a: &a [*a]", "no JSON form"),
    ],
)
def test_a_broken_file_is_named_but_not_quoted(tmp_path, content, complaint):
    (tmp_path / "a.yaml").write_bytes(content)
    with pytest.raises(PreviewError, match=complaint) as caught:
        read_manifests([str(tmp_path)])
    assert "canary" not in str(caught.value)


@pytest.mark.parametrize(
    ("manifest", "complaint"),
    [
        (resource("Connector", "a", exitnode=True), "spec.exitnode: unknown field (is it exitNode?)"),
        (resource("Connector", "a", exitNode="yes"), "spec.exitNode: must be true or false"),
        (
            resource("Connector", "a", exitNode=True, hostname="exit", replicas=2),
            "spec: hostname names a single device",
        ),
        (resource("Connector", "a", subnetRouter={"advertiseRoutes": ["10.0.0.1"]}), "advertiseRoutes[0]: '10.0.0.1'"),
        (resource("ProxyGroup", "a"), "spec: 'type' is a required property"),
        (resource("Conector", "a"), "kind: must be one of Connector, "),
        (resource("Connector", "a") | {"apiVersion": "tailscale.com/v1"}, "must be tailscale.com/v1alpha1"),
        (resource("Connector", "a") | {"metadata": None}, "'metadata' is a required property"),
        (service("a", {"tailscale.com/expose": True}), "[tailscale.com/expose]: must be text (put it in quotes)"),
        (egress("a", router("r"), "1.2.3.999"), "spec.target.ip.address: "),
        (service("a", type="Loadbalancer"), "spec.type: 'Loadbalancer' is not one of"),
        (service("a", loadbalancerClass="tailscale"), "(is it loadBalancerClass?)"),
    ],
)
def test_what_the_api_server_would_refuse(manifest, complaint):
    objects, [refusal] = admitted(manifest)
    assert objects == []
    assert refusal.message.startswith("file:1: ") and complaint in refusal.message


def test_two_definitions_that_differ_are_refused():
    _, [refusal] = admitted(service("a"), service("a", {}))
    assert refusal.message == "file:2: file:1 defines it differently; keep one of them"
