import pytest

from tests.support.objects import EXPOSE, World, is_idle, outcome, service

IP, OLD_IP, FQDN = (f"tailscale.com/{key}" for key in ("tailnet-ip", "ts-tailnet-target-ip", "tailnet-fqdn"))
ROUTED = {"tailscale": {"acceptRoutes": True}, "metrics": {"enable": True}}


def env_of(plan):
    return {variable["name"]: variable.get("value") for variable in plan["workload"]["container"]["env"]}


@pytest.mark.parametrize(
    ("annotations", "variable", "value"),
    [
        ({IP: " 100.64.0.7 "}, "TS_TAILNET_TARGET_IP", "100.64.0.7"),
        ({OLD_IP: "100.64.0.7"}, "TS_TAILNET_TARGET_IP", "100.64.0.7"),
        ({IP: "[FD7A:115C:A1E0::7]", OLD_IP: "100.64.0.7"}, "TS_TAILNET_TARGET_IP", "fd7a:115c:a1e0::7"),
        ({FQDN: "DB.example.ts.net."}, "TS_TAILNET_TARGET_FQDN", "db.example.ts.net."),
        ({FQDN: "db.corp.example"}, "TS_TAILNET_TARGET_FQDN", "db.corp.example."),
    ],
)
def test_targets(annotations, variable, value):
    assert env_of(World().plan(service(annotations)))[variable] == value


@pytest.mark.parametrize(
    ("annotations", "remedy"),
    [
        ({IP: "db.example.ts.net"}, f"for a name, use {FQDN}"),
        ({IP: "fd7a:115c:a1e0::7%$(POD_UID)"}, "is not an IP address"),
        ({IP: "10.0.0.7"}, "spec.tailscale.acceptRoutes"),
        ({FQDN: "db"}, "write one like db.example.ts.net"),
        ({FQDN: "100.64.0.7"}, "is not a full name"),
        ({FQDN: "db.example.ts.net", IP: "100.64.0.7"}, "remove one of them"),
        ({IP: "100.64.0.7"} | EXPOSE, "use two Services"),
    ],
)
def test_bad_targets(annotations, remedy):
    plan = World().plan(service(annotations))
    assert (is_idle(plan), plan["verdict"]["parent_patch"]) == (True, None)
    assert remedy in outcome(plan)["message"]


def test_a_routed_target_gets_no_metrics_port_to_redirect():
    plan = World(ROUTED).plan(service({IP: "10.0.0.7", "tailscale.com/proxy-class": "c"}))
    assert (plan["workload"]["metrics"], env_of(plan)["TS_LOCAL_ADDR_PORT"]) == (None, "127.0.0.1:9002")


def test_a_spec_that_names_the_proxy_is_not_written():
    patch = World().plan(service({IP: "100.64.0.7"}))["verdict"]["parent_patch"]["body"]["spec"]
    written = service({IP: "100.64.0.7"}, type="ExternalName", externalName=f"{patch['externalName']}.")
    assert World().plan(written)["verdict"]["parent_patch"] is None


def test_funnel_on_a_service_only_warns():
    world = World()
    plan = world.settle(service(EXPOSE | {"tailscale.com/funnel": "true"}))
    assert [notice["reason"] for notice in plan["verdict"]["notices"]] == ["FunnelIgnored"]
    assert (outcome(plan)["result"], "serve-config" in world.secret["data"]) == ("done", False)
