import base64
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plugins.plugin_utils.plans.intent import UNPRIVILEGED_CONTAINER
from plugins.plugin_utils.plans.summaries import read_headless_pods
from plugins.plugin_utils.plans.tailscaled import ADDRESS_MAP_FILE, FORWARDS_FILE, SERVE_FILE
from tests.support.objects import World, connector, encoded, is_idle, outcome, service

USERSPACE = {"tailscale": {"userspace": True}}
WEB, DNS = {"name": "web", "port": 80, "targetPort": 8080}, {"name": "dns", "port": 53, "protocol": "UDP"}
V4, V6 = "100.64.0.1", "fd7a:115c:a1e0::1"
PODS = "web.shop.svc.cluster.local."


def balanced(*cluster_ips, ports=(WEB,)):
    spec = {"clusterIP": cluster_ips[0], "clusterIPs": list(cluster_ips), "ports": list(ports)}
    return service({}, type="LoadBalancer", loadBalancerClass="tailscale", **spec)


def headless(*ports):
    return service(clusterIP="None", ports=list(ports))


def with_pods(*addresses, **ports):
    world = World()
    world.references = {"headless": {"addresses": list(addresses), "ports": ports}}
    return world


def file(world, name):
    return json.loads(base64.b64decode(world.secret["data"][name]))


def relays(world):
    return {int(port): one["TCPForward"] for port, one in file(world, SERVE_FILE).get("TCP", {}).items()}


def env(plan):
    return {variable["name"]: variable.get("value") for variable in plan["workload"]["container"]["env"]}


def is_unprivileged(plan):
    values = plan["workload"]
    return values["container"]["securityContext"] == UNPRIVILEGED_CONTAINER and not values["init_container"]


def listed(plan):
    return [entry["ip"] for entry in plan["verdict"]["status"]["loadBalancer"]["ingress"][1:]]


@pytest.mark.parametrize(
    ("parent", "target"),
    [
        (balanced("10.96.0.9"), "10.96.0.9:80"),
        (balanced("fd00::9"), "[fd00::9]:80"),
        (service(type="ExternalName", externalName="db.example.com", ports=[WEB]), "db.example.com:80"),
    ],
)
def test_userspace_relays_each_port_without_privileges(parent, target):
    world = World(USERSPACE)
    plan = world.settle(parent)
    assert (outcome(plan)["result"], relays(world), is_unprivileged(plan)) == ("done", {80: target}, True)
    assert not {"TS_DEST_IP", "TS_EXPERIMENTAL_DEST_DNS_NAME"} & env(plan).keys()


def test_a_userspace_connector_has_no_privileges():
    assert is_unprivileged(World(USERSPACE).plan(connector(proxyClass="c")))


def test_relaying_needs_no_certificates():
    world, parent = World(USERSPACE), balanced("10.96.0.9")
    world.settle(parent)
    world.secret["data"] |= encoded(https_endpoint="no-https")
    assert outcome(world.plan(parent))["result"] == "done"


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.sets(st.integers(1, 65535), min_size=1, max_size=5))
def test_new_ports_restart_nothing_and_are_ready_once_loaded(numbers):
    world, edited = World(USERSPACE), balanced("10.96.0.9", ports=[{"port": number} for number in numbers])
    before = world.settle(balanced("10.96.0.9", ports=[{"port": max(numbers) % 65535 + 1}]))
    plan = world.reconcile(edited)
    assert (plan["workload"], outcome(plan)["result"]) == (before["workload"], "waiting")
    assert is_idle(world.settle(edited))
    assert relays(world) == {number: f"10.96.0.9:{number}" for number in numbers}


@pytest.mark.parametrize(
    ("parent", "cause"),
    [
        (balanced("10.96.0.9", ports=[WEB, DNS]), "spec.ports: UDP port 53"),
        (balanced("10.96.0.9", ports=[{"port": 9, "protocol": "SCTP"}]), "spec.ports: SCTP port 9"),
        (headless(), "lists no ports"),
        (service({"tailscale.com/tailnet-ip": "100.64.0.7"}), "an egress"),
    ],
)
def test_what_needs_the_kernel_says_so_and_leaves_the_proxy(parent, cause):
    world = World(USERSPACE)
    world.settle(balanced("10.96.0.9"))
    plan = world.plan(parent)
    assert (is_idle(plan), plan["workload"], outcome(plan)["result"]) == (True, None, "stalled")
    assert f"{cause} needs the kernel; use a ProxyClass that does not set" in outcome(plan)["message"]


@pytest.mark.parametrize("parent", [balanced("10.96.0.9"), service({"tailscale.com/tailnet-ip": "100.64.0.7"})])
def test_a_proxy_that_leaves_userspace_forgets_its_relays(parent):
    world = World(USERSPACE)
    world.settle(balanced("10.96.0.9"))
    world.proxy_class = None
    plan = world.settle(parent)
    assert (relays(world), "TS_SERVE_CONFIG" in env(plan), is_idle(plan)) == ({}, True, True)


@pytest.mark.parametrize(
    ("proxy_class", "parent", "addresses"),
    [
        (None, balanced("10.96.0.9"), [V4]),
        (USERSPACE, balanced("10.96.0.9"), [V4, V6]),
        (None, balanced("10.96.0.9", "fd00::9", ports=[WEB, DNS]), [V4, V6]),
        (None, balanced("fd00::9"), [V4, V6]),
        (None, balanced("fd00::9", ports=[WEB, DNS]), [V6]),
    ],
)
def test_the_status_lists_the_addresses_on_which_every_port_works(proxy_class, parent, addresses):
    plan = World(proxy_class).settle(parent)
    assert (outcome(plan)["result"], listed(plan)) == ("done", addresses)


@pytest.mark.parametrize(
    ("first", "second", "mapping", "address"),
    [("10.96.0.9", "fd00::9", "IPv6Mapping", V6), ("fd00::9", "10.96.0.9", "IPv4Mapping", V4)],
)
def test_a_second_family_is_mapped_and_ready_only_once_echoed(first, second, mapping, address):
    world, parent = World(), balanced(first, second)
    plan = world.settle(parent)
    assert (env(plan)["TS_DEST_IP"], bool(plan["workload"]["init_container"])) == (first, True)
    (mappings,) = file(world, ADDRESS_MAP_FILE).values()
    assert mappings == {mapping: {"TailscaleServiceIP": address, "ClusterIP": second}}
    del world.secret["data"][FORWARDS_FILE]
    assert outcome(world.plan(parent))["result"] == "waiting"


@pytest.mark.parametrize(("cluster_ips", "address"), [(["10.96.0.9", "fd00::9"], V4), (["fd00::9"], V6)])
def test_an_older_proxy_keeps_its_pod_until_its_stateful_set_is_deleted(cluster_ips, address):
    world, parent = World(), balanced(*cluster_ips)
    world.settle(balanced("10.96.0.9"))
    world.stateful_set |= {"target": cluster_ips[0], "all_families": False}
    plan = world.settle(parent)
    assert (len(plan["workload"]["files"]), listed(plan)) == (1, [address])
    assert "delete statefulset" in plan["verdict"]["notices"][0]["message"]
    world.stateful_set = None
    plan = world.settle(parent)
    assert (listed(plan), plan["verdict"]["notices"], world.minted) == ([V4, V6], [], 1)


def test_a_service_can_gain_and_lose_a_family():
    world = World()
    single, dual = balanced("10.96.0.9"), balanced("10.96.0.9", "fd00::9")
    assert [listed(world.settle(parent)) for parent in (single, dual, single)] == [[V4], [V4, V6], [V4]]


def test_a_headless_service_is_relayed_by_name_to_the_pods_port():
    world = with_pods(admin=9090)
    plan = world.settle(headless(WEB, {"name": "admin", "port": 81, "targetPort": "console"}))
    assert relays(world) == {80: f"{PODS}:8080", 81: f"{PODS}:9090"}
    assert (outcome(plan)["result"], outcome(plan)["retry_in"], is_unprivileged(plan)) == ("done", None, True)


def test_a_named_port_that_no_pod_has_is_waited_for():
    world = with_pods()
    plan = world.settle(headless(WEB, {"name": "admin", "port": 81, "targetPort": "console"}))
    assert (outcome(plan)["message"], list(relays(world))) == (
        'No pod of the Service has the port "console" yet.',
        [80],
    )


def test_the_kernel_keeps_to_one_pod_of_a_headless_service_while_it_is_ready():
    world, parent = with_pods("fd00::1", "10.244.0.7"), headless(WEB, DNS)
    for addresses, target in [(["10.244.0.7"], "10.244.0.7"), (["10.244.0.2", "10.244.0.7"], "10.244.0.7")]:
        world.settle(parent)
        world.references["headless"]["addresses"] = addresses
        assert env(world.plan(parent))["TS_DEST_IP"] == target
    world.references["headless"]["addresses"] = ["fd00::1"]
    assert env(world.plan(parent))["TS_DEST_IP"] == "fd00::1"
    world.references["headless"]["addresses"] = []
    plan = world.plan(parent)
    assert ("TS_DEST_IP" in env(plan), outcome(plan)["message"]) == (False, "The Service has no ready pod yet.")


def test_only_ready_addresses_count_as_a_headless_services_pods():
    endpoints = [{"addresses": ["10.244.0.2"], "conditions": {"ready": False}}, {"addresses": ["10.244.0.3"]}]
    slices = [
        {"addressType": "IPv4", "endpoints": endpoints, "ports": [{"name": "web", "port": 8080}]},
        {"addressType": "FQDN", "endpoints": [{"addresses": ["db.example.com"]}], "ports": None},
    ]
    assert read_headless_pods(slices) == {"addresses": ["10.244.0.3"], "ports": {"web": 8080}}


@pytest.mark.parametrize(("pod_ip", "host"), [("10.244.0.2", "$(POD_IP)"), ("fd00:244::2", "[$(POD_IP)]")])
def test_the_probe_and_the_metrics_have_an_address_that_parses(pod_ip, host):
    variables = env(World({"metrics": {"enable": True}}, POD_IP=pod_ip).plan(service()))
    assert (variables["TS_LOCAL_ADDR_PORT"], variables["TS_DEBUG_ADDR_PORT"]) == (f"{host}:9002", f"{host}:9001")
