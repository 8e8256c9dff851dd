import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plugins.plugin_utils.plans.names import PAUSED
from plugins.plugin_utils.plans.replica import KEY_LIFETIME
from plugins.plugin_utils.plans.summaries import read_state
from tests.support.objects import EXPOSE, World, connector, deleting, encoded, is_idle, outcome, service


@pytest.fixture
def world():
    return World()


def test_a_key_is_kept_until_the_login_and_then_dropped(world):
    world.reconcile(service())
    world.reconcile(service())
    assert world.config()["AuthKey"] == "key-1"
    plan = world.settle(service())
    assert "AuthKey" not in world.config()
    assert (world.minted, is_idle(plan), outcome(plan)["message"]) == (
        1,
        True,
        "On the tailnet as shop-web.example.ts.net.",
    )


def test_a_route_edit_changes_the_secret_then_the_pod_and_no_workload(world):
    before = world.settle(connector())
    plan = world.reconcile(connector(["10.1.0.0/24"]))
    assert [(change["verb"], change["kind"]) for change in plan["config"]] == [("patch", "Secret"), ("patch", "Pod")]
    assert plan["workload"] == before["workload"]
    assert outcome(plan)["result"] == "waiting"


def test_a_missed_edit_is_offered_again_at_growing_intervals(world):
    world.settle(connector())
    edited = connector(["10.1.0.0/24"])
    pauses = []
    for _ in range(4):
        pauses.append(outcome(world.reconcile(edited))["retry_in"])
        assert is_idle(world.plan(edited))
        world.now += pauses[-1]
    assert pauses == [1, 2, 4, 8]
    assert world.config_text().endswith("}\n\n\n")
    assert is_idle(world.settle(edited))


def test_an_app_connector_may_learn_more_routes(world):
    parent = connector(None, appConnector={"routes": ["10.0.0.0/24"]})
    world.settle(parent)
    profile = {
        "Hostname": "office-connector",
        "AdvertiseRoutes": ["10.0.0.0/24", "192.0.2.1/32"],
        "AppConnector": {"Advertise": True},
    }
    world.secret["data"] |= encoded(**{"profile-1": json.dumps(profile)})
    assert outcome(world.plan(parent))["result"] == "done"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"ready": False}, "has not joined"),
        ({"terminating": True}, "is being replaced"),
        ({"revision": "r0"}, "is being replaced"),
        ({"uid": "another-pod"}, "has not joined"),
        ({"ready": False, "obstacle": "ImagePullBackOff"}, "cannot run (ImagePullBackOff)"),
    ],
)
def test_ready_needs_the_current_pod(world, change, message):
    world.settle(service())
    world.pod.update(change)
    assert message in outcome(world.plan(service()))["message"]


@pytest.mark.parametrize(
    ("change", "deleted"), [({"revision": "r0", "ready": False}, True), ({"revision": "r0"}, False)]
)
def test_only_an_unready_pod_of_an_old_revision_is_deleted(world, change, deleted):
    world.settle(service())
    world.pod.update(change)
    world.reconcile(service())
    assert (not world.pods) == deleted


def test_a_failed_login_never_replaces_an_identity(world):
    world.settle(service())
    world.secret["data"] |= encoded(reissue_authkey="")
    world.pod["ready"] = False
    world.now += 2 * KEY_LIFETIME
    plan = world.plan(service())
    assert is_idle(plan)
    assert "could not log in" in outcome(plan)["message"]


def test_a_key_that_expired_unused_is_replaced_once(world):
    world.reconcile(service())
    world.secret["data"] |= encoded(reissue_authkey="key-1")
    world.reconcile(service())
    assert world.minted == 1
    world.now += KEY_LIFETIME
    world.reconcile(service())
    world.reconcile(service())
    assert world.minted == 2


def test_tags_edited_before_the_login_get_a_new_key(world):
    world.reconcile(service())
    assert world.plan(service(EXPOSE | {"tailscale.com/tags": "tag:a"}))["keys_wanted"][0]["tags"] == ["tag:a"]


def test_a_device_that_only_the_profile_names_is_still_deleted(world):
    world.reconcile(service())
    world.secret["data"] |= encoded(**{"_current-profile": "profile-1", "profile-1": '{"Config":{"NodeID":"n1"}}'})
    assert [device["id"] for device in world.plan(deleting(service()))["devices_to_delete"]] == ["n1"]


def test_a_lost_secret_gives_a_working_proxy_again(world):
    world.settle(service())
    world.secrets.clear()
    world.logins = dict.fromkeys(world.devices)
    assert outcome(world.settle(service()))["result"] == "done"


def test_private_keys_stay_out_of_the_observation():
    # Alice's keys from RFC 7748, section 6.1.
    private = "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a"
    profile = json.dumps({"Config": {"NodeID": "7", "PrivateNodeKey": "privkey:abcdef"}})
    data = encoded(**{"_machinekey": f"privkey:{private}", "_current-profile": "profile-1", "profile-1": profile})
    state = read_state({"metadata": {"uid": "u"}, "data": data})
    assert state["device"]["machine_key"] == "mkey:8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a"
    assert "privkey" not in json.dumps(state)


@pytest.mark.parametrize(
    "garbage", ["", "{", "[1]", "null", '{"Config":3,"AppConnector":"x","AdvertiseRoutes":7}', '{"AuthKey":{}}']
)
def test_a_damaged_secret_is_repaired_with_the_same_device(world, garbage):
    world.settle(service())
    world.secret["data"] |= encoded(**dict.fromkeys(["cap-107.hujson", "profile-1", "device_ips"], garbage))
    assert (outcome(world.settle(service()))["result"], world.minted) == ("done", 1)


def test_adding_a_replica_leaves_the_pod_template_alone(world):
    one = world.settle(connector(hostnamePrefix="gw"))["workload"]
    three = world.settle(connector(hostnamePrefix="gw", replicas=3))["workload"]
    assert three == one | {"replicas": 3}
    assert [world.config(name)["Hostname"] for name in world.secrets] == ["gw-0", "gw-1", "gw-2"]


def test_a_proxy_with_no_replicas_may_not_read_every_secret(world):
    """An empty resourceNames would allow them all."""
    assert world.plan(connector(replicas=0))["workload"]["permitted_secrets"]


def test_a_device_outlives_its_pod(world):
    world.settle(connector())
    plan = world.reconcile(deleting(connector()))
    assert (len(world.devices), world.stateful_set["replicas"]) == (1, 0)
    assert outcome(plan)["retry_in"]
    world.run_pods()
    assert outcome(world.reconcile(deleting(connector())))["result"] == "gone"
    assert (world.devices, world.secrets, world.stateful_set) == (set(), {}, None)


def test_a_parent_that_returns_keeps_the_selector_and_the_device(world):
    world.settle(service())
    again = service()
    again["metadata"]["uid"] = "new-uid"
    plan = world.plan(again)
    assert (plan["workload"]["selector"], is_idle(plan)) == ({"app": "parent-uid"}, True)


def test_a_paused_parent_is_left_alone_even_when_deleted(world):
    world.settle(service())
    plan = world.plan(deleting(service({PAUSED: "true"})))
    assert (is_idle(plan), plan["workload"], bool(outcome(plan)["retry_in"])) == (True, None, True)


@pytest.mark.parametrize(
    ("parent", "message"),
    [
        (service({"tailscale.com/expose": "ture"}), "annotation tailscale.com/expose: "),
        (service(EXPOSE | {"tailscale.com/hostname": "a_b"}), "annotation tailscale.com/hostname: "),
        (service(EXPOSE | {"tailscale.com/tags": "prod"}), "annotation tailscale.com/tags: "),
        (service(EXPOSE | {"tailscale.com/proxy-class": "nope"}), 'there is no ProxyClass "nope"'),
        (connector(["10.0.0.1/24"]), "spec.subnetRouter.advertiseRoutes[0]: "),
        (connector(replicas=10**9), "spec.replicas: "),
        (connector(hostnamePrefix="a" * 62), "spec.hostnamePrefix: "),
    ],
)
def test_bad_input_mints_nothing_and_leaves_a_proxy_as_it_was(world, parent, message):
    fresh = world.plan(parent)
    world.settle(service() if parent["kind"] == "Service" else connector())
    for plan in (fresh, world.plan(parent)):
        assert (is_idle(plan), plan["workload"], outcome(plan)["result"]) == (True, None, "stalled")
        assert message in outcome(plan)["message"]


def test_bad_input_does_not_block_deletion(world):
    world.settle(connector())
    assert outcome(world.settle(deleting(connector(["10.0.0.1/24"]))))["result"] == "gone"
    assert not world.devices


def test_headscale_has_no_app_connectors():
    plan = World(HEADSCALE_URL="https://hs.test").plan(connector(None, appConnector={}))
    assert (is_idle(plan), outcome(plan)["result"]) == (True, "stalled")


edits = st.builds(
    lambda routes, replicas, exit_node: connector(
        [f"10.{n}.0.0/16" for n in routes], replicas=replicas, exitNode=exit_node
    ),
    st.lists(st.integers(0, 4), min_size=1),
    st.integers(0, 10),
    st.booleans(),
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(edits, st.booleans()), min_size=1, max_size=6))
def test_any_series_of_edits_settles_and_leaks_no_device(steps):
    world = World()
    for parent, pods_keep_up in steps:
        world.reconcile(parent)
        if pods_keep_up:
            world.run_pods()
    plan = world.settle(parent)
    assert (is_idle(plan), outcome(plan)["result"]) == (True, "done")
    assert len(world.devices) == len(world.secrets) == parent["spec"]["replicas"]
    world.settle(deleting(parent))
    assert (world.devices, world.secrets, world.stateful_set) == (set(), {}, None)
