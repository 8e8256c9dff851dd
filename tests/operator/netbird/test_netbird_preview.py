"""A preview of NetBird's kinds, on a cluster whose operator has stopped."""

import pytest

from tests.support.netbird import FLAGS, group, installed_for_netbird, setup_key
from tests.support.preview import preview

NETBIRD_ALONE = "--set=tailscale.enabled=false"


@pytest.fixture(scope="module")
def stopped(private_api_server, tmp_path_factory):
    with installed_for_netbird(private_api_server, tmp_path_factory.mktemp("operator"), NETBIRD_ALONE) as operator:
        with operator.running():
            operator.apply(group("old"))
            operator.until_ready(group("old"))
        operator.apply(setup_key("new"))
        token = f"--from-literal=NB_API_KEY={operator.control.token}"
        operator.server.kubectl("create", "secret", "generic", "netbird-mgmt-api-key", "-n", "tailscale", token)
        yield operator


def look(operator, *options):
    operator.control.calls.clear()
    url = f"--set=netbird.managementURL={operator.control.url}"
    return preview("--kubeconfig", operator.server.kubeconfig, *FLAGS, NETBIRD_ALONE, url, *options)


def test_without_asking_nothing_is_guessed(stopped):
    result = look(stopped)
    assert stopped.control.calls == []
    assert result.status == 0
    assert [(entry["verdict"], entry["control_changes"]) for entry in result.objects.values()] == [
        ("unchecked", [])
    ] * 2


def test_asking_only_reads(stopped):
    result = look(stopped, "--ask-control")
    assert {call.split()[0] for call in stopped.control.calls} == {"GET"}
    assert result.status == 0
    assert result.objects["Group/old"]["control_changes"] == []
    assert "NetBird setup-key created" in result.objects["SetupKey/new"]["control_changes"]
    assert result.effects("created").keys() == {"Secret/setup-key-new"}
    assert stopped.admin.get("Secret", "netbird", "setup-key-new") is None
