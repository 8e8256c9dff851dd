import copy

import pytest

from plugins.plugin_utils.plans.names import CONFIG_HASH, ROSTER
from plugins.plugin_utils.plans.netbird.names import RouterNames, child_metadata, key_of, member_key
from plugins.plugin_utils.plans.netbird.slices import digest
from runtime.waker.netbird.tracker import NetBirdTracker
from tests.support.netbird import egress, group, router, setup_key, stored

READY = {"conditions": [{"type": "Ready", "status": "True", "observedGeneration": 1, "message": "Fine."}]}
MAIN = stored(router("main"), READY)


class Cluster:
    """Stands in for the agenda too."""

    def __init__(self, *objects):
        self.woken, self.deleted = set(), []
        self.tracker = NetBirdTracker(self, lambda *key: self.deleted.append(key))
        for one in objects:
            assert self.wakes(one) == set()
        self.tracker.loaded = True

    def add(self, errand, delay):
        self.woken.add(errand.key.name)

    def wakes(self, resource, exists=True):
        self.woken = set()
        self.tracker.notice(key_of(resource), copy.deepcopy(resource) if exists else None)
        return self.woken


@pytest.fixture
def cluster():
    others = [stored(router("main", "second")), stored(egress("ready", MAIN), READY), stored(egress("waiting", MAIN))]
    return Cluster(MAIN, *others)


def config_map(name, data, **labels):
    manifest = {"kind": "ConfigMap", "metadata": child_metadata(MAIN) | {"name": name, "uid": "c"}, "data": data}
    manifest["metadata"] |= {"labels": labels, "annotations": {CONFIG_HASH: digest(manifest)}}
    return manifest


def test_an_egress_wakes_its_router_when_it_comes_changes_or_goes_but_not_with_its_status(cluster):
    new = stored(egress("new", MAIN))
    assert cluster.wakes(new) == {"main"}
    assert cluster.wakes(new | {"status": READY}) == set()
    assert "main" in cluster.wakes(stored(egress("new", MAIN), generation=2))
    assert cluster.wakes(new, exists=False) == {"main"}
    assert cluster.deleted == [("NetworkEgress", "default", "new")]


def test_a_roster_wakes_only_the_members_whose_line_changed(cluster):
    def roster(**lines):
        data = {member_key("default", name): line for name, line in lines.items()}
        return config_map("networkrouter-main-egresses", data, **{ROSTER: "true"})

    assert cluster.wakes(roster(ready="a")) == {"ready"}
    assert cluster.wakes(roster(ready="a", waiting="b")) == {"waiting"}
    assert cluster.wakes(roster(waiting="b")) == {"ready"}


def test_a_router_is_woken_by_reports_and_by_tampering_but_not_by_its_own_writes(cluster):
    for rules in ("one", "two"):
        written = config_map("networkrouter-main-forwarder", {"rules": rules})
        assert cluster.wakes(written) == set()
    assert cluster.wakes(written | {"data": {}}) == {"main"}
    assert cluster.wakes(config_map("networkrouter-main-report", {})) == set()
    assert cluster.wakes(config_map("networkrouter-main-report", {"pod": "x"})) == {"main"}

    pod = {"kind": "Pod", "metadata": {"namespace": "netbird", "name": "p", "uid": "p"}}
    pod["metadata"]["labels"] = RouterNames.of(MAIN).pod_labels
    assert cluster.wakes(pod) == {"main"}
    pod["metadata"]["annotations"] = {CONFIG_HASH: "new"}
    assert cluster.wakes(pod) == set()


def test_a_routers_status_wakes_only_those_that_wait(cluster):
    assert cluster.wakes(MAIN | {"status": {}}) == {"waiting"}
    assert cluster.wakes(MAIN, exists=False) == {"ready", "waiting"}


def test_a_group_wakes_its_users_and_is_woken_by_their_leaving():
    users = [
        stored(setup_key("local", autoGroups=[{"localRef": {"name": "team"}}])),
        stored(setup_key("named", autoGroups=[{"name": "Team"}])),
        stored(setup_key("other", autoGroups=[{"id": "x"}])),
    ]
    cluster = Cluster(*users)
    assert cluster.wakes(stored(group("team", "Team"), {"groupID": "g"})) == {"local", "named"}
    assert cluster.wakes(users[0], exists=False) == set()
    cluster.wakes(stored(group("team", "Team"), {"groupID": "g"}, deletionTimestamp="now"))
    assert cluster.wakes(users[1], exists=False) == {"team"}
