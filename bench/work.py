"""The work behind each row. Each function yields a sample for each run, and is the same for every operator."""

import time
from base64 import b64decode
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial

from bench import objects
from bench.api import Json, concurrently
from bench.objects import CONNECTORS, MANAGED, OURS, PODS, ROUTE, SECRETS, SERVICES, STATEFUL_SETS, numbered
from bench.results import Sample
from bench.stage import Stage
from bench.timers import staggered, timed, until_reply
from bench.usage import MIB, CpuSplit
from lab.shell import LabError

FLEET = 200
UNRELATED = 1000
IDLE_SECONDS = 600
# Kubelet notices containers once a second, so a single figure says little.
REPLIES_PER_RUN = 3

_NEW_ROUTE = "10.61.0.0/24"
_MEMORY_POLL_SECONDS = 0.02
# Connector, Ingress, egress, PeerRelay and Recorder.
_PROXY_KINDS = 5


def route_edit(stage: Stage, runs: int) -> Iterator[Sample]:
    def edit(name: str) -> Sample:
        add = partial(stage.api.patch, f"{CONNECTORS}/{name}", objects.connector(name, [ROUTE, _NEW_ROUTE]))
        return stage.until("the new route", add, lambda: _NEW_ROUTE in stage.control.routes(name))

    def bring_up(name: str) -> None:
        stage.api.create(CONNECTORS, objects.connector(name, [ROUTE]))
        stage.poll("the first route", lambda: ROUTE in stage.control.routes(name))
        stage.watch("a ready pod", PODS, objects.children_of(name), lambda pod: objects.has_condition(pod, "Ready"))

    names = numbered(stage.fresh_operator(), runs)
    concurrently(bring_up, names)
    stage.settle()
    yield from staggered(edit, names)


def first_reply(stage: Stage, runs: int) -> Iterator[Sample]:
    def expose(name: str) -> Sample:
        service = objects.exposed_service(name)
        return until_reply(f"http://{objects.magic_name(name)}/", lambda: stage.api.create(SERVICES, service))

    names = numbered(stage.fresh_operator(), runs * REPLIES_PER_RUN)
    for turn, name in enumerate(names):
        # Each reply comes on kubelet's beat, so without this every sample would start at the same point of it.
        time.sleep(turn / len(names))
        yield expose(name)
        stage.settle()


def creation(stage: Stage, runs: int, *, fleets: int = 1, delay_ms: int = 0) -> Iterator[Sample]:
    for _ in range(runs):
        names = numbered(stage.fresh_operator(), fleets * FLEET)
        with stage.control.faults(delay_ms=delay_ms):
            cpu = CpuSplit(stage.subject.pids)
            started = time.monotonic()
            _submit(stage, objects.exposed_service, names)
            submitted = time.monotonic()
            stage.count(STATEFUL_SETS, MANAGED, len(names))
            ended = time.monotonic()
        yield Sample(value=ended - started, facts={"submit_seconds": submitted - started}, cpu_seconds=cpu.seconds())


def restart(stage: Stage, runs: int) -> Iterator[Sample]:
    _settle_every_kind(stage, stage.fresh_operator())
    for _ in range(runs):
        stage.subject.stop()
        activity, keys = stage.activity(), stage.control.keys_minted()
        started = stage.subject.start()
        stage.settle()
        activity.catch_up()
        facts = {"writes": activity.writes, "keys": stage.control.keys_minted() - keys}
        facts |= {"requests": activity.requests, "dry_runs": activity.dry_runs}
        yield Sample(value=activity.last_answer - started, facts=facts)


def deletion(stage: Stage, runs: int) -> Iterator[Sample]:
    for _ in range(runs):
        names = numbered(stage.fresh_operator(), FLEET)
        _submit(stage, objects.exposed_service, names)
        stage.count(PODS, MANAGED, FLEET)
        stage.settle()
        cpu = CpuSplit(stage.subject.pids)
        started = time.monotonic()
        concurrently(lambda name: stage.api.delete(f"{SERVICES}/{name}"), names)
        stage.count(SERVICES, OURS, 0)
        sample = Sample(value=time.monotonic() - started, cpu_seconds=cpu.seconds())
        if left := [collection for collection in objects.CHILDREN if stage.api.metadata(collection, MANAGED)]:
            raise LabError(f"the Services are gone, but children remain in {', '.join(left)}")
        yield sample


def edit_under_load(stage: Stage, runs: int) -> Iterator[Sample]:
    def rename(name: str) -> Sample:
        hostname = f"{name}-renamed"

        def has_hostname(secret: Json) -> bool:
            return any(hostname.encode() in b64decode(value) for value in secret["data"].values())

        def edit() -> None:
            stage.api.patch(f"{SERVICES}/{name}", {"metadata": {"annotations": {objects.HOSTNAME: hostname}}})
            stage.watch("the new hostname", SECRETS, objects.children_of(name), has_hostname)

        return timed(edit)

    for _ in range(runs):
        stem = stage.fresh_operator()
        _settle_services(stage, [stem])
        _submit(stage, objects.exposed_service, numbered(stem, FLEET))
        yield rename(stem)


def memory(stage: Stage, runs: int) -> Iterator[Sample]:
    def run() -> Sample:
        stem = stage.fresh_operator()
        _submit(stage, objects.plain_service, numbered(f"{stem}-unrelated", UNRELATED))
        creating = _peak_mebibytes(stage, lambda: _settle_every_kind(stage, stem))
        stage.subject.stop()
        stage.subject.start()
        restarting = _peak_mebibytes(stage, stage.settle)
        return Sample(value=max(creating, restarting), facts={"creating": creating, "restarting": restarting})

    return (run() for _ in range(runs))


def idle(stage: Stage, runs: int) -> Iterator[Sample]:
    _settle_services(stage, numbered(stage.fresh_operator(), FLEET))
    for _ in range(runs):
        activity, cpu_before = stage.activity(), stage.subject.cpu_seconds()
        time.sleep(IDLE_SECONDS)
        stage.subject.check()
        percent = 100 * (stage.subject.cpu_seconds() - cpu_before) / IDLE_SECONDS
        activity.catch_up()
        yield Sample(value=percent, facts={"writes": activity.writes, "requests": activity.requests})


def _submit(stage: Stage, manifest: Callable[[str], Json], names: list[str]) -> None:
    concurrently(lambda name: stage.api.create(SERVICES, manifest(name)), names)


def _settle_services(stage: Stage, names: list[str], other_proxies: int = 0) -> None:
    _submit(stage, objects.exposed_service, names)
    stage.count(STATEFUL_SETS, "", len(names) + other_proxies)
    # With no StatefulSet controller to wake them, Meshwright would write their first status only after a minute.
    wake = {"metadata": {"annotations": {"meshwright.io/wake": "bench"}}}
    for collection in objects.PARENTS:
        parents = stage.api.get(f"{collection}?labelSelector={OURS}")["items"]
        concurrently(lambda path: stage.api.patch(path, wake), _without_status(collection, parents))
    stage.settle()


def _without_status(collection: str, parents: list[Json]) -> list[str]:
    return [
        f"{collection}/{parent['metadata']['name']}"
        for parent in parents
        if "tailscale.com/finalizer" in parent["metadata"].get("finalizers", [])
        and "conditions" not in parent.get("status", {})
    ]


def _settle_every_kind(stage: Stage, stem: str) -> None:
    stage.control.add_client(objects.CLIENT)
    for collection, manifest in objects.one_of_each_kind(stem, stage.control.url):
        stage.api.create(collection, manifest)
    stage.count(objects.DEPLOYMENTS, MANAGED, 1)
    _settle_services(stage, numbered(stem, FLEET), other_proxies=_PROXY_KINDS)


def _peak_mebibytes(stage: Stage, action: Callable[[], None]) -> float:
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(action)
        peak = 0
        while wait([running], timeout=_MEMORY_POLL_SECONDS).not_done:
            stage.subject.check()
            peak = max(peak, stage.subject.memory())
        running.result()
    return peak / MIB
