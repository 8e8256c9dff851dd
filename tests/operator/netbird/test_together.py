"""NetBird beside Tailscale, on each runner."""

import pytest

from tests.support.netbird import egress, group, installed_for_netbird, network_resource, router, setup_key
from tests.support.operator import resource, service


@pytest.fixture(scope="module")
def idle(private_api_server, tmp_path_factory):
    with installed_for_netbird(private_api_server, tmp_path_factory.mktemp("operator")) as operator:
        yield operator


def test_both_networks_are_served_and_a_settled_system_writes_nothing(idle, eventually):
    patch = {
        "metadata": {"annotations": {"note": "{{ 7*7 }}\n---"}},
        "spec": {"containers": [{"name": "kube-egress-forwarder", "resources": {"limits": {"cpu": 0.5}}}]},
    }
    via = router("main", workloadOverride={"labels": {"tier": "edge"}, "podTemplate": patch})
    members = [egress("db", via), network_resource("web", via), group("team"), setup_key("key", duration="24h")]
    parents = [resource("ProxyClass", "plain"), via, *members]

    def is_quiet(parent):
        runs = idle.runs(parent)[counts.get(parent["kind"], 0) :]
        return runs and runs[-1]["reason"] != "RulesUpdated" and not runs[-1]["changes"]

    counts = {}
    with idle.running():
        for parent in (service("web", {}), parents[0], *members):
            idle.apply(parent)
        idle.provide_router(via, "10.1.0.1")
        idle.load_rules(via, 1)
        for member in members:
            idle.until_ready(member)
        eventually(lambda: idle.ready(parents[0]).get("status") == "True", "the ProxyClass")
        eventually(lambda: is_quiet(via) and len(idle.account.groups) == 3, "the last steps")
    pod = idle.admin.get("Deployment", "netbird", "networkrouter-main")["spec"]["template"]
    assert pod["metadata"]["annotations"]["note"] == "{{ 7*7 }}\n---"
    assert [container["resources"].get("limits") for container in pod["spec"]["containers"]] == [None, {"cpu": "500m"}]

    for runner in ("resident", "stock"):
        idle.environ["MESHWRIGHT_RUNNER"] = runner
        counts = {parent["kind"]: len(idle.runs(parent)) for parent in parents}
        writes, calls = len(idle.writes()), len(idle.control.calls)
        with idle.running():
            eventually(lambda: all(map(is_quiet, parents)), "a run of each")
        assert idle.writes()[writes:] == []
        assert {call.split()[0] for call in idle.control.calls[calls:]} == {"GET"}
        assert {idle.runs(parent)[-1]["outcome"] for parent in parents} == {"done"}


def test_the_stock_runner_creates_and_deletes_too(idle, eventually):
    idle.environ["MESHWRIGHT_RUNNER"] = "stock"
    with idle.running():
        via = idle.provide_router(router("stock", workloadOverride={"replicas": 1}), "10.2.0.1")
        member = idle.apply(egress("slow", via))
        idle.load_rules(via, 1)
        idle.until_ready(member)
        assert not idle.find("PodDisruptionBudget", "networkrouter-stock")
        idle.delete(via)
    assert not idle.account.networks.where(name="stock")
