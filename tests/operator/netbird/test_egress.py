"""Egresses and their router, with the tests in the place of the router's pods."""

import pytest

from lab.netbird.api import Fault
from plugins.plugin_utils.plans.netbird.haproxy import PORTS
from tests.support.netbird import egress, router
from tests.support.operator import service


def test_an_egress_is_ready_only_while_a_ready_pod_has_its_rule(operator, eventually):
    main = operator.provide_router(router("main"), "10.1.0.1", "10.1.0.2")
    db = operator.apply(egress("db", main, "fd00::5", ports=(5432, 80)))
    operator.until_said(db, "Dependency", "No ready pod of NetworkRouter netbird/main has the rule")
    routes = eventually(lambda: operator.routes(db), "the slice, which does not wait for the pods")
    listen = {port: int(listen) for _, listen, _, port in operator.rules(main)}
    assert routes == {(f"p{port}", pod, listen[port]) for port in listen for pod in ("10.1.0.1", "10.1.0.2")}
    assert set(listen.values()) <= set(PORTS)
    assert "selector" not in operator.find("Service", "db", "default")["spec"]
    assert "meshwright.io/config-hash" in operator.find("Pod", "pod-10.1.0.1")["metadata"]["annotations"]

    operator.load_rules(main, 2)
    operator.until_ready(db)
    operator.set_pod(main, "10.1.0.1", ready=False)
    eventually(lambda: {route[1] for route in operator.routes(db)} == {"10.1.0.2"}, "the failover")
    operator.set_pod(main, "10.1.0.2", ready=False)
    operator.until_said(db, "Dependency", "No ready pod")
    operator.set_pod(main, "10.1.0.2", ready=True)
    operator.until_ready(db)

    operator.delete(db)
    eventually(lambda: not (operator.rules(main) or operator.routes(db)), "the rule and the slice to go")
    eventually(lambda: not operator.find("Service", "db", "default"), "the Service to go")


def test_edits_keep_ports_and_a_bad_one_keeps_the_last_good_rule(operator, eventually):
    via = operator.provide_router(router("edits"), "10.2.0.1")
    app = operator.apply(egress("app", via))
    operator.load_rules(via, 1)
    operator.until_ready(app)
    before = operator.routes(app)

    operator.apply(egress("app", via, "App.Corp.Test", ports=(443, 80)))
    operator.load_rules(via, 2)
    operator.until_ready(app)
    assert before < operator.routes(app)
    good = operator.rules(via)
    assert {rule[2] for rule in good} == {"app.corp.test"}

    operator.apply(egress("app", via, "127.0.0.1"))
    operator.until_said(app, "ForbiddenTarget", "spec.target.ip.address")
    other = operator.apply(egress("other", via, "nowhere.corp.test"))
    operator.load_rules(via, 3, **{"nowhere.corp.test": "unresolved"})
    operator.until_said(other, "Unresolved")
    assert set(good) < set(operator.rules(via))
    assert len(operator.find("Service", "app", "default")["spec"]["ports"]) == 2


def test_a_missing_router_and_zone_are_named_and_awaited(operator):
    late = router("late", zone="late.test")
    early = operator.apply(egress("early", late))
    operator.until_said(early, "Dependency", 'no NetworkRouter "late" in namespace "netbird"')
    operator.apply(late)
    for parent in (late, early):
        operator.until_said(parent, "Dependency", 'no DNS zone named "late.test"')
    assert not operator.account.networks.where(name="late")

    operator.provide_router(router("late"), "10.3.0.1")
    operator.load_rules(late, 1)
    operator.until_ready(early)
    operator.delete(late)
    operator.until_said(early, "Dependency", "no NetworkRouter")
    assert not operator.routes(early)


@pytest.mark.parametrize(
    "reference", [{"name": "Not/A name", "namespace": ""}, {"name": "{{ 7*7 }}", "namespace": ".."}]
)
def test_a_reference_that_nothing_could_match_is_only_a_missing_router(operator, reference):
    odd = egress("odd", {"metadata": reference})
    operator.until_said(operator.apply(odd), "Dependency", f'no NetworkRouter "{reference["name"]}"')
    operator.delete(odd)


def test_an_existing_service_is_left_alone_until_it_is_deleted(operator):
    via = operator.provide_router(router("polite"), "10.4.0.1")
    theirs = operator.apply(service("web", {}, selector={"app": "web"}))
    web = operator.apply(egress("web", via))
    operator.load_rules(via, 1)
    operator.until_said(web, "NameTaken", 'Service "web" already exists')
    assert (
        operator.find("Service", "web", "default")["metadata"]["resourceVersion"]
        == theirs["metadata"]["resourceVersion"]
    )
    assert not operator.routes(web)
    operator.delete(theirs)
    operator.until_ready(web)


def test_routers_of_one_name_in_two_namespaces_stay_apart(operator):
    twins = {"10.5.0.1": router("twin"), "10.5.0.2": router("twin", "second")}
    members = {}
    for index, (address, via) in enumerate(twins.items()):
        members[address] = operator.apply(
            egress(f"twin-{index}", operator.provide_router(via, address), f"100.64.1.{index}")
        )
    for index, (address, via) in enumerate(twins.items()):
        operator.load_rules(via, 1)
        operator.until_ready(members[address])
        assert [route[1] for route in operator.routes(members[address])] == [address]
        assert [rule[2] for rule in operator.rules(via)] == [f"100.64.1.{index}"]
    operator.delete(twins["10.5.0.2"])
    assert [network["id"] for network in operator.account.networks.where(name="twin")] == [
        operator.until_ready(twins["10.5.0.1"])["networkID"]
    ]


def test_a_selector_follows_a_namespaces_labels(operator, eventually):
    via = operator.provide_router(router("fenced", namespaceSelector={"matchLabels": {"team": "shop"}}), "10.6.0.1")
    operator.server.kubectl("create", "namespace", "shop")
    till = operator.apply(egress("till", via, namespace="shop"))
    operator.until_said(till, "NamespaceNotAllowed", "leaves out namespace shop")
    assert not operator.rules(via)
    operator.server.kubectl("label", "namespace", "shop", "team=shop")
    operator.load_rules(via, 1)
    operator.until_ready(till)
    operator.server.kubectl("label", "namespace", "shop", "team-")
    operator.until_said(till, "NamespaceNotAllowed")
    assert not (operator.rules(via) or operator.routes(till))


def test_a_slice_that_is_refused_stops_no_other_egress(operator):
    via = operator.provide_router(router("shared"), "10.7.0.1")
    operator.server.kubectl("create", "namespace", "capped")
    quota = "count/endpointslices.discovery.k8s.io"
    operator.server.kubectl("-n", "capped", "create", "quota", "none", f"--hard={quota}=0")
    status = f'--patch={{"status":{{"hard":{{"{quota}":"0"}},"used":{{"{quota}":"0"}}}}}}'
    operator.server.kubectl("-n", "capped", "patch", "quota", "none", "--subresource=status", status)
    capped, free = operator.apply(egress("a", via, namespace="capped")), operator.apply(egress("free", via))
    operator.load_rules(via, 2)
    operator.until_said(capped, "Failed", "exceeded quota")
    operator.until_ready(free)


def test_egresses_are_served_while_netbird_is_down(operator):
    via = operator.provide_router(router("outage"), "10.8.0.1")
    operator.control.faults.append(outage := Fault(status=503, times=10**6))
    try:
        operator.nudge(via)
        operator.until_said(via, "Failed", "NetBird answered 503")
        during = operator.apply(egress("during", via))
        operator.load_rules(via, 1)
        operator.until_ready(during)
    finally:
        outage.times = 0


def test_what_is_deleted_or_edited_in_the_cluster_comes_back_the_same(operator, eventually):
    via = operator.provide_router(router("mended"), "10.9.0.1")
    kept = operator.apply(egress("kept", via))
    operator.load_rules(via, 1)
    operator.until_ready(kept)
    rules, routes = operator.rules(via), operator.routes(kept)

    operator.admin.patch("ConfigMap", "netbird", "networkrouter-mended-forwarder", {"data": {"rules": ""}})
    eventually(lambda: operator.rules(via) == rules, "the rules")
    operator.server.kubectl("delete", "endpointslices", "--selector=kubernetes.io/service-name=kept")
    eventually(lambda: operator.routes(kept) == routes, "the slice")
    operator.admin.patch("Service", "default", "kept", {"spec": {"selector": {"app": "x"}}})
    eventually(lambda: "selector" not in operator.find("Service", "kept", "default")["spec"], "the Service")
    for kind, name in (("Deployment", "networkrouter-mended"), ("ConfigMap", "networkrouter-mended-report")):
        operator.admin.delete(kind, "netbird", name, {})
        eventually(lambda kind=kind, name=name: operator.find(kind, name), f"the {kind}")
