import pytest

from plugins.plugin_utils.plans.names import ABANDON, DEVICE_CHECK, KEY_TAGS
from plugins.plugin_utils.plans.replica import KEY_LIFETIME
from tests.support.objects import EXPOSE, NOW, World, connector, deleting, encoded, is_idle, outcome, service

LOGIN = {"connected": True, "expired": False, "advertised": [], "approved": []}


@pytest.fixture
def world():
    world = World()
    world.settle(service())
    return world


def device_of(world):
    return world.observe(service())["replicas"][0]["state"]["device"]["id"]


def doubt(world, note):
    world.secret["metadata"]["annotations"][DEVICE_CHECK] = note.format(device_of(world))


@pytest.mark.parametrize(
    ("note", "answer", "replaced"),
    [
        ("{} may-replace", None, True),
        ("{} may-replace", LOGIN | {"expired": True}, True),
        ("{} may-replace", LOGIN, False),
        ("{} may-replace", "no answer", False),
        ("{}", None, False),
        ("an-earlier-one may-replace", None, False),
    ],
)
def test_an_identity_ends_only_on_the_servers_word_and_with_leave(world, note, answer, replaced):
    old = device_of(world)
    doubt(world, note)
    world.logins = {} if answer == "no answer" else {old: answer}
    assert (outcome(world.reconcile(service()))["result"] == "done") is (answer in (LOGIN, "no answer"))
    world.logins |= {} if old in world.devices else {old: None}
    world.settle(service())
    assert (device_of(world) != old, world.minted) == (replaced, 1 + replaced)


def test_an_identity_that_the_old_pod_writes_back_is_wiped_again_and_costs_no_second_key(world):
    old, written = device_of(world), dict(world.secret["data"])
    doubt(world, "{} may-replace")
    world.logins = {old: None}
    world.reconcile(service())
    world.reconcile(service())
    world.secret["data"] |= {key: written[key] for key in ("device_id", "profile-1", "_current-profile")}
    assert outcome(world.settle(service()))["result"] == "done"
    assert (device_of(world) != old, world.minted) == (True, 2)


def test_keys_that_keep_failing_are_few():
    world = World()
    world.reconcile(service())
    world.secret["data"] |= encoded(reissue_authkey="")
    for minute in range(1, 24 * 60):
        world.now = NOW + 60 * minute
        world.reconcile(service())
        assert minute != 1 or world.minted == 2
    assert 24 * 3600 / KEY_LIFETIME <= world.minted <= 30


@pytest.mark.parametrize(
    ("login", "deleted", "minted"), [(LOGIN | {"connected": False}, True, 1), (LOGIN, False, 1), (None, False, 2)]
)
def test_an_abandoned_device_is_deleted_only_if_it_is_offline(world, login, deleted, minted):
    old = device_of(world)
    world.settle(deleting(service(EXPOSE | {ABANDON: "true"})))
    assert (world.secrets, world.devices) == ({}, {old})
    assert not world.plan(service())["keys_wanted"], "not while the control server has not answered"
    world.logins = {old: login}
    world.reconcile(service())
    assert (old not in world.devices, world.minted) == (deleted, minted)


def test_a_lost_device_that_stays_online_is_left_alone_after_a_minute(world):
    old = device_of(world)
    world.secrets.clear()
    world.logins, world.pod["ready"] = {old: LOGIN}, False
    assert not world.plan(service())["keys_wanted"], "Headscale takes ten seconds to see that a pod has gone"
    world.now += 60
    world.reconcile(service())
    assert (old in world.devices, world.minted) == (True, 2)


def test_a_device_that_is_taken_over_is_retagged_only_by_an_edit(world):
    del world.secret["metadata"]["annotations"][KEY_TAGS]
    assert not world.reconcile(service(EXPOSE | {"tailscale.com/tags": "tag:a,tag:b"}))["device_updates"]
    assert is_idle(world.plan(service(EXPOSE | {"tailscale.com/tags": "tag:b,tag:a"})))
    assert world.plan(service())["device_updates"][0]["tags"] == ["tag:k8s"]


def test_only_the_specs_routes_within_the_ranges_are_approved():
    world = World(MESHWRIGHT_APPROVE_ROUTES="10.1.0.0/16, ::/1")
    parent = connector(["10.0.0.0/8", "10.1.2.0/24", "10.2.0.0/24"])
    world.settle(parent)
    advertised = ["10.0.0.0/8", "10.1.2.0/24", "10.2.0.0/24", "10.1.9.0/24"]
    world.logins = dict.fromkeys(world.devices, LOGIN | {"advertised": advertised, "approved": ["10.2.0.0/24"]})
    plan = world.plan(parent)
    assert plan["device_updates"][0]["routes"] == ["10.1.2.0/24", "10.2.0.0/24"]
    assert plan["verdict"]["status"]["routesAwaitingApproval"] == ["10.0.0.0/8"]
