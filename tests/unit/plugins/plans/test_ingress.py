import base64
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plugins.plugin_utils.plans.ingress_paths import MAX_PATHS
from plugins.plugin_utils.plans.serve import as_loaded, serve_config
from tests.support.objects import World, encoded, is_idle, outcome

HTTP = {"name": "http", "port": 80, "targetPort": 8080}


def backend(cluster_ip="10.96.0.9", external_name="", ports=(HTTP,), pod_ports=None):
    return {
        "cluster_ip": cluster_ip,
        "external_name": external_name,
        "ports": list(ports),
        "pod_ports": pod_ports or {},
    }


def to(service="web", **port):
    return {"service": {"name": service, "port": port or {"number": 80}}}


def rule(path="/", target=None, **fields):
    return {"http": {"paths": [{"path": path, "pathType": "Prefix", "backend": target or to()}]}} | fields


def ingress(annotations=None, host="app", **spec):
    metadata = {"name": "web", "namespace": "shop", "uid": "u", "generation": 1, "annotations": annotations or {}}
    spec = {"ingressClassName": "tailscale", "tls": [{"hosts": [host]}], "rules": [rule()]} | spec
    return {"apiVersion": "networking.k8s.io/v1", "kind": "Ingress", "metadata": metadata, "spec": spec}


@pytest.fixture
def world():
    world = World()
    world.references = {"backends": {"web": backend()}}
    return world


def served(world):
    config = json.loads(base64.b64decode(world.secret["data"]["serve-config"]))
    return {path: handler["Proxy"] for path, handler in config["Web"]["${TS_CERT_DOMAIN}:443"]["Handlers"].items()}


def notices(plan):
    return " ".join(notice["message"] for notice in plan["verdict"]["notices"])


@pytest.mark.parametrize(
    ("service", "port", "url"),
    [
        (backend(), {"name": "http"}, "http://10.96.0.9:80/"),
        (backend("fd00::9"), {"number": 80}, "http://[fd00::9]:80/"),
        (backend(ports=[{"port": 443}]), {"number": 443}, "https+insecure://10.96.0.9:443/"),
        (backend(ports=[{"port": 8443, "name": "https"}]), {"number": 8443}, "https+insecure://10.96.0.9:8443/"),
        (backend(ports=[{"port": 81, "appProtocol": "HTTPS"}]), {"number": 81}, "https+insecure://10.96.0.9:81/"),
        (backend("", "db.example.com", []), {"number": 81}, "http://db.example.com:81/"),
        (backend("None"), {"number": 80}, "http://web.shop.svc.cluster.local:8080/"),
        (
            backend("None", ports=[HTTP | {"targetPort": "app"}], pod_ports={"http": 3000}),
            {"name": "http"},
            "http://web.shop.svc.cluster.local:3000/",
        ),
    ],
)
def test_backends(world, service, port, url):
    world.references = {"backends": {"web": service}}
    assert outcome(world.settle(ingress(rules=[], defaultBackend=to(**port))))["result"] == "done"
    assert served(world) == {"/": url}


@pytest.mark.parametrize(
    ("tls_host", "rule_host"),
    [("app.example.ts.net", "app"), ("app", "app.example.ts.net"), ("app", "app"), ("app", "")],
)
def test_hosts_that_count(world, tls_host, rule_host):
    assert not notices(world.settle(ingress(host=tls_host, rules=[rule(host=rule_host)])))
    assert world.config()["Hostname"] == "app"


def test_what_is_ignored_is_said_and_breaks_nothing(world):
    rules = [
        {},
        rule("/foreign", host="other.example.com"),
        rule("/late", to("late")),
        rule("/port", to(number=81)),
        rule("/ok"),
    ]
    plan = world.settle(ingress(rules=rules, tls=[{"hosts": ["app"], "secretName": "mine"}]))
    assert (outcome(plan)["result"], list(served(world))) == ("done", ["/ok"])
    for cause in (
        "secretName is ignored",
        "has no http",
        '"other.example.com" is ignored',
        'no Service "late"',
        "no TCP port 81",
    ):
        assert cause in notices(plan)


def test_a_path_edit_changes_no_workload_and_waits_for_the_echo(world):
    before = world.settle(ingress())
    plan = world.reconcile(ingress(rules=[rule("/new")]))
    assert (plan["workload"], outcome(plan)["result"]) == (before["workload"], "waiting")


def test_a_deleted_backends_address_is_let_go(world):
    world.settle(ingress())
    world.references = {"backends": {}}
    assert (outcome(world.settle(ingress()))["reason"], served(world), len(world.devices)) == ("NoValidBackends", {}, 1)


@pytest.mark.parametrize(
    "parent",
    [
        ingress(rules=[]),
        ingress(rules=[rule(target=to(number=81))]),
        ingress(rules=[rule()] * (MAX_PATHS + 1)),
        ingress(host="*.example.com"),
        ingress({"tailscale.com/funnel": "maybe"}),
    ],
)
def test_bad_input_changes_nothing(world, parent):
    fresh = world.plan(parent)
    world.settle(ingress())
    for plan in (fresh, world.plan(parent)):
        assert (is_idle(plan), plan["workload"], outcome(plan)["result"]) == (True, None, "stalled")


def test_status_lists_the_name_and_the_ports(world):
    status = world.settle(ingress({"tailscale.com/http-redirect": "True"}))["verdict"]["status"]
    ports = [{"port": 443, "protocol": "TCP"}, {"port": 80, "protocol": "TCP"}]
    assert status == {"loadBalancer": {"ingress": [{"hostname": "app.example.ts.net", "ports": ports}]}}


def test_a_tailnet_without_certificates_is_named(world):
    world.settle(ingress())
    world.secret["data"] |= encoded(https_endpoint="no-https", _serve_1="")
    world.now += 60
    plan = world.plan(ingress())
    assert (outcome(plan)["reason"], is_idle(plan)) == ("HTTPSNotEnabled", True)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text() | st.sampled_from(["${TS_CERT_DOMAIN}", '{"', ',"', "\\"]), max_size=4).map("".join))
def test_containerboot_replaces_only_our_placeholders(text):
    loaded = as_loaded(serve_config({f"/{text}": "http://a"}, "", funnel=True), "app.ts.net")
    assert loaded["Web"] == {"app.ts.net:443": {"Handlers": {f"/{text}": {"Proxy": "http://a"}}}}
    assert loaded["AllowFunnel"] == {"app.ts.net:443": True}
