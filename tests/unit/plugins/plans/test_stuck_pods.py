import pytest

from plugins.plugin_utils.plans.names import POD_REFUSED
from plugins.plugin_utils.plans.proxy import proxy_plan
from plugins.plugin_utils.plans.summaries import read_pod
from tests.support.objects import World, connector, outcome, service


def waits(reason, message):
    return [{"state": {"waiting": {"reason": reason, "message": message}}}]


def marks(plan):
    return [one["body"]["metadata"]["annotations"] for one in plan["removals"] if one["kind"] == "StatefulSet"]


@pytest.mark.parametrize(
    ("status", "obstacle"),
    [
        (
            {"conditions": [{"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "message": "0/1."}]},
            "Unschedulable: 0/1",
        ),
        ({"initContainerStatuses": waits("ErrImagePull", "not found")}, "ErrImagePull: not found"),
        ({"containerStatuses": waits("CrashLoopBackOff", "back-off 40s")}, "CrashLoopBackOff"),
        ({"containerStatuses": waits("ContainerCreating", "")}, ""),
        ({"phase": "Failed", "reason": "NodePorts", "message": "Pod was rejected"}, "NodePorts: Pod was rejected"),
    ],
)
def test_a_pod_says_why_it_does_not_run(status, obstacle):
    assert read_pod({"metadata": {"uid": "u"}, "status": status})["obstacle"] == obstacle


def test_the_replica_that_holds_up_a_rollout_is_named_and_not_those_that_wait_for_it():
    world, parent = World(), connector(replicas=2)
    world.settle(parent)
    (_, first), (name, second) = world.pods.items()
    first["revision"] = "r0"
    second.update(ready=False, obstacle="Unschedulable: 0/1")
    plan = world.plan(parent)
    assert outcome(plan)["message"].startswith(f"Pod {name} cannot run (Unschedulable: 0/1).")
    assert plan["verdict"]["notices"] == [{"reason": "PodCannotRun", "message": outcome(plan)["message"]}]


def test_a_rejection_is_shown_and_tried_again_and_its_end_prods_the_controller():
    world, parent = World(), service()
    world.reconcile(parent)

    def plan(refusal):
        return proxy_plan(parent, world.observe(parent) | {"pod_refusal": refusal})

    rejected = plan("exceeded quota")
    assert outcome(rejected)["message"].endswith("exceeded quota")
    assert outcome(rejected)["retry_in"]
    assert (marks(rejected), marks(plan(""))) == ([{POD_REFUSED: "true"}], [])
    world.stateful_set["pod_refused"] = True
    assert (marks(plan("exceeded quota")), marks(plan(""))) == ([], [{POD_REFUSED: None}])
