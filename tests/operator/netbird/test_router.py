"""A router's own workload."""

from plugins.plugin_utils.plans.netbird.names import key_of
from tests.support.netbird import egress, router


def test_a_router_is_ready_only_while_its_pods_are(operator):
    via = operator.provide_router(router("main"))
    deployment = operator.find("Deployment", "networkrouter-main")
    assert deployment["spec"]["replicas"] == 3
    assert operator.current(via)["metadata"]["finalizers"] == ["finalizers.netbird.io/networkrouter"]
    operator.admin.patch(*key_of(deployment), {"status": {"readyReplicas": 0}}, "status")
    operator.until_said(via, "Dependency", "describe deployment networkrouter-main")


def test_one_replica_has_no_disruption_budget(operator, eventually):
    operator.provide_router(router("shrinking"))
    assert operator.find("PodDisruptionBudget", "networkrouter-shrinking")["spec"]["maxUnavailable"] == 1
    operator.apply(router("shrinking", workloadOverride={"replicas": 1}))
    eventually(lambda: not operator.find("PodDisruptionBudget", "networkrouter-shrinking"), "the budget to go")


def test_a_bad_edit_is_named_and_stops_neither_the_pods_nor_the_egresses(operator):
    via = operator.provide_router(router("edited"), "10.1.0.1")
    for override, words in (
        ({"labels": {"a b": "c"}}, "spec.workloadOverride.labels"),
        ({"podTemplate": {"spec": {"containers": [{"name": "netbrid"}]}}}, "image: Required"),
        ({"podTemplate": {"spec": {"nodeSelektor": {"a": "b"}}}}, "nodeSelektor"),
    ):
        operator.apply(router("edited", workloadOverride=override))
        operator.until_said(via, "InvalidSpec", words)
    assert operator.find("Deployment", "networkrouter-edited")["metadata"]["generation"] == 1
    member = operator.apply(egress("regardless", via))
    operator.load_rules(via, 1)
    operator.until_ready(member)


def test_an_object_with_a_childs_name_is_left_alone(operator):
    name = "networkrouter-clash-forwarder"
    theirs = operator.admin.create("ConfigMap", "netbird", name, {"data": {"a": "b"}})
    clash = operator.apply(router("clash"))
    operator.until_said(clash, "NameTaken", f'ConfigMap "{name}"')
    operator.delete(clash)
    assert operator.find("ConfigMap", name) == theirs
