import pytest

from tests.support.netbird import installed_for_netbird


@pytest.fixture(scope="module")
def operator(private_api_server, tmp_path_factory):
    """With NetBird alone, and so with no Tailscale credentials, CRDs or rights."""
    directory = tmp_path_factory.mktemp("operator")
    with installed_for_netbird(private_api_server, directory, "--set=tailscale.enabled=false") as idle, idle.running():
        yield idle
