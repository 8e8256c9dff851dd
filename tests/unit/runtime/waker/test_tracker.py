import copy

import pytest

from plugins.plugin_utils.plans.names import (
    CHILDLESS,
    CLAIMED,
    CONFIG_HASH,
    DNS_RECORD,
    FINALIZER,
    ROSTER,
    SERVICE_NAME,
    WAKE,
    Key,
    Owner,
)
from runtime.waker.agenda import Agenda, Errand
from runtime.waker.claims import claim_patch, wake_patch
from runtime.waker.tracker import Tracker
from tests.support.objects import EXPOSE, World, connector, deleting, encoded, resource, service

SETTINGS = World().settings
WEB, POD, SECRET = Key("Service", "shop", "web"), Key("Pod", "tailscale", "p"), Key("Secret", "tailscale", "p")
CHILD = {"metadata": {"uid": "child", "labels": Owner("svc", "shop", "web").labels()}}


class Recorder(dict):
    """Stands in for the agenda: each errand with its delay."""

    def add(self, errand, delay):
        self[errand] = delay

    def cancel(self, errand):
        self.pop(errand, None)


@pytest.fixture
def errands():
    return Recorder()


@pytest.fixture
def tracker(errands):
    tracker = Tracker(SETTINGS, errands, lambda *_: None)
    tracker.notice_service(WEB, service(EXPOSE | {"tailscale.com/proxy-class": "c"}, {CLAIMED: "true"}))
    tracker.notice_child(POD, CHILD)
    tracker.notice_child(SECRET, CHILD)
    tracker.loaded = True
    return tracker


def test_loading_wakes_nothing(tracker, errands):
    assert not errands


def test_an_unrelated_service_is_not_even_remembered(tracker, errands):
    assert not tracker.notice_service(Key("Service", "shop", "other"), service({}, name="other"))
    assert not errands


@pytest.mark.parametrize(("data", "woken"), [({"device_id": "7"}, True), ({"_taildrop-received": "1"}, False)])
def test_a_secret_wakes_its_parent_for_what_roles_read(tracker, errands, data, woken):
    tracker.notice_child(SECRET, CHILD | {"data": encoded(**data)})
    assert (Errand("wake", WEB) in errands) is woken


def test_the_roles_own_pod_annotation_wakes_nothing(tracker, errands):
    pod = copy.deepcopy(CHILD)
    pod["metadata"]["annotations"] = {CONFIG_HASH: "abc"}
    tracker.notice_child(POD, pod)
    assert not errands


def test_a_leaving_parent_is_woken_by_its_last_pod_alone(tracker, errands):
    tracker.notice_service(WEB, deleting(service(labels={CLAIMED: "true"})))
    tracker.notice_child(SECRET, None)
    assert not errands
    tracker.notice_child(POD, None)
    assert list(errands) == [Errand("wake", WEB)]


def test_a_class_wakes_only_its_users(tracker, errands):
    tracker.notice_parent(Key("Connector", "", "office"), connector(proxyClass="d"))
    tracker.notice_parent(Key("ProxyClass", "", "c"), resource("ProxyClass", "c"))
    assert list(errands) == [Errand("wake", WEB)]


def test_a_tailnet_follows_its_secret_and_its_users_follow_it(tracker, errands):
    key, user = Key("Tailnet", "", "t"), Key("Connector", "", "office")
    tailnet = resource("Tailnet", "t", credentials={"secretName": "login"})
    tracker.notice_parent(key, tailnet)
    tracker.notice_parent(user, connector(tailnet="t"))
    tracker.notice_secret(Key("Secret", "tailscale", "login"), {"metadata": {}})
    assert list(errands) == [Errand("wake", key)]
    tracker.notice_parent(key, deleting(tailnet) | {"status": {"conditions": [{"status": "False"}]}})
    assert Errand("wake", user) in errands
    errands.clear()
    tracker.notice_parent(user, None)
    assert list(errands) == [Errand("wake", key)]


def test_only_a_pod_with_a_record_wakes_the_dns_config(tracker, errands):
    key = Key("DNSConfig", "", "dns")
    tracker.notice_parent(key, resource("DNSConfig", "dns"))
    tracker.notice_child(POD, None)
    assert Errand("wake", key) not in errands
    tracker.notice_child(POD, {"metadata": {"uid": "u", "labels": CHILD["metadata"]["labels"] | {DNS_RECORD: "true"}}})
    assert Errand("wake", key) in errands


def test_a_stripped_service_with_children_is_claimed_after_a_pause(tracker, errands):
    tracker.notice_service(WEB, service({}))
    assert errands[Errand("claim", WEB)] > 0
    assert tracker.orphans() == [Owner("svc", "shop", "web")]


def test_a_claim_strips_the_sdks_annotations():
    patch = claim_patch(service(EXPOSE | {"ansible.sdk.operatorframework.io/verbosity": "99"}), SETTINGS, False)
    assert patch["metadata"] == {
        "labels": {CLAIMED: "true", SERVICE_NAME: None},
        "finalizers": [FINALIZER],
        "annotations": {
            "ansible.sdk.operatorframework.io/verbosity": None,
            WAKE: patch["metadata"]["annotations"][WAKE],
        },
    }


@pytest.mark.parametrize("has_children", [True, False])
def test_a_claim_says_whether_there_are_children_to_look_for(has_children):
    token = claim_patch(service(), SETTINGS, has_children)["metadata"]["annotations"][WAKE]
    assert token.startswith(CHILDLESS) is not has_children


def test_a_released_service_gets_no_write():
    assert (claim_patch(service({}), SETTINGS, False), wake_patch(service({}))) == (None, None)


def test_the_agenda_holds_an_errand_once_at_its_earliest_time():
    agenda = Agenda()
    first, second, cancelled = (Errand("wake", WEB._replace(name=name)) for name in "abc")
    for errand, delay in ((cancelled, 0), (first, 60), (first, 0), (first, 0), (second, 0.01)):
        agenda.add(errand, delay)
    agenda.cancel(cancelled)
    assert [agenda.take(), agenda.take()] == [first, second]


@pytest.mark.parametrize(
    ("lines", "woken"),
    [
        ({"svc_shop_web": "1", "svc_shop_other": "2", "junk": ""}, False),
        ({"svc_shop_web": "2"}, True),
        ({"svc_shop_other": "1"}, True),
    ],
)
def test_a_roster_wakes_the_member_whose_line_changed(tracker, errands, lines, woken):
    key, metadata = Key("ConfigMap", "tailscale", "roster"), {"uid": "roster", "labels": {ROSTER: "true"}}
    tracker.notice_child(key, {"metadata": metadata, "data": {"svc_shop_web": "1"}})
    errands.clear()
    tracker.notice_child(key, {"metadata": metadata, "data": lines})
    assert (Errand("wake", WEB) in errands) is woken
