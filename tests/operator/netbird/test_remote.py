"""What the operator keeps in NetBird: created once, repaired, rotated and deleted."""

from datetime import UTC, datetime, timedelta
from itertools import permutations

import pytest

from lab.netbird.api import Fault
from tests.support.netbird import ZONE, group, network_resource, router, setup_key
from tests.support.operator import service

TABLES = ("groups", "keys", "networks", "routers", "resources", "records")


def census(operator):
    with operator.control.lock:
        return {table: len(getattr(operator.account, table)) for table in TABLES}


def growth(operator, before):
    return {table: count - before[table] for table, count in census(operator).items() if count != before[table]}


def family(operator, name):
    """A router, and a Group and a resource that uses both, all ready."""
    via, team = router(name), operator.apply(group(name, namespace="default"))
    operator.apply(service(name, {}))
    resource = operator.apply(network_resource(name, via, groups=[{"localRef": {"name": name}}]))
    operator.provide_router(via)
    for parent in (team, resource):
        operator.until_ready(parent)
    return via, team, resource


def settled_key(operator, eventually, key):
    """The one key of that name, once the Secret and the status have it and it carries no marker."""

    def settled():
        found, parent = operator.account.keys.where(name=key["spec"]["name"]), operator.current(key)
        marked = operator.account.groups.where(name=f"meshwright-{parent['metadata']['uid']}")
        recorded = [(parent["status"].get("setupKeyID"), operator.key_in(key))]
        return not marked and [(one["id"], one["_secret"]) for one in found] == recorded and found[0]

    return eventually(settled, "the key to settle")


ONE_FAMILY = {"groups": 2, "keys": 1, "networks": 1, "routers": 1, "resources": 1, "records": 1}


def test_a_create_whose_reply_is_lost_leaves_no_duplicate(operator, eventually):
    before = census(operator)
    lost = [Fault(match=f"POST /api/{path}", after=True) for path in ("setup-keys", "dns/zones/")]
    # The first fault that matches is used: a router and a resource are both under networks/.
    lost += [
        Fault(match="POST /api/networks", after=True, times=3),
        Fault(match="POST /api/groups", after=True, times=3),
    ]
    operator.control.faults.extend(lost)
    via, _, resource = family(operator, "lost")
    eventually(lambda: growth(operator, before) == ONE_FAMILY, "one of each")
    assert [fault.times for fault in lost] == [0, 0, 0, 0]

    status, address = operator.until_ready(resource), operator.find("Service", "lost", "default")["spec"]["clusterIP"]
    record = operator.account.records[status["dnsRecordID"]]
    assert (record["name"], record["type"], record["content"]) == (f"lost.default.{ZONE}", "A", address)
    assert operator.account.resources[status["resourceID"]]["name"] == resource["metadata"]["uid"]
    peers = operator.account.routers[operator.until_ready(via)["routingPeerID"]]["peer_groups"]
    assert settled_key(operator, eventually, operator.find("SetupKey", "networkrouter-lost"))["auto_groups"] == peers


def test_a_delete_that_follows_a_lost_create_leaves_nothing(operator, eventually):
    before = census(operator)
    operator.control.faults.append(lost := Fault(match="POST /api/setup-keys", after=True, times=100))
    key = operator.apply(setup_key("brief"))
    operator.until_said(key, "Failed", "did not answer")
    operator.delete(key)
    lost.times = 0
    assert growth(operator, before) == {}


@pytest.mark.parametrize("order", list(permutations(range(3))), ids=str)
def test_deletion_works_in_any_order(operator, eventually, order):
    before = census(operator)
    parents = family(operator, f"order-{''.join(map(str, order))}")
    for index in order:
        # Only a Group has to wait, for the resource that is in it.
        wait = f"--wait={parents[index]['kind'] != 'Group'}"
        operator.server.kubectl("delete", wait, "--timeout=60s", "--filename=-", stdin=parents[index])
    eventually(lambda: not growth(operator, before) and not any(map(operator.current, parents)), "everything to go")


def test_drift_is_repaired(operator, eventually):
    via, team, resource = family(operator, "drift")
    account, ids = operator.account, operator.until_ready(resource) | operator.until_ready(team)
    peer = operator.until_ready(via)["routingPeerID"]
    edits = [
        (team, account.groups, ids["groupID"], "name", "renamed"),
        (via, account.routers, peer, "enabled", False),
        (resource, account.resources, ids["resourceID"], "address", "10.0.0.1/32"),
        (resource, account.records, ids["dnsRecordID"], "content", "10.0.0.1"),
    ]
    for parent, table, remote_id, field, wrong in edits:
        right, table[remote_id][field] = table[remote_id][field], wrong
        operator.nudge(parent)
        eventually(lambda: table[remote_id][field] == right, field)  # noqa: B023
    assert operator.control.admin("GET", f"/api/groups/{ids['groupID']}")["resources_count"] == 1

    before = census(operator)
    operator.control.admin("DELETE", f"/api/networks/{ids['networkID']}")
    operator.nudge(via)
    eventually(lambda: operator.until_ready(resource)["networkID"] != ids["networkID"], "the new network")
    eventually(lambda: not growth(operator, before), "all to be back")


def test_a_resource_is_withdrawn_with_its_service_and_keeps_its_id(operator):
    _, _, resource = family(operator, "moving")
    status = operator.until_ready(resource)
    operator.delete(service("moving"))
    operator.until_said(resource, "Dependency", 'no Service "moving"')
    assert not operator.account.resources[status["resourceID"]]["enabled"]
    assert status["dnsRecordID"] not in operator.account.records
    address = operator.apply(service("moving", {}))["spec"]["clusterIP"]
    remote = operator.account.resources[operator.until_ready(resource)["resourceID"]]
    assert (remote["id"], remote["enabled"], remote["address"]) == (status["resourceID"], True, f"{address}/32")


def test_a_group_of_somebody_else_is_neither_adopted_nor_deleted(operator):
    theirs = operator.control.admin("POST", "/api/groups", {"name": "Admins & {{ co }}"})
    before = census(operator)
    ours = operator.apply(group("admins", "Admins & {{ co }}"))
    operator.until_said(ours, "NameTaken", '"Admins & {{ co }}"')
    operator.delete(ours)
    assert theirs["id"] in operator.account.groups and not growth(operator, before)


def test_groups_that_want_one_name_at_once_make_one_group(operator, eventually):
    rivals = [group(f"rival-{index}", "Wanted") for index in range(4)]
    operator.apply({"apiVersion": "v1", "kind": "List", "items": rivals})

    def reasons():
        return sorted(operator.ready(rival).get("reason", "") for rival in rivals)

    eventually(lambda: reasons() == ["NameTaken"] * 3 + ["Reconciled"], "one to win")
    assert len(operator.account.groups.where(name="Wanted")) == 1


def test_a_key_is_replaced_before_it_expires_and_when_it_is_lost(operator, eventually):
    operator.apply(group("runners"))
    key = operator.apply(setup_key("runners", duration="1h30m", autoGroups=[{"name": "runners"}]))
    seen = [settled_key(operator, eventually, key)]

    def soon_to_expire():
        seen[-1]["expires"] = f"{datetime.now(UTC) + timedelta(minutes=29):%Y-%m-%dT%H:%M:%SZ}"
        operator.nudge(key)

    def revoked():
        seen[-1]["revoked"] = True
        operator.nudge(key)

    for mishap in (
        soon_to_expire,
        revoked,
        lambda: operator.admin.delete("Secret", "netbird", "setup-key-runners", {}),
        lambda: operator.admin.patch("Secret", "netbird", "setup-key-runners", {"stringData": {"setup-key": "x"}}),
    ):
        mishap()
        eventually(lambda: seen[-1]["id"] not in operator.account.keys, "the old key to go")
        seen.append(settled_key(operator, eventually, key))
    assert seen[-1]["auto_groups"] == [operator.until_ready(group("runners"))["groupID"]]
    shown = operator.log.read_text() + operator.server.kubectl("get", "setupkeys,events", "-A", "-ojson").stdout
    assert not any(one["_secret"] in shown for one in seen)


def test_a_key_takes_no_foreign_secret_and_lives_only_where_it_may(operator):
    operator.server.kubectl(
        "-n", "netbird", "create", "secret", "generic", "setup-key-mine", "--from-literal=setup-key=x"
    )
    before = census(operator)
    operator.until_said(mine := operator.apply(setup_key("mine")), "NameTaken", 'Secret "setup-key-mine"')
    assert operator.key_in(mine) == "x"
    for stray in (setup_key("stray", "default"), router("stray", "default")):
        operator.until_said(operator.apply(stray), "NamespaceNotAllowed", "netbird.namespaces")
        operator.delete(stray)
    assert not growth(operator, before)


def test_a_rate_limit_is_waited_out(operator):
    operator.control.faults.append(limit := Fault(status=429, times=10**6))
    patient = operator.apply(group("patient"))
    operator.until_said(patient, "Failed", "rate limit")
    limit.times = 2
    operator.until_ready(patient)
    assert len(operator.account.groups.where(name="patient")) == 1


def test_a_new_token_needs_no_restart(operator):
    operator.control.token = "nbp_rotated"
    rotated = operator.apply(group("rotated"))
    operator.until_said(rotated, "Failed", "netbird.tokenSecret")
    operator.log.with_name("token").write_text("nbp_rotated\n")
    operator.until_ready(rotated)


def test_deleting_a_routers_namespace_cleans_up_and_stops_nothing_else(operator, eventually):
    before = census(operator)
    operator.provide_router(router("doomed", "second"))
    operator.server.kubectl("delete", "namespace", "second", "--timeout=100s")
    assert not growth(operator, before)
    operator.stop()
    operator.start()
    operator.until_ready(operator.apply(group("after")))
