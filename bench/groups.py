"""The work behind the rows for ProxyGroups. Every group has two replicas."""

from base64 import b64decode
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from bench import objects
from bench.api import Json, concurrently
from bench.objects import GROUP_POLICIES, GROUPS, INGRESSES, PODS, PROXY_CLASSES, REPLICAS, SECRETS, SERVICES, numbered
from bench.results import Sample
from bench.stage import SHORT_QUIET_SECONDS, Stage
from bench.timers import NoReplyError, staggered, timed, until_replies, until_reply
from bench.traffic import steady_requests
from bench.work import FLEET
from lab.shell import LabError

JOIN, ROLL = "join", "roll"

_FLEET_PATIENCE_SECONDS = 360


@dataclass(frozen=True)
class Member:
    """One way to use a group."""

    group_type: str
    collection: str
    standalone: Callable[[str], Json]
    url: Callable[[str], str]
    pod: str = "laptop"
    page: str = "backend"
    state_key: str = "profile-"
    """How the key starts, in a replica's state Secret, that names what the replica serves."""

    def join(self, stage: Stage, group: str, names: Sequence[str]) -> None:
        concurrently(
            lambda name: stage.api.create(self.collection, objects.on_group(self.standalone(name), group)), names
        )

    def until_all_answer(self, stage: Stage, group: str, names: Sequence[str], **options: int) -> Sample:
        join = partial(self.join, stage, group, names)
        return until_replies([self.url(name) for name in names], join, pod=self.pod, page=self.page, **options)

    def replicas_serving(self, stage: Stage, group: str, name: str) -> int:
        states = (stage.api.get(f"{SECRETS}/{replica}")["data"] for replica in numbered(group, REPLICAS))
        return sum(
            any(key.startswith(self.state_key) and name.encode() in b64decode(value) for key, value in state.items())
            for state in states
        )


EGRESS = Member(
    "egress",
    SERVICES,
    lambda name: objects.egress_service(name, "laptop", ports=[{"name": "http", "port": 80}]),
    objects.cluster_url,
    pod="client",
    page="laptop",
    state_key="egress-services",
)
INGRESS = Member(
    "ingress",
    INGRESSES,
    lambda name: objects.ingress(name, ["/"]),
    lambda name: f"https://{objects.magic_name(name)}/",
)
SERVICE = Member("ingress", SERVICES, objects.exposed_service, lambda name: f"http://{objects.magic_name(name)}/")


def join_and_roll(member: Member, stage: Stage, runs: int) -> Iterator[Sample]:
    """Add a member for each run, and then restart the group once for each run."""
    group = stage.fresh_operator()
    _bring_up(stage, group, member.group_type)
    names = numbered(f"{group}-member", runs)
    joins = staggered(lambda name: member.until_all_answer(stage, group, [name]), names)
    yield from (sample.of_part(JOIN) for sample in joins)
    for turn in range(runs):
        stage.poll(
            "every replica to serve every member",
            lambda: all(member.replicas_serving(stage, group, name) == REPLICAS for name in names),
        )
        stage.settle(SHORT_QUIET_SECONDS)
        with steady_requests(member.url(names[0]), pod=member.pod, page=member.page) as traffic:
            _roll(stage, group, str(turn))
        yield Sample(value=traffic.lost, facts={"requests": traffic.sent}, part=ROLL)


def fleet(member: Member, stage: Stage, runs: int) -> Iterator[Sample]:
    for _ in range(runs):
        group = stage.fresh_operator()
        _bring_up(stage, group, member.group_type)
        before = _containers(stage, group)
        try:
            names = numbered(f"{group}-member", FLEET)
            sample = member.until_all_answer(stage, group, names, patience=_FLEET_PATIENCE_SECONDS)
        except NoReplyError as error:
            sample = Sample(value=error.waited, unfinished=True)
        yield sample.model_copy(update={"facts": {"restarts": len(before - _containers(stage, group))}})


def move(stage: Stage, runs: int) -> Iterator[Sample]:
    def moved(name: str) -> Sample:
        def has_changed_hands() -> bool:
            return not SERVICE.replicas_serving(stage, old, name) and SERVICE.replicas_serving(stage, new, name) > 0

        def edit_and_wait() -> None:
            stage.api.patch(f"{SERVICES}/{name}", {"metadata": {"annotations": {objects.PROXY_GROUP: new}}})
            stage.poll("the new group to take over", has_changed_hands)
            until_reply(SERVICE.url(name), lambda: None)

        return timed(edit_and_wait)

    stem = stage.fresh_operator()
    old, new, names = f"{stem}-old", f"{stem}-new", numbered(f"{stem}-member", runs)
    for group in (old, new):
        _bring_up(stage, group, SERVICE.group_type)
    SERVICE.until_all_answer(stage, old, names)
    stage.settle(SHORT_QUIET_SECONDS)
    yield from staggered(moved, names)


def api_server(stage: Stage, runs: int) -> Iterator[Sample]:
    for turn, name in enumerate(numbered(stage.fresh_operator(), runs)):
        stage.take_turn(turn, runs)
        group = objects.proxy_group(name, "kube-apiserver", kubeAPIServer={"mode": "noauth", "hostname": f"{name}-api"})
        create = partial(stage.api.create, GROUPS, group)
        yield until_reply(f"https://{objects.magic_name(f'{name}-api')}/version", create, page="gitVersion")


def policy(stage: Stage, runs: int) -> Iterator[Sample]:
    def is_enforced() -> bool:
        try:
            stage.api.create(f"{SERVICES}?dryRun=All", objects.on_group(EGRESS.standalone("trial"), "forbidden"))
        except LabError as refusal:
            if "ValidatingAdmissionPolicy" not in str(refusal):
                raise
            return True
        return False

    for turn, name in enumerate(numbered(stage.fresh_operator(), runs)):
        stage.poll("the last policy to be lifted", lambda: not is_enforced())
        stage.take_turn(turn, runs)
        create = partial(stage.api.create, GROUP_POLICIES, objects.group_policy(name))
        yield stage.until("a refusal", create, is_enforced)
        stage.api.delete(f"{GROUP_POLICIES}/{name}")


def _bring_up(stage: Stage, group: str, group_type: str) -> None:
    stage.api.create(PROXY_CLASSES, objects.proxy_class(group))
    stage.api.create(GROUPS, objects.proxy_group(group, group_type, proxyClass=group))
    stage.poll("the group", lambda: objects.has_condition(stage.api.get(f"{GROUPS}/{group}"), "ProxyGroupReady"))
    stage.settle(SHORT_QUIET_SECONDS)


def _roll(stage: Stage, group: str, revision: str) -> None:
    """By its class, since an operator may undo an edit of the StatefulSet."""
    mark = {"meshwright.io/bench-revision": revision}

    def is_new_and_ready(pod: Json) -> bool:
        return mark.items() <= pod["metadata"].get("annotations", {}).items() and objects.has_condition(pod, "Ready")

    stage.api.patch(f"{PROXY_CLASSES}/{group}", {"spec": {"statefulSet": {"pod": {"annotations": mark}}}})
    stage.watch("the new pods", PODS, objects.children_of(group), is_new_and_ready, at_least=REPLICAS)


def _containers(stage: Stage, group: str) -> set[str]:
    pods = stage.api.get(f"{PODS}?labelSelector={objects.children_of(group)}")["items"]
    return {status.get("containerID", "") for pod in pods for status in pod["status"].get("containerStatuses", [])}
