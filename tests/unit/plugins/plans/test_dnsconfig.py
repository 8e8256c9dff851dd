import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plugins.plugin_utils.plans.corefile import with_block, without_block
from plugins.plugin_utils.plans.dnsconfig import dnsconfig_plan
from plugins.plugin_utils.plans.inputs import InvalidInputError
from tests.support.objects import NOW, World, deleting, resource

COREFILE = ".:53 {\n    forward . /etc/resolv.conf\n}"
MANAGED = resource("DNSConfig", "dns", nameserver={}, coreDNS={"manage": True})


def plan(config=MANAGED, corefile=COREFILE, allowed="kube-system/coredns", **facts):
    metadata = {"name": "coredns", "namespace": "kube-system", "resourceVersion": "1"}
    seen = {
        "now": NOW,
        "settings": World(COREDNS_CONFIG_MAP=allowed).settings,
        "oldest": "dns",
        "service_ip": "10.96.0.53",
        "rolled_out": True,
        "pods": {},
        "records": [],
        "corefile": {"kind": "ConfigMap", "metadata": metadata, "data": {"Corefile": corefile}} if allowed else None,
    }
    return dnsconfig_plan(config, seen | facts)


def test_records_are_merged_by_family_and_kept_to_the_zone():
    records = [
        {"name": "db.a.ts.net", "addresses": ["10.244.0.9", "fd00::9"]},
        {"name": "db.a.ts.net", "addresses": ["10.244.0.8"]},
        {"name": "db.corp.example", "addresses": ["10.244.0.7"]},
    ]
    assert json.loads(plan(records=records)["nameserver"]["records"]) == {
        "version": "v1alpha1",
        "ip4": {"db.a.ts.net": ["10.244.0.8", "10.244.0.9"]},
        "ip6": {"db.a.ts.net": ["fd00::9"]},
    }


@pytest.mark.parametrize("config", [deleting(MANAGED), resource("DNSConfig", "dns", nameserver={})])
def test_the_block_is_written_once_and_removed_again(config):
    edited = plan()["writes"][0]["body"]["data"]["Corefile"]
    assert "forward . 10.96.0.53" in edited
    assert plan(corefile=edited)["writes"] == []
    assert plan(config, edited)["writes"][0]["body"]["data"] == {"Corefile": COREFILE}


def test_without_the_right_the_nameserver_still_runs():
    result = plan(allowed="")
    assert "Helm value coreDNS.manage" in result["outcome"]["message"]
    assert result["nameserver"]


@pytest.mark.parametrize("config", [MANAGED, deleting(MANAGED)])
def test_a_second_config_touches_nothing(config):
    result = plan(config, oldest="first")
    assert (result["nameserver"], result["writes"]) == (None, [])


@pytest.mark.parametrize("zone", ["ts.net {", "ts.net:53 {", "example.com dns://TS.net.:53{"])
def test_a_second_zone_would_stop_coredns(zone):
    with pytest.raises(InvalidInputError):
        with_block(f"{COREFILE}\n{zone}\n}}", "10.96.0.53")


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("ab .:{}#\r") | st.sampled_from(["# ts.net {", "my.ts.net {", "ts.network {"])).map("\n".join))
def test_removing_the_block_gives_back_every_byte(corefile):
    assert without_block(with_block(with_block(corefile, "10.0.0.1"), "10.0.0.2")) == corefile
