import json

import pytest

from plugins.plugin_utils.plans.netbird.egress import read_verdict
from plugins.plugin_utils.plans.netbird.forwarding import ENTRIES, forwarding_plan, roster_writes
from plugins.plugin_utils.plans.netbird.rules import MOST_RULES
from plugins.plugin_utils.plans.netbird.slices import digest, slice_path
from tests.support.netbird import router, stored

KEY = "networkegress_shop_db"
FENCE = {"namespaceSelector": {"matchLabels": {"team": "other"}}}
READY = {"conditions": [{"type": "Ready", "status": "True", "observedGeneration": 1}]}


class Router:
    """Plans, and carries the plan out on what it has seen."""

    def __init__(self, families=("IPv4",)):
        self.object = stored(router("main"), READY)
        destination = {"host": "db.corp.test", "ports": {"sql": 5432, "web": 80}}
        self.member = {"namespace": "shop", "name": "db", "uid": "e", "generation": 1, "created": ""}
        self.member["destination"] = destination
        pod = {"ready": True, "terminating": False, "config_hash": "", "config_time": 0, "node": "n"}
        self.seen = {
            "now": 1000,
            "members": [self.member],
            "services": {KEY: {"uid": "s", "families": families}},
            "namespace_labels": {},
            "pods": {name: pod | {"uid": name, "addresses": [f"10.0.0.{name}", f"fd00::{name}"]} for name in "12"},
            **dict.fromkeys(("entries", "rules_digest", "roster_digest"), ""),
            "slices": {},
            "report_uid": "r",
            "reports": {},
        }
        self.slices = {}
        self.run()

    def run(self, after=0):
        self.seen["now"] += after
        plan = forwarding_plan(self.object, json.dumps(self.seen))
        for rules in (change["body"] for change in plan["writes"] if change["verb"] == "apply"):
            self.rule_ids = [line.split()[0] for line in rules["data"]["rules"].splitlines()[1:]]
            self.seen |= {"entries": rules["data"][ENTRIES], "rules_digest": digest(rules)}
        for change in plan["writes"]:
            if change["kind"] == "Pod":
                told = {"config_hash": self.seen["rules_digest"], "config_time": self.seen["now"]}
                self.seen["pods"][change["name"]] |= told
        for one in json.loads(plan["slices"].get(KEY, "[]")):
            self.slices[one["addressType"]] = [endpoint["addresses"][0] for endpoint in one["endpoints"]]
            self.seen["slices"][slice_path(one)] = digest(one)
        for roster in (change["body"] for change in roster_writes(self.object, plan, {})):
            self.verdict = read_verdict(roster["data"][KEY])[2] if roster["data"] else None
            self.seen["roster_digest"] = digest(roster)
        return plan

    def report(self, pod, *states):
        self.seen["reports"][pod] = "".join(map("{} {}\n".format, self.rule_ids, states))


def told(plan):
    return [change["name"] for change in plan["writes"] if change["kind"] == "Pod"]


def test_each_family_of_the_service_gets_the_pods_addresses_of_that_family():
    assert Router(["IPv6", "IPv4"]).slices == {"IPv4": ["10.0.0.1", "10.0.0.2"], "IPv6": ["fd00::1", "fd00::2"]}


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ([], [], None),
        (["forwarding"], [], None),
        (["forwarding"] * 2, [], ("done", "")),
        (["unresolved"] * 2, ["forwarding"] * 2, ("done", "")),
        (["unresolved"] * 2, [], ("waiting", "Unresolved")),
        (["forbidden"] * 2, ["unresolved"] * 2, ("stalled", "ForbiddenTarget")),
    ],
)
def test_the_verdict_needs_one_pod_with_all_the_ports(first, second, expected):
    via = Router()
    via.report("1", *first)
    via.report("2", *second)
    via.run()
    assert (via.verdict and (via.verdict["result"], via.verdict["reason"])) == expected


@pytest.mark.parametrize("state", [{"ready": False}, {"terminating": True}])
def test_a_pod_that_does_not_serve_counts_for_nothing(state):
    via = Router()
    via.report("1", "forwarding", "forwarding")
    via.seen["pods"]["1"] |= state
    via.run()
    assert (via.verdict, via.slices["IPv4"]) == (None, ["10.0.0.2"])


def test_a_pod_that_stays_behind_is_told_again_and_then_gets_no_traffic():
    via = Router()
    via.report("1", "forwarding", "forwarding")
    assert told(via.run(after=1)) == []
    assert told(via.run(after=2)) == ["2"]
    assert via.slices["IPv4"] == ["10.0.0.1", "10.0.0.2"]
    assert via.run(after=20)["retry_in"] == 23
    assert via.slices["IPv4"] == ["10.0.0.1"]
    via.report("2", "forwarding", "forwarding")
    assert via.run()["retry_in"] is None
    assert via.slices["IPv4"] == ["10.0.0.1", "10.0.0.2"]


def test_a_settled_router_writes_nothing_and_is_no_longer_busy():
    via = Router()
    for pod in "12":
        via.report(pod, "forwarding", "forwarding")
    assert via.run()["busy"]
    plan = via.run(after=6)
    assert not any([plan["writes"], plan["slices"], plan["busy"], roster_writes(via.object, plan, {})])


def test_a_router_with_an_unseen_edit_is_never_too_busy_for_it():
    via = Router()
    via.object["metadata"]["generation"] = 2
    assert not via.run()["busy"]


def test_the_last_good_entry_outlives_a_bad_edit_but_not_a_selector_or_its_egress():
    for change in (lambda via: via.member.update(uid="new"), lambda via: via.object["spec"].update(FENCE)):
        via = Router()
        via.member["destination"] = None
        assert not via.run()["writes"]
        change(via)
        assert [write["verb"] for write in via.run()["writes"] if write["kind"] == "EndpointSlice"] == ["delete"]
        assert via.rule_ids == []


def test_reports_of_pods_that_are_gone_are_dropped():
    via = Router()
    via.seen["reports"] = {"1": "", "gone": ""}
    (change,) = via.run()["writes"]
    assert (change["name"], change["body"]["data"]) == ("networkrouter-main-report", {"gone": None})


def test_an_edit_that_does_not_fit_is_refused_though_the_old_rules_work():
    via = Router()
    via.report("1", "forwarding", "forwarding")
    via.member["destination"] = {"host": "db.corp.test", "ports": {f"p{port}": port for port in range(MOST_RULES + 1)}}
    via.run()
    assert (via.verdict["reason"], len(via.rule_ids)) == ("RouterFull", 2)
