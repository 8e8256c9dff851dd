"""Pod patches, userspace mode and admission, for each kind, as a real API server takes them."""

import json

import pytest

from plugins.plugin_utils.plans.names import POD_REFUSED, PROXY_GROUP, WAKE
from tests.support.operator import resource, service

CLASS = "tailscale.com/proxy-class"
FORWARD = "tailscale.com/experimental-forward-cluster-traffic-via-ingress"
AWKWARD = '{{ 7*7 }} "a": b\n- c'
# The API server rewrites the quantities, and fills in the empty values.
SIDECAR = {
    "name": "sidecar",
    "image": "busybox",
    "imagePullPolicy": "",
    "args": [AWKWARD],
    "resources": {"limits": {"cpu": 0.5}},
    "env": [{"name": "CPU", "valueFrom": {"resourceFieldRef": {"resource": "limits.cpu", "divisor": "1000m"}}}],
    "readinessProbe": {"tcpSocket": {"port": 80}, "timeoutSeconds": 0},
}
PATCH = {
    "metadata": {"labels": {"app": "mine", "tailscale.com/parent-resource": "mine"}, "annotations": {"a": AWKWARD}},
    "spec": {
        "containers": [SIDECAR, {"name": "tailscale", "volumeMounts": [{"name": "extra", "mountPath": "/extra"}]}],
        "volumes": [{"name": "extra", "emptyDir": {"sizeLimit": "1024Mi"}}],
    },
}


def ingress(name, annotations):
    spec = {
        "ingressClassName": "tailscale",
        "defaultBackend": {"service": {"name": "kubernetes", "port": {"number": 443}}},
    }
    metadata = {"name": name, "namespace": "default", "annotations": annotations}
    return {"apiVersion": "networking.k8s.io/v1", "kind": "Ingress", "metadata": metadata, "spec": spec}


def exposed(name, proxy_class, **spec):
    return service(name, {"tailscale.com/expose": "true", CLASS: proxy_class}, **spec)


def group(name, group_type, proxy_class):
    mode = {"kubeAPIServer": {"mode": "noauth"}} if group_type == "kube-apiserver" else {}
    return resource("ProxyGroup", name, type=group_type, proxyClass=proxy_class, **mode)


def said(operator, parent):
    return " ".join([operator.ready(parent).get("message", ""), *operator.warnings(parent)])


@pytest.fixture(scope="module", autouse=True)
def classes(operator):
    operator.apply(resource("ProxyClass", "patched", statefulSet={"podPatch": PATCH}))
    operator.apply(resource("ProxyClass", "on-host", statefulSet={"podPatch": {"spec": {"hostNetwork": True}}}))
    operator.apply(resource("ProxyClass", "unprivileged", tailscale={"userspace": True}))


@pytest.fixture
def started(operator, eventually):
    """Apply a parent, take the StatefulSet controller's first step, and return a reader of the StatefulSet."""

    def started(parent):
        operator.apply(parent)
        name = eventually(lambda: operator.children(parent).get("StatefulSet"), "the proxy")["metadata"]["name"]
        status = json.dumps({"status": {"observedGeneration": 1, "updateRevision": "r1", "replicas": 0}})
        operator.server.kubectl("-n", "tailscale", "patch", "statefulset", name, "--subresource=status", "-p", status)
        return lambda: operator.children(parent)["StatefulSet"]

    return started


@pytest.fixture
def rerun(operator, eventually):
    def rerun(parent):
        count = len(operator.runs(parent))
        operator.server.kubectl(
            "annotate", "--overwrite", parent["kind"], parent["metadata"]["name"], f"{WAKE}={count}"
        )
        eventually(lambda: len(operator.runs(parent)) > count, "another run")

    return rerun


@pytest.mark.parametrize(
    "parent",
    [
        exposed("in", "patched"),
        service("out", {"tailscale.com/tailnet-ip": "100.64.0.7", CLASS: "patched"}),
        ingress("site", {CLASS: "patched"}),
        resource("Connector", "office", exitNode=True, proxyClass="patched"),
        resource("PeerRelay", "relay", proxyClass="patched"),
        resource("Recorder", "rec", enableUI=True, statefulSet={"podPatch": PATCH}),
        *(group(f"{name}-group", name, "patched") for name in ("egress", "ingress", "kube-apiserver")),
    ],
    ids=lambda parent: parent["metadata"]["name"],
)
def test_a_patch_reaches_the_pod_and_is_written_once(operator, started, rerun, parent):
    stateful_set = started(parent)
    rerun(parent)
    rerun(parent)
    live = stateful_set()
    template = live["spec"]["template"]
    main, sidecar = template["spec"]["containers"]
    assert {"name": "extra", "mountPath": "/extra"} in main["volumeMounts"]
    assert (sidecar["args"], template["metadata"]["annotations"]["a"]) == ([AWKWARD], AWKWARD)
    assert template["metadata"]["labels"]["tailscale.com/parent-resource"] == parent["metadata"]["name"]
    assert operator.writes().count(("patch", "statefulsets", live["metadata"]["name"])) == 1


def test_a_field_that_no_pod_has_shows_on_the_class(operator, eventually):
    typo = operator.apply(resource("ProxyClass", "typo", statefulSet={"podPatch": {"spec": {"hostNetwrok": True}}}))
    assert "hostNetwrok" in eventually(lambda: operator.ready(typo).get("message"), "the verdict")


@pytest.mark.parametrize(
    ("parent", "message"),
    [
        (ingress("inward", {CLASS: "unprivileged", FORWARD: "true"}), "cluster traffic needs the kernel"),
        (ingress("hosted", {CLASS: "on-host", FORWARD: "true"}), "would redirect the node's own traffic"),
        (group("kernelless", "egress", "unprivileged"), "an egress group needs the kernel"),
        (group("hosted-egress", "egress", "on-host"), "would redirect the node's own traffic"),
        (group("hosted-api", "kube-apiserver", "on-host"), "every process on the node's loopback"),
    ],
    ids=lambda value: value["metadata"]["name"] if isinstance(value, dict) else "",
)
def test_a_kind_that_cannot_run_in_its_class_says_why(operator, eventually, parent, message):
    operator.apply(parent)
    eventually(lambda: message in said(operator, parent), message)
    assert "StatefulSet" not in operator.children(parent)


def test_a_userspace_ingress_group_turns_services_away(operator, started, eventually):
    (container,) = started(group("light", "ingress", "unprivileged"))()["spec"]["template"]["spec"]["containers"]
    assert "TS_INGRESS_PROXIES_CONFIG_PATH" not in [variable["name"] for variable in container["env"]]
    members = {"needs the kernel": {}, "a headless Service": {"clusterIP": "None"}}
    for index, (message, spec) in enumerate(members.items()):
        member = operator.apply(
            service(f"member-{index}", {"tailscale.com/expose": "true", PROXY_GROUP: "light"}, **spec)
        )
        eventually(lambda member=member, message=message: message in said(operator, member), message)


def test_a_rejection_shows_on_the_parent_until_admission_relents(operator, started, rerun, eventually):
    def enforce(level):
        label = f"pod-security.kubernetes.io/enforce={level}"
        operator.server.kubectl("label", "--overwrite", "namespace", "tailscale", label)

    enforce("restricted")
    rejected = [exposed("kernel", ""), ingress("kernel-site", {FORWARD: "true"})]
    admitted = [
        exposed("relayed", "unprivileged"),
        exposed("headless", "", clusterIP="None"),
        resource("Connector", "router", exitNode=True, proxyClass="unprivileged"),
    ]
    stateful_set, *_ = map(started, rejected + admitted)
    for parent in rejected:
        eventually(lambda parent=parent: "violates PodSecurity" in said(operator, parent), "the rejection")
    for parent in admitted:
        eventually(lambda parent=parent: "does not exist yet" in said(operator, parent), "a pod that is only missing")
    assert POD_REFUSED in stateful_set()["metadata"]["annotations"]

    enforce("privileged")
    rerun(rejected[0])
    eventually(lambda: "does not exist yet" in operator.ready(rejected[0])["message"], "the end of the rejection")
    assert POD_REFUSED not in stateful_set()["metadata"]["annotations"]
    assert not operator.server.kubectl("get", "pods", "-n", "tailscale", "-oname").stdout
