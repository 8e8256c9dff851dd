import subprocess
import sys

import pytest
import yaml

from plugins.plugin_utils.plans.networks import NETBIRD_KINDS, parse_networks
from runtime.watches import select_watches
from tests.unit.runtime.harness import PROJECT

NETBIRD = {"NETBIRD_MANAGEMENT_URL": "https://netbird.test"}
ALL = {watch["kind"] for watch in yaml.safe_load((PROJECT / "watches.yaml").read_text())}


@pytest.mark.parametrize(
    ("environ", "kinds"),
    [({}, ALL - set(NETBIRD_KINDS)), (NETBIRD, ALL), (NETBIRD | {"MESHWRIGHT_TAILSCALE": "false"}, set(NETBIRD_KINDS))],
)
def test_the_sdk_gets_only_the_kinds_of_the_networks_that_are_on(tmp_path, environ, kinds):
    select_watches(PROJECT / "watches.yaml", tmp_path / "watches.yaml", parse_networks(environ).serves)
    assert {watch["kind"] for watch in yaml.safe_load((tmp_path / "watches.yaml").read_text())} == kinds


def test_what_every_operator_loads_holds_none_of_netbirds_code():
    program = "import sys, runtime.pod, plugins.filter.plans, plugins.filter.netbird; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], cwd=PROJECT, text=True).split()
    assert [name for name in modules if "netbird" in name] == ["plugins.filter.netbird"]
