import copy
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plugins.plugin_utils.plans.class_options import class_options
from plugins.plugin_utils.plans.inputs import InvalidInputError
from plugins.plugin_utils.plans.pod_patch import patched_pod
from tests.support.objects import World, connector, outcome, service

MAIN = {
    "name": "k8s-proxy",
    "image": "ours",
    "env": [{"name": "POD_IP", "valueFrom": {"fieldRef": {"fieldPath": "status.podIP"}}}],
    "volumeMounts": [{"name": "data", "mountPath": "/data"}],
    "resources": {"requests": {"cpu": "1m"}},
    "securityContext": {"privileged": True},
}
TEMPLATE = {
    "metadata": {"labels": {"app": "ours"}},
    "spec": {
        "containers": [MAIN],
        "volumes": [{"name": "data", "emptyDir": {}}],
        "readinessGates": [{"conditionType": "ours"}],
        "securityContext": {"runAsUser": 65532, "runAsNonRoot": True},
    },
}
SIDECAR = {"name": "dns", "image": "i", "ports": [{"containerPort": 53}, {"containerPort": 53, "protocol": "UDP"}]}

fields = st.sampled_from(["containers", "initContainers", "env", "name", "volumes", "ports", "securityContext", "x"])
anything = st.recursive(
    st.none() | st.booleans() | st.integers(0, 1) | st.sampled_from(["", "tailscale", "data", "POD_IP"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(fields, inner, max_size=3),
    max_leaves=8,
)
entries = st.fixed_dictionaries({"name": st.sampled_from(["tailscale", "data", "a"])}, optional={"x": anything})
containers = st.builds(dict.__or__, st.dictionaries(fields, anything, max_size=2), entries)
patches = st.dictionaries(fields, anything | st.lists(containers, max_size=2), max_size=3)


def patched(**patch):
    return patched_pod(TEMPLATE, patch)["spec"]


def of_class(metadata=None, **spec):
    return {"statefulSet": {"podPatch": {"metadata": metadata or {}, "spec": spec}}}


def workload(proxy_class, parent=None):
    return World(proxy_class).plan(parent or connector(proxyClass="c"))["workload"]


def test_the_container_named_tailscale_is_the_proxys_own_and_stays_first():
    mount, limits = {"name": "ca", "mountPath": "/ca"}, {"limits": {"memory": "1Gi"}}
    main, sidecar = patched(containers=[SIDECAR, {"name": "tailscale", "volumeMounts": [mount], "resources": limits}])[
        "containers"
    ]
    assert main == MAIN | {"volumeMounts": [*MAIN["volumeMounts"], mount], "resources": MAIN["resources"] | limits}
    assert sidecar == SIDECAR


def test_a_variable_a_volume_and_a_security_context_are_replaced_whole():
    main = {"env": [{"name": "POD_IP", "value": "::1"}], "securityContext": {"runAsUser": 0}}
    volumes = [{"name": "data", "persistentVolumeClaim": {"claimName": "c"}}]
    spec = patched(containers=[main | {"name": "tailscale"}], volumes=volumes, securityContext={})
    assert (spec["containers"], spec["volumes"], spec["securityContext"]) == ([MAIN | main], volumes, {})


def test_null_removes_a_field_but_never_our_entries_in_a_list():
    spec = patched(securityContext=None, volumes=None, readinessGates=[], containers=None)
    assert spec == {key: value for key, value in TEMPLATE["spec"].items() if key != "securityContext"}


def test_empty_values_that_the_api_server_would_fill_in_are_not_sent():
    sidecar = {"name": "a", "imagePullPolicy": "", "securityContext": {"runAsUser": 0}, "args": None}
    assert patched(containers=[sidecar])["containers"][1] == {"name": "a", "securityContext": {"runAsUser": 0}}


def test_a_patch_for_our_init_container_is_dropped_where_there_is_none():
    patch = {"initContainers": [{"name": "sysctler", "image": "mine"}]}
    started = TEMPLATE | {"spec": TEMPLATE["spec"] | {"initContainers": [{"name": "sysctler", "args": ["a"]}]}}
    assert "initContainers" not in patched(**patch)
    assert patched_pod(started, patch)["spec"]["initContainers"] == [
        {"name": "sysctler", "args": ["a"], "image": "mine"}
    ]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(patches)
def test_any_patch_is_refused_or_keeps_what_the_proxy_needs(patch):
    template = copy.deepcopy(TEMPLATE)
    with suppress(InvalidInputError):
        result = patched_pod(template, class_options(of_class(**patch)).pod_patch)
        main = result["spec"]["containers"][0]
        assert (main["name"], main["env"][0]["name"]) == ("k8s-proxy", "POD_IP")
        assert (result["metadata"], result["spec"]["volumes"][0]["name"]) == (TEMPLATE["metadata"], "data")
    assert template == TEMPLATE


@pytest.mark.parametrize(
    ("proxy_class", "message"),
    [
        (of_class(containers={"name": "a"}), "spec.containers: is not a list"),
        (of_class(containers=[{"name": "a", "env": [{"value": "b"}]}]), "spec.containers[0].env[0].name: is missing"),
        (of_class(containers=[{"name": "tailscale", "env": [{"name": "TS_AUTHKEY"}]}]), "spec.containers: TS_AUTHKEY"),
        (of_class(serviceAccountName="meshwright"), "spec.serviceAccountName: "),
        (of_class(volumes=[{"name": "shared"}]), 'spec.volumes: "shared" would replace'),
        (of_class({"labels": {"a b": "c"}}), "metadata.labels: "),
    ],
)
def test_a_bad_patch_is_named_and_costs_no_key(proxy_class, message):
    plan = World(proxy_class).plan(connector(proxyClass="c"))
    assert f"spec.statefulSet.podPatch.{message}" in outcome(plan)["message"]
    assert not plan["keys_wanted"]


def test_a_patchs_labels_cannot_break_the_selector():
    values = workload(of_class({"labels": {"app": "mine", "tailscale.com/managed": "false", "team": "a"}}))
    assert values["pod_labels"] == values["labels"] | values["selector"] | {"team": "a"}


def test_a_context_in_the_patch_counts_as_one_in_the_class():
    patch = of_class(containers=[{"name": "tailscale", "securityContext": {"runAsUser": 0}}])
    assert workload(patch, service())["init_container"]
    assert "securityContext" not in workload(patch | {"tailscale": {"userspace": True}})["pod_fields"]


@pytest.mark.parametrize("metrics", [False, True])
def test_the_nodes_network_keeps_cluster_dns_and_claims_the_health_port_once(metrics):
    values = workload(of_class(hostNetwork=True) | {"metrics": {"enable": metrics}})
    assert values["pod_fields"]["dnsPolicy"] == "ClusterFirstWithHostNet"
    assert [port["containerPort"] for port in values["container"]["ports"]].count(9002) == 1


def test_an_egress_never_gets_the_nodes_network():
    plan = World(of_class(hostNetwork=True)).plan(service({"tailscale.com/tailnet-ip": "100.64.0.7"}))
    assert (plan["workload"], "would redirect the node's own traffic" in outcome(plan)["message"]) == (None, True)
