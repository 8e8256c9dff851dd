"""The SDK, the waker, the runner and the roles together. No pod runs here; the molecule scenarios cover traffic."""

import base64
import json

import pytest

from plugins.plugin_utils.plans.names import CLAIMED, FINALIZER, Owner
from tests.support.operator import resource, service

EXPOSE = {"tailscale.com/expose": "true"}
CLASS = "tailscale.com/proxy-class"
JINJA = "{{ 7*7 }} {% raw %} ${HOME} \u2028 😀"
MINT = "POST /api/v2/tailnet/-/keys"
SERVICE_MONITOR_CRD = {
    "apiVersion": "apiextensions.k8s.io/v1",
    "kind": "CustomResourceDefinition",
    "metadata": {"name": "servicemonitors.monitoring.coreos.com"},
    "spec": {
        "group": "monitoring.coreos.com",
        "scope": "Namespaced",
        "names": {"kind": "ServiceMonitor", "plural": "servicemonitors"},
        "versions": [
            {
                "name": "v1",
                "served": True,
                "storage": True,
                "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}},
            }
        ],
    },
}


def pod_of(children):
    return children["StatefulSet"]["spec"]["template"]


def config_of(children):
    return json.loads(base64.b64decode(children["Secret"]["data"]["cap-107.hujson"]))


def test_an_unrelated_service_gets_no_run_and_no_write(operator, provide):
    unrelated = operator.apply(service("unrelated", {}))
    provide(service("after-unrelated"))
    assert operator.get(unrelated)["metadata"]["resourceVersion"] == unrelated["metadata"]["resourceVersion"]
    assert not operator.runs(unrelated)


def test_the_default_load_balancer_takes_services_that_name_no_class(operator, provide):
    other = operator.apply(service("other-class", {}, type="LoadBalancer", loadBalancerClass="example.com/lb"))
    assert "StatefulSet" in provide(service("no-class", {}, type="LoadBalancer"))
    assert not operator.runs(other)


def test_unexposing_leaves_the_service_as_written(operator, provide, eventually):
    plain = service("plain", {"team": "a"})
    before = operator.apply(plain)
    provide(service("plain", {"team": "a"} | EXPOSE))
    operator.apply(plain)

    def as_written():
        now = operator.get(plain)
        now["metadata"]["resourceVersion"] = before["metadata"]["resourceVersion"]
        return now == before

    eventually(as_written, "the release")
    assert not operator.children(plain)


def test_a_replaced_service_that_lost_our_marks_is_still_cleaned_up(operator, provide, eventually):
    provide(service("replaced"))
    operator.server.kubectl("replace", "--filename=-", stdin=service("replaced", {}))
    eventually(lambda: not operator.children(service("replaced")), "the clean-up")


def test_the_longest_names_work(operator, provide):
    operator.server.kubectl("create", "namespace", "n" * 63)
    for parent in (
        service("s" * 63, namespace="n" * 63),
        resource("Connector", f"{'c' * 60}.{'d' * 190}", exitNode=True),
    ):
        assert len(config_of(provide(parent))["Hostname"]) == 63
        operator.delete(parent)
        assert not operator.children(parent)


def test_users_text_stays_text(operator, provide):
    pod = {"annotations": {"note": JINJA}, "tailscaleContainer": {"env": [{"name": "NOTE", "value": JINJA}]}}
    operator.apply(resource("ProxyClass", "literal", statefulSet={"pod": pod}))
    template = pod_of(provide(service("literal", EXPOSE | {CLASS: "literal", "note": JINJA})))
    assert template["metadata"]["annotations"] == {"note": JINJA}
    assert {"name": "NOTE", "value": JINJA} in template["spec"]["containers"][0]["env"]


@pytest.mark.parametrize(
    ("parent", "message"),
    [
        (service("jinja", EXPOSE | {"tailscale.com/hostname": "{{ 7*7 }}"}), 'hostname: "{{ 7*7 }}" is not a hostname'),
        (resource("Connector", "bits", subnetRouter={"advertiseRoutes": ["10.0.0.5/24"]}), "write 10.0.0.0/24"),
        (resource("Connector", "path", exitNode=True, proxyClass="../{{ 7*7 }}"), 'no ProxyClass "../{{ 7*7 }}"'),
        (resource("ProxyClass", "key", statefulSet={"labels": {"{{ 7*7 }}": "a"}}), '"{{ 7*7 }}" is not a valid key'),
    ],
)
def test_bad_input_gets_a_condition_and_an_event_and_no_key(operator, eventually, parent, message):
    minted = len(operator.control.calls(MINT))
    operator.apply(parent)
    (warning,) = eventually(lambda: operator.warnings(parent), "the event")
    assert message in warning
    assert (operator.ready(parent)["status"], operator.ready(parent)["message"]) == ("False", warning)
    assert len(operator.control.calls(MINT)) == minted


@pytest.mark.parametrize(
    ("field", "pod"),
    [
        ("requests", {"tailscaleContainer": {"resources": {"requests": {"cpu": "2"}, "limits": {"cpu": "1"}}}}),
        ("imagePullSecrets", {"imagePullSecrets": [{"name": "twice"}, {"name": "twice"}]}),
    ],
)
def test_a_class_that_only_the_api_server_can_fault_mints_no_key(operator, eventually, field, pod):
    minted, name = len(operator.control.calls(MINT)), field.lower()
    faulty = operator.apply(resource("ProxyClass", name, statefulSet={"pod": pod}))
    user = operator.apply(service(f"{name}-user", EXPOSE | {CLASS: name}))
    for parent in (faulty, user):
        eventually(lambda parent=parent: f".{field}" in operator.ready(parent).get("message", ""), "the refusal")
    assert (len(operator.control.calls(MINT)), operator.children(user)) == (minted, {})


def test_every_field_of_a_late_class_arrives_and_leaves(operator, eventually):
    user = operator.apply(service("waits", EXPOSE | {CLASS: "late"}))
    eventually(lambda: "no ProxyClass" in operator.ready(user).get("message", ""), "the complaint")
    term = {"matchExpressions": [{"key": "zone", "operator": "Exists"}]}
    passed_on = {
        "affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [term]}}},
        "dnsConfig": {"nameservers": ["192.0.2.53"]},
        "dnsPolicy": "None",
        "imagePullSecrets": [{"name": "registry"}],
        "nodeName": "node-1",
        "nodeSelector": {"edge": "true"},
        "priorityClassName": "high",
        "securityContext": {"fsGroup": 7},
        "tolerations": [{"operator": "Exists"}],
        "topologySpreadConstraints": [{"maxSkew": 1, "topologyKey": "zone", "whenUnsatisfiable": "ScheduleAnyway"}],
    }
    container = {
        "image": "example.com/proxy:1",
        "imagePullPolicy": "Never",
        "resources": {"requests": {"cpu": "100m"}, "limits": {"memory": "64Mi"}},
        "securityContext": {"runAsUser": 0},
    }
    marks = {"labels": {"team": "a"}, "annotations": {"owner": "b"}}
    pod = passed_on | marks | {"tailscaleContainer": container, "tailscaleInitContainer": container}
    operator.apply(resource("ProxyClass", "late", statefulSet=marks | {"pod": pod}))

    stateful_set = eventually(lambda: operator.children(user).get("StatefulSet"), "the proxy")
    template = stateful_set["spec"]["template"]
    assert passed_on.items() <= template["spec"].items()
    assert all(container.items() <= template["spec"][group][0].items() for group in ("containers", "initContainers"))
    for metadata in (stateful_set["metadata"], template["metadata"]):
        assert (metadata["labels"]["team"], metadata["annotations"]["owner"]) == ("a", "b")

    operator.apply(resource("ProxyClass", "late", tailscale={"acceptRoutes": True}))
    eventually(lambda: "nodeName" not in pod_of(operator.children(user))["spec"], "the edit")
    assert config_of(operator.children(user))["acceptRoutes"]


def test_a_service_monitor_follows_its_crd_and_its_class(operator, provide, eventually):
    monitor = {"enable": True, "labels": {"release": "prometheus"}}
    watched = operator.apply(resource("ProxyClass", "watched", metrics={"enable": True, "serviceMonitor": monitor}))
    provide(resource("Connector", "watched-user", exitNode=True, proxyClass="watched"))
    eventually(lambda: "install Prometheus Operator" in operator.ready(watched).get("message", ""), "the hint")

    def metrics_children():
        return operator.managed("ts_proxy_parent_name=watched-user", "services,servicemonitors")

    operator.apply(SERVICE_MONITOR_CRD)
    eventually(lambda: operator.ready(watched)["status"] == "True", "the class")
    found = eventually(lambda: metrics_children().get("ServiceMonitor"), "the ServiceMonitor")
    assert found["metadata"]["labels"]["release"] == "prometheus"
    assert found["spec"]["selector"]["matchLabels"] == metrics_children()["Service"]["metadata"]["labels"]
    operator.apply(resource("ProxyClass", "watched", metrics={"enable": False}))
    eventually(lambda: not metrics_children(), "the removal")


def test_deleted_and_edited_children_come_back(operator, provide, eventually):
    parent = service("drifts")
    before = provide(parent)
    name = before["Role"]["metadata"]["name"]
    operator.server.kubectl("-n", "tailscale", "delete", "rolebinding", name)
    operator.server.kubectl("-n", "tailscale", "scale", "statefulset", name, "--replicas=0")

    def restored():
        children = operator.children(parent)
        return children.keys() == before.keys() and children["StatefulSet"]["spec"] == before["StatefulSet"]["spec"]

    eventually(restored, "the repair")


def test_a_proxy_may_touch_its_own_secret_alone(operator, provide):
    children = provide(service("fenced"))
    account = f"--as=system:serviceaccount:tailscale:{children['ServiceAccount']['metadata']['name']}"
    own = f"secrets/{children['Secret']['metadata']['name']}"
    answers = [
        operator.server.kubectl("auth", "can-i", "-n", "tailscale", account, verb, what, check=False).stdout.strip()
        for verb, what in (("patch", own), ("get", "secrets/operator-oauth"), ("list", "secrets"))
    ]
    assert answers == ["yes", "no", "no"]


def test_a_secret_with_another_name_is_found_by_label_and_its_device_kept(operator, provide):
    minted = len(operator.control.calls(MINT))
    metadata = {"name": "ts-old-x7k2p-0", "namespace": "tailscale", "labels": Owner("svc", "default", "old").labels()}
    operator.apply({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": {"device_id": "n42"}})
    assert provide(service("old"))["StatefulSet"]["metadata"]["name"] == "ts-old-x7k2p"
    assert len(operator.control.calls(MINT)) == minted

    operator.control.script["DELETE /api/v2/device/n42"] = [(503, {})] * 4
    operator.delete(service("old"))
    assert len(operator.control.calls("/device/n42")) == 5
    assert not operator.children(service("old"))


def test_a_refused_key_is_explained_and_tried_again(operator, provide):
    operator.control.script[MINT] = [(400, {"message": "requested tags [tag:x] are invalid or not permitted"})] * 2
    parent = service("refused", EXPOSE | {"tailscale.com/tags": "tag:x"})
    provide(parent)
    (warning,) = operator.warnings(parent)
    assert "[tag:x]" in warning
    assert "tagOwners" in warning


def test_the_sdks_annotations_never_reach_it(operator, provide):
    parent = service("noisy", EXPOSE | {"ansible.sdk.operatorframework.io/reconcile-period": "1ms"})
    provide(parent)
    metadata = operator.get(parent)["metadata"]
    assert not [key for key in metadata["annotations"] if key.startswith("ansible")]
    assert (metadata["labels"], metadata["finalizers"]) == ({CLAIMED: "true"}, [FINALIZER])


def test_a_restart_writes_nothing(operator, provide, eventually):
    container = {"resources": {"limits": {"cpu": 1, "memory": "1024Mi"}, "requests": {"cpu": "0.5"}}}
    operator.apply(resource("ProxyClass", "units", statefulSet={"pod": {"tailscaleContainer": container}}))
    provide(service("settled", EXPOSE | {CLASS: "units"}))
    operator.stop()
    writes, calls = operator.writes(), operator.control.calls()
    claimed = json.loads(operator.server.kubectl("get", "services", "-A", "-l", CLAIMED, "-ojson").stdout)["items"]
    ours = json.loads(operator.server.kubectl("get", "connectors,proxyclasses", "-ojson").stdout)["items"]
    earlier = [(parent, len(operator.runs(parent))) for parent in claimed + ours]
    operator.start()
    eventually(lambda: all(len(operator.runs(parent)) > count for parent, count in earlier), "a run of everything")
    assert (operator.writes(), operator.control.calls()) == (writes, calls)
