import pytest

from plugins.plugin_utils.plans.service import Service
from tests.support.objects import EXPOSE, World, outcome, service

OURS = {"type": "LoadBalancer", "loadBalancerClass": "tailscale"}
CLASS = "tailscale.com/proxy-class"


@pytest.mark.parametrize(
    ("parent", "default_load_balancer", "asks"),
    [
        (service({}), "true", False),
        (service({"tailscale.com/expose": "False"}), "false", False),
        (service({"tailscale.com/expose": "True"}), "false", True),
        (service({}, **OURS), "false", True),
        (service({}, type="LoadBalancer"), "false", False),
        (service({}, type="LoadBalancer"), "true", True),
        (service({}, type="LoadBalancer", loadBalancerClass="other"), "true", False),
    ],
)
def test_which_services_ask_for_a_proxy(parent, default_load_balancer, asks):
    assert (
        Service().asks_for_proxy(parent, World(OPERATOR_DEFAULT_LOAD_BALANCER=default_load_balancer).settings) is asks
    )


@pytest.mark.parametrize(
    ("annotations", "labels", "expected"),
    [
        ({}, {}, "fallback"),
        ({CLASS: " Annotated. "}, {}, "annotated"),
        ({CLASS: "annotated"}, {CLASS: "labelled"}, "labelled"),
    ],
)
def test_the_label_beats_the_annotation_which_beats_the_default(annotations, labels, expected):
    settings = World(PROXY_DEFAULT_CLASS="fallback").settings
    assert Service().class_name(service(annotations, labels), settings)[1] == expected


@pytest.mark.parametrize(("cluster_ip", "address"), [("10.96.0.9", "100.64.0.1"), ("fd00::9", "fd7a:115c:a1e0::1")])
def test_a_load_balancer_lists_the_name_and_the_address_of_its_family(cluster_ip, address):
    status = World().settle(service({}, clusterIP=cluster_ip, **OURS))["verdict"]["status"]
    assert status == {
        "loadBalancer": {"ingress": [{"hostname": "shop-web.example.ts.net"}, {"ip": address, "ipMode": "VIP"}]}
    }


@pytest.mark.parametrize(
    ("hostname", "expected"), [("lb.example.com", {}), ("shop-web.example.ts.net", {"loadBalancer": {"ingress": None}})]
)
def test_only_our_own_address_is_taken_from_another_load_balancer(hostname, expected):
    parent = service(type="LoadBalancer")
    parent["status"]["loadBalancer"]["ingress"] = [{"hostname": hostname}]
    assert World().settle(parent)["verdict"]["status"] == expected


def test_an_external_name_is_resolved_by_the_proxy():
    env = World().plan(service(type="ExternalName", externalName="db.example.com"))["workload"]["container"]["env"]
    assert {"name": "TS_EXPERIMENTAL_DEST_DNS_NAME", "value": "db.example.com"} in env


def test_the_longest_names_give_distinct_valid_hostnames():
    hostnames = set()
    for name in ("a" * 63, "a" * 62 + "b"):
        world = World()
        assert outcome(world.settle(service(EXPOSE, name=name, namespace="n" * 63)))["result"] == "done"
        hostnames.add(world.config()["Hostname"])
    assert [len(hostname) for hostname in hostnames] == [63, 63]
