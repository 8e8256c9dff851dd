"""The plans for what lives in NetBird, in the cases that are hard to reach through the whole operator."""

import pytest

from plugins.plugin_utils.plans.netbird.kinds import netbird_plan
from plugins.plugin_utils.plans.netbird.setupkey import read_secret
from tests.support.netbird import SETTINGS, group, network_resource, router, setup_key, stored
from tests.support.objects import encoded

NO_GROUPS = {"ids": [], "missing": []}
NOON = 1_800_014_400


def plan_for(parent, **seen):
    return netbird_plan({"parent": parent, "hold": None, "seen": {"now": NOON, "settings": SETTINGS} | seen})


def calls(plan):
    return [f"{call['verb']} {'/'.join(call['path'])}" for call in plan["calls"]]


def test_a_group_is_renamed_only_once_its_id_is_recorded_and_keeps_its_members():
    remote = {"id": "g", "name": "meshwright-uid", "peers": [{"id": "p", "name": "laptop"}], "resources": None}
    first = plan_for(stored(group("team")), remote=remote, name_taken=False)
    assert (first["calls"], first["status"]) == ([], {"groupID": "g"})
    (call,) = plan_for(stored(group("team"), first["status"]), remote=remote, name_taken=False)["calls"]
    assert call["body"] == {"name": "team", "peers": ["p"], "resources": []}


def key_plan(duration, keys=(), marker=None, groups=NO_GROUPS):
    secret = {"uid": "s", "foreign": False, "claimed": True, "key_id": "k"}
    parent = stored(setup_key("key", duration=duration), {"setupKeyID": "k"})
    return plan_for(parent, secret=secret, keys=list(keys), marker=marker, groups=groups)


def key(expires, key_id="k"):
    return {"id": key_id, "state": "valid", "expires": expires, "auto_groups": None}


@pytest.mark.parametrize(("duration", "seconds"), [("1h30m", 5400), ("0.5h", 1800), ("1m", 60), ("0m", 0), (None, 0)])
def test_durations(duration, seconds):
    assert key_plan(duration, marker={"id": "m"})["calls"][-1]["body"]["expires_in"] == seconds


@pytest.mark.parametrize("duration", ["0.001m", "100000h", "9" * 400 + "h"])
def test_a_duration_out_of_range_mints_nothing(duration):
    plan = key_plan(duration, marker={"id": "m"})
    assert not plan["calls"] and plan["outcome"]["message"].startswith("spec.duration")


def test_a_key_comes_back_for_its_renewal_and_stays_ready_through_it():
    early = key_plan("30m", [key("2027-01-15T12:12:00Z")])
    assert (early["calls"], early["outcome"]["retry_in"]) == ([], 120)
    due = key_plan("30m", [key("2027-01-15T12:10:00Z"), key("", "lost")], marker={"id": "m"})
    assert (calls(due), due["outcome"]["result"]) == (["delete setup-keys/lost", "create setup-keys"], "done")
    assert key_plan(None, [key("0001-01-01T00:00:00Z")])["calls"] == []


def test_a_missing_group_is_named_and_changes_nothing():
    plan = key_plan(None, groups={"ids": [], "missing": [{"name": "Ops"}]})
    assert not plan["calls"] and 'no group named "Ops"' in plan["outcome"]["message"]


@pytest.mark.parametrize(("value", "key_id"), [("ABCDE-rest", "k"), ("OTHER-rest", ""), ("AB", ""), ("", "")])
def test_a_secret_without_our_notes_is_judged_by_the_keys_start(value, key_id):
    secret = {"metadata": {"uid": "s", "namespace": "netbird"}, "data": encoded(**{"setup-key": value})}
    parent = stored(setup_key("key"), {"setupKeyID": "k"})
    assert read_secret(parent, secret, [{"id": "k", "key": "ABCDE****"}])["key_id"] == key_id


ZONE = {"id": "z", "name": "Our zone", "domain": "corp.test"}
RECORD = {"id": "r", "name": "web.default.corp.test", "type": "A", "content": "10.96.0.9", "ttl": 300}
REMOTE = {"id": "x", "name": "uid", "description": "web/default", "address": "10.96.0.9/32", "enabled": True}


def resource_plan(status=None, metadata=None, **seen):
    via = stored(router("main", namespaceSelector={"matchLabels": {"team": "shop"}}), {"networkID": "n"})
    usual = {
        "router": via,
        "namespace_labels": {"team": "shop"},
        "service": {"type": "ClusterIP", "clusterIP": "10.96.0.9"},
        "groups": NO_GROUPS,
        "network_id": "n",
        "remote": REMOTE,
        "zone": ZONE,
        "record": None,
        "namesakes": [],
    }
    return plan_for(stored(network_resource("web", via), status, **(metadata or {})), **usual | seen)


def test_an_ipv6_service_gets_an_aaaa_record_in_the_zones_domain():
    plan = resource_plan(
        service={"type": "ClusterIP", "clusterIP": "fd00::9"}, remote=REMOTE | {"address": "fd00::9/128"}
    )
    assert [call["body"] for call in plan["calls"]] == [
        {"name": "web.default.corp.test", "type": "AAAA", "content": "fd00::9", "ttl": 300}
    ]


def test_a_record_moves_with_the_routers_zone():
    plan = resource_plan({"dnsZoneID": "old"}, record=RECORD)
    assert calls(plan) == ["delete dns/zones/old/records/r", "create dns/zones/z/records"]


def test_a_record_that_leads_elsewhere_is_never_touched():
    theirs = [RECORD | {"content": "10.0.0.1"}]
    plan = resource_plan(namesakes=theirs)
    assert (plan["calls"], plan["outcome"]["reason"]) == ([], "NameTaken")
    leaving = {"deletionTimestamp": "now"}
    assert calls(resource_plan(metadata=leaving, namesakes=theirs)) == ["delete networks/n/resources/x"]
    assert calls(resource_plan(metadata=leaving, namesakes=[RECORD]))[0] == "delete dns/zones/z/records/r"


@pytest.mark.parametrize(
    ("seen", "words"),
    [
        ({"namespace_labels": {}}, "leaves out namespace default"),
        ({"service": {"type": "ClusterIP", "clusterIP": "None"}}, "not headless"),
        ({"service": {"type": "ExternalName"}}, "of type ClusterIP"),
    ],
)
def test_a_resource_that_may_not_be_offered_is_withdrawn(seen, words):
    plan = resource_plan({"dnsZoneID": "z"}, record=RECORD, **seen)
    assert words in plan["outcome"]["message"]
    assert calls(plan) == ["delete dns/zones/z/records/r", "update networks/n/resources/x"]
    assert plan["calls"][1]["body"]["enabled"] is False
