"""Real proxies of every kind, whose devices, Secrets and credentials are taken from under them."""

import os
from urllib.parse import urlsplit

import pytest

from lab.cluster import kubectl
from lab.paths import CHECKOUT
from lab.shell import run, succeeds

HELLO, OFFICE = "service/hello", "connector/office"
NAMESPACE = "--namespace=tailscale"


def set_values(*values):
    options = ("--reuse-values", "--force-conflicts", "--wait", *(f"--set={value}" for value in values))
    run("helm", "upgrade", "meshwright", CHECKOUT / "chart", NAMESPACE, *options)


def examples(*names):
    return [f"--filename={CHECKOUT}/examples/{name}.yaml" for name in names]


@pytest.fixture(scope="module", autouse=True)
def proxies(tailnet, lab, eventually):
    """The name of each device, and where traffic through them must get."""
    files = ["app", "connector", "egress", "group-egress", "peerrelay"]
    names = ["hello", "office", "default-laptop", "outbound-0", "outbound-1", "relay-0"]
    if not tailnet.is_headscale:
        files, names = [*files, "ingress", "recorder"], [*names, "shop", "recorder-0"]
    set_values("healing.pollSeconds=2", "connectors.approveRoutes=198.51.100.0/24")
    kubectl("apply", *examples(*files))
    try:
        eventually(lambda: tailnet.devices().keys() == {"laptop", *names}, "the devices")
        kubectl("wait", "--for=condition=Ready", HELLO, OFFICE, "service/laptop", "proxygroup/outbound")
        yield names
    finally:
        kubectl("delete", *examples(*files), "--ignore-not-found", "--timeout=120s")
        set_values("healing.pollSeconds=null", "connectors.approveRoutes=null")
    assert (list(tailnet.devices()), lab.children("secrets,configmaps")) == (["laptop"], [])


@pytest.fixture
def replaced(tailnet, eventually):
    """`replaced(before, names)` waits until those names, and no others, belong to new devices."""

    def replaced(before, names):
        def new_names():
            now = tailnet.devices()
            return now.keys() == before.keys() and {name for name in now if now[name]["id"] != before[name]["id"]}

        eventually(lambda: new_names() == set(names), f"new devices for {names}")

    return replaced


def test_every_kind_comes_back_under_its_name_with_one_key(proxies, tailnet, lab, replaced, eventually):
    before, keys = tailnet.devices(), tailnet.keys()
    for name in proxies:
        tailnet.remove(name)
    eventually(lambda: lab.ready(HELLO)["status"] == "False", "Ready to turn false")
    replaced(before, proxies)
    for url, page, pod in (
        ("http://hello/", "cluster", "laptop"),
        ("http://10.50.0.10/", "backend", "laptop"),
        ("http://website.default/", "laptop", "client"),
        ("http://laptop.default/", "laptop", "client"),
    ):
        eventually(lambda url=url, page=page, pod=pod: lab.answers(url, f"Hello from the {page}", pod), url)
    assert tailnet.keys() == keys + len(proxies)


def test_an_expired_device_is_replaced_unless_its_parent_is_paused(tailnet, replaced):
    before = tailnet.devices()
    kubectl("annotate", OFFICE, "meshwright.io/paused=true")
    tailnet.expire("office")
    tailnet.expire("hello")
    replaced(before, ["hello"])
    kubectl("annotate", OFFICE, "meshwright.io/paused-")
    replaced(before, ["hello", "office"])


def test_a_proxy_that_boots_without_its_control_server_keeps_its_device(tailnet, lab, eventually):
    kubectl("wait", "--for=condition=Ready", HELLO)
    before, keys, (pod,) = tailnet.devices(), tailnet.keys(), lab.children("pods", "hello")
    # tailscaled marks its own connections. The rule outlives the container, and ends with the pod.
    control = urlsplit(os.environ["LAB_CONTROL_URL"]).hostname
    inside = ("exec", NAMESPACE, pod["metadata"]["name"], "--", "sh", "-ec")
    kubectl(*inside, f"ip route add prohibit {control} table 99; ip rule add pref 100 fwmark 0x80000 table 99")
    succeeds("kubectl", *inside, "kill 1")
    eventually(lambda: pod["metadata"]["uid"] not in str(lab.children("pods", "hello")), "another pod")
    kubectl("wait", "--for=condition=Ready", HELLO, "--timeout=60s")
    assert (tailnet.devices(), tailnet.keys()) == (before, keys)


def test_a_lost_secret_costs_the_device_but_not_the_name(tailnet, lab, replaced):
    before = tailnet.devices()
    kubectl("delete", "secret", NAMESPACE, "outbound-1", lab.children("secrets", "hello")[0]["metadata"]["name"])
    replaced(before, ["hello", "outbound-1"])


def test_edited_tags_reach_the_device_and_a_refused_one_is_named(tailnet, lab, eventually):
    before = tailnet.devices()["office"]
    lab.edit(OFFICE, {"spec": {"tags": ["tag:unknown"]}})
    eventually(lambda: "tag:unknown" in lab.ready(OFFICE)["message"], "the refusal")
    lab.edit(OFFICE, {"spec": {"tags": ["tag:a"]}})
    eventually(lambda: tailnet.devices()["office"] == before | {"tags": ["tag:a"]}, "the tag")


def test_anothers_device_keeps_its_name_and_the_clash_is_reported(tailnet, lab, eventually):
    laptop = tailnet.devices()["laptop"]
    lab.edit("proxygroup/outbound", {"spec": {"hostnamePrefix": "relay"}})
    eventually(
        lambda: "another device has the name relay-0" in lab.ready("proxygroup/outbound")["message"], "the clash"
    )
    assert tailnet.devices()["laptop"] == laptop


def test_only_routes_within_the_allowed_ranges_are_approved(tailnet, lab, eventually):
    routes = ["10.50.0.0/24", "192.0.2.0/24", "198.51.100.128/25"]
    lab.edit(OFFICE, {"spec": {"subnetRouter": {"advertiseRoutes": routes}}})
    if not tailnet.is_headscale:
        eventually(lambda: "devices:routes" in lab.ready(OFFICE)["message"], "the scope's name")
        scopes = ["auth_keys", "devices:core", "devices:routes", "services"]
        client = {"secret": "rotated", "scopes": scopes, "tags": ["tag:k8s-operator"]}
        tailnet.http.put("/admin/clients/rotated", json=client).raise_for_status()
        lab.edit(
            "secret/operator-oauth", {"stringData": {"client_id": "rotated", "client_secret": "rotated"}}, NAMESPACE
        )
        # It makes kubelet refresh the volume now, and restarts nothing.
        kubectl("annotate", "pods", NAMESPACE, "--selector=app.kubernetes.io/name=meshwright", "rotated=true")
    eventually(lambda: lab.get(OFFICE)["status"].get("routesAwaitingApproval") == ["192.0.2.0/24"], "the approval")
    assert lab.ready(OFFICE)["status"] == "True"


def test_an_abandoned_device_gives_its_name_back_when_its_parent_returns(tailnet, lab, replaced, eventually):
    before = tailnet.devices()
    kubectl("annotate", HELLO, "meshwright.io/abandon=true")
    kubectl("delete", HELLO)
    assert tailnet.devices() == before
    kubectl("apply", *examples("app"))
    replaced(before, ["hello"])
