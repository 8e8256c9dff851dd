import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plugins.plugin_utils.plans.names import APPLIED_HASH, DEVICE_CHECK, TURN, Key, Owner
from runtime.waker.device_poll import Identity, doubts
from runtime.waker.rollout import Rollout


def ours(count):
    devices = [{"id": str(i), "machine_key": "ours"} for i in range(count)]
    return [
        Identity(Key("Secret", "t", one["id"]), "u", Owner("svc", "n", one["id"]), one, "a.ts.net", "")
        for one in devices
    ]


def login(device_id="laptop", name="laptop.a.ts.net", machine_key=None, expired=False):
    return {"id": device_id, "name": name, "machine_key": machine_key, "expired": expired}


def notes(*arguments):
    return [change["body"]["metadata"]["annotations"][DEVICE_CHECK] for change in doubts(*arguments)]


@pytest.mark.parametrize(
    ("listed", "doubted"),
    [
        ([], False),
        ([login(name="laptop.another.ts.net")], False),
        ([login("0")], False),
        ([login("0", "p0", "ours")], False),
        ([login()], True),
        ([login("0", expired=True)], True),
        ([login("0", "p0", "theirs")], True),
    ],
)
def test_which_lists_raise_a_doubt(listed, doubted):
    assert notes(ours(1), listed) == (["0 may-replace"] if doubted else [])


@pytest.mark.parametrize(("count", "at_once"), [(20, 3), (200, 20)])
def test_all_that_are_lost_are_doubted_and_few_replaced(count, at_once):
    found = notes(ours(count), [login()])
    assert (len(found), sum("may-replace" in note for note in found)) == (count, at_once)


def stateful_set(annotations, is_ready=True):
    status = {"observedGeneration": 1, "updatedReplicas": 1, "readyReplicas": int(is_ready)}
    return {
        "metadata": {"uid": "u", "generation": 1, "annotations": annotations},
        "spec": {"replicas": 1},
        "status": status,
    }


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["works", "broken", "refused"]), max_size=12), st.randoms(use_true_random=False))
def test_each_gets_its_turn_and_at_most_two_working_proxies_are_down(fates, generator):
    rollout, down, served = Rollout(2), {}, set()
    for index, fate in enumerate(fates):
        rollout.notice(Key("StatefulSet", "t", str(index)), stateful_set({}, fate != "broken"), 1)
    for now in range(1, 600):
        if turn := rollout.next_turn(now):
            key, marks = Key("StatefulSet", "t", turn["name"]), turn["body"]["metadata"]["annotations"]
            fate = fates[int(key.name)]
            served.add(key)
            rollout.gave(turn, now)
            rollout.notice(
                key, stateful_set(marks | ({} if fate == "refused" else {APPLIED_HASH: "h"}), fate == "refused"), now
            )
            down |= {key: marks} if fate == "works" else {}
        assert len(down) <= 2
        if down and (now > 400 or generator.random() < 0.2):
            key, marks = down.popitem()
            rollout.notice(key, stateful_set(marks | {APPLIED_HASH: "h"}), now)
    assert len(served) == len(fates)


def test_proxies_that_do_not_come_back_stop_the_rest():
    rollout = Rollout(1)
    rollout.notice(
        Key("StatefulSet", "t", "a"), stateful_set({TURN: "was-ready", APPLIED_HASH: "h"}, is_ready=False), 0
    )
    rollout.notice(Key("StatefulSet", "t", "b"), stateful_set({}), 0)
    assert rollout.next_turn(1e6) is None
