"""What people write in NetBird's kinds, and what is refused."""

import pytest

from plugins.plugin_utils.plans.inputs import InvalidInputError
from plugins.plugin_utils.plans.netbird.access import admits, hold, selector_of
from plugins.plugin_utils.plans.netbird.egress import destination
from plugins.plugin_utils.plans.netbird.kinds import netbird_plan
from plugins.plugin_utils.plans.netbird.merge import strategic_merge
from plugins.plugin_utils.plans.netbird.router import router_pod
from plugins.plugin_utils.plans.netbird.settings import parse_netbird_settings
from tests.support.netbird import SETTINGS, egress, group, router, stored

MAIN = router("main")


@pytest.mark.parametrize(
    ("host", "expected"), [("DB.Corp.Test", "db.corp.test"), ("FD00:0::0001", "fd00::1"), ("10.0.0.1", "10.0.0.1")]
)
def test_a_target_has_one_spelling(host, expected):
    assert destination(egress("db", MAIN, host)["spec"]) == {"host": expected, "ports": {"p80": 80}}


@pytest.mark.parametrize(
    ("host", "ports", "message"),
    [
        *((host, [80], "loopback, link-local") for host in ("127.0.0.2", "::1", "0.0.0.0", "169.254.0.1", "fe80::1")),
        ("a." * 130 + "test", [80], "too long"),
        ("db." + "a" * 64, [80], "too long"),
        ("10.0.0.1", [80, 80], "listed twice"),
    ],
)
def test_a_bad_destination_is_refused(host, ports, message):
    with pytest.raises(InvalidInputError, match=message):
        destination(egress("db", MAIN, host, ports)["spec"])


@pytest.mark.parametrize(
    ("operator", "values", "admitted"),
    [("In", ["a"], ["a"]), ("NotIn", ["a"], ["b", None]), ("Exists", [], ["a", "b"]), ("DoesNotExist", [], [None])],
)
def test_a_selector_means_what_it_does_in_kubernetes(operator, values, admitted):
    test = {"key": "team", "operator": operator, "values": values}
    selector = selector_of(router("main", namespaceSelector={"matchExpressions": [test], "matchLabels": {"on": "1"}}))
    teams = {team: {"team": team} if team else {} for team in ("a", "b", None)}
    assert [team for team, labels in teams.items() if admits(selector, labels | {"on": "1"})] == admitted
    assert not any(admits(selector, labels) for labels in teams.values())


@pytest.mark.parametrize(
    ("parent", "words"),
    [(router("r" * 40), "up to 39"), (router("a.b"), "no dots"), (egress("e" * 64, MAIN), "up to 63")],
)
def test_a_name_that_no_service_could_have_is_refused(parent, words):
    assert words in hold(parent, SETTINGS)["message"]
    assert hold(router("r" * 39), SETTINGS) is None


def test_a_paused_object_keeps_its_finalizer_and_its_remote_object():
    paused = stored(group("team"), deletionTimestamp="now", annotations={"meshwright.io/paused": "True"})
    plan = netbird_plan({"parent": paused, "hold": hold(paused, SETTINGS), "seen": None})
    assert (plan["calls"], plan["outcome"]["reason"], plan["outcome"]["retry_in"]) == ([], "Paused", 30)


@pytest.mark.parametrize("url", ["https://nb.example.com", " https://nb.example.com/ ", "https://nb.example.com/api/"])
def test_the_url_is_taken_with_or_without_the_apis_path(url):
    environ = {"NETBIRD_NAMESPACES": "a, b", "NETBIRD_CLIENT_IMAGE": "c", "NETBIRD_FORWARDER_IMAGE": "f"}
    settings = parse_netbird_settings(environ | {"NETBIRD_MANAGEMENT_URL": url})
    assert (settings["url"], settings["namespaces"]) == ("https://nb.example.com", ["a", "b"])


A, B = {"name": "a", "image": "1", "args": ["x"]}, {"name": "b", "image": "2"}


@pytest.mark.parametrize(
    ("base", "patch", "expected"),
    [
        ({"containers": [A]}, {"containers": [B]}, {"containers": [A, B]}),
        (
            {"containers": [A, B]},
            {"containers": [{"name": "a", "args": ["y"]}]},
            {"containers": [A | {"args": ["y"]}, B]},
        ),
        ({"containers": [A, B]}, {"containers": [{"name": "a", "$patch": "delete"}]}, {"containers": [B]}),
        ({"containers": [A]}, {"containers": [{"$patch": "replace"}, B]}, {"containers": [B]}),
        ({"x": {"a": 1, "b": 2}}, {"x": {"a": None}}, {"x": {"b": 2}}),
        ({"x": {"a": 1}}, {"x": {"$patch": "replace", "b": 2}}, {"x": {"b": 2}}),
        (
            {"volumes": [{"name": "v", "emptyDir": {}}]},
            {"volumes": [{"name": "v", "hostPath": {"path": "/v"}}]},
            {"volumes": [{"name": "v", "hostPath": {"path": "/v"}}]},
        ),
        ({"containers": [A]}, {"containers": ["a"]}, {"containers": ["a"]}),
    ],
)
def test_a_pod_template_is_a_strategic_merge_patch(base, patch, expected):
    assert strategic_merge(base, patch) == expected


@pytest.mark.parametrize("metadata", [None, {"labels": None}, {"labels": {"app": "other"}}])
def test_no_patch_takes_away_the_selectors_labels(metadata):
    pod = router_pod({"spec": {}}, {"selector": {"app": "ours"}, "pod_template": {"metadata": metadata}})
    assert pod["metadata"]["labels"] == {"app": "ours"}
