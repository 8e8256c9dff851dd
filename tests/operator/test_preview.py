"""A preview against what the operator then does."""

import json

import pytest

from tests.support.operator import CHILD_KINDS, resource, service
from tests.support.preview import preview

WEB = service("web")
OFFICE = resource("Connector", "office", subnetRouter={"advertiseRoutes": ["10.0.0.0/24"]})
GROUP = resource("ProxyGroup", "out", type="egress", replicas=1)
MEMBER = service(
    "db",
    {"tailscale.com/proxy-group": "out", "tailscale.com/tailnet-ip": "100.64.0.7"},
    type="ExternalName",
    externalName="placeholder",
)


def children(operator):
    kinds = f"{CHILD_KINDS},configmaps,endpointslices,poddisruptionbudgets"
    found = operator.server.kubectl("get", kinds, "-n", "tailscale", "-ojson").stdout
    return {f"{item['kind']}/{item['metadata']['name']}": item for item in json.loads(found)["items"]}


@pytest.fixture(scope="module")
def look(idle_operator):
    def look(*values):
        settings = [f"--set={value}" for value in (f"loginServer={idle_operator.control.url}", *values)]
        return preview(*settings, KUBECONFIG=str(idle_operator.server.kubeconfig))

    return look


@pytest.fixture(scope="module")
def settled(idle_operator, look, eventually):
    """The operator has run and stopped. Returns what was foretold, and what it created."""
    operator = idle_operator
    for parent in (WEB, OFFICE, GROUP, MEMBER):
        operator.apply(parent)
    before, foretold = children(operator), look()
    with operator.running():
        eventually(lambda: operator.get(MEMBER)["spec"]["externalName"] != "placeholder", "the member")
        eventually(lambda: all(operator.runs(parent) for parent in (WEB, OFFICE)), "the proxies")
    return foretold, children(operator).keys() - before.keys()


def test_it_foretells_all_that_the_operator_creates(settled):
    foretold, created = settled
    assert foretold.status == 0
    assert foretold.effects("created").keys() == created
    assert any(name.startswith("Service/ts-db-") for name in foretold.effects("created", "ProxyGroup/out"))


def test_a_settled_cluster_has_no_change(settled, look):
    objects = look().objects
    assert len(objects) == 4
    assert [(entry["effects"], entry["control_changes"]) for entry in objects.values()] == [([], [])] * 4


def test_a_new_image_restarts_every_proxy(settled, look):
    restarted = look("proxyConfig.image.tag=v9").effects("restarted")
    assert restarted.keys() == {name for name in settled[1] if name.startswith("StatefulSet/")}
    assert all(fields[0].endswith("-> tailscale/tailscale:v9") for fields in restarted.values())


def test_a_new_route_restarts_nothing(settled, look, idle_operator):
    idle_operator.apply(resource("Connector", "office", subnetRouter={"advertiseRoutes": ["10.9.0.0/24"]}))
    result = look()
    idle_operator.apply(OFFICE)
    assert [*result.effects("changed").values()] == [["~ data[cap-107.hujson]"]]
    assert not result.effects("restarted")
