"""The work behind the rows for NetBird. Each router has two replicas, which run the lab's stand-in client."""

import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from bench import objects
from bench.api import Json, concurrently
from bench.objects import LABELS, OURS, REPLICAS, SERVICES, numbered
from bench.results import Sample
from bench.stage import SHORT_QUIET_SECONDS, Stage
from bench.timers import until_replies
from bench.usage import CpuSplit
from lab import lifecycle
from lab.cluster import NAMESPACE
from lab.netbird.network import WIKI, ZONE
from lab.netbird_setup import ROUTER_NAMESPACES
from lab.shell import LabError

EGRESS, BY_HAND = "egress", "by hand"
OPEN_CONNECTIONS = 100

_ROUTER_NAMESPACE = ROUTER_NAMESPACES[0]
_NETBIRD = "netbird.io/v1alpha1"
_ROUTERS = f"/apis/{_NETBIRD}/namespaces/{_ROUTER_NAMESPACE}/networkrouters"
_EGRESSES = f"/apis/{_NETBIRD}/namespaces/{NAMESPACE}/networkegresses"
_SLICES = f"/apis/discovery.k8s.io/v1/namespaces/{NAMESPACE}/endpointslices"
_CHILDREN = "meshwright.io/netbird=true"
_PORTS = {"http": 80, "echo": 7}
_ECHO_SECONDS = 5


@contextmanager
def switched_on() -> Iterator[None]:
    """The other rows measure an operator that serves Tailscale alone."""
    lifecycle.up(control="tailscale", netbird=True)
    try:
        yield
    finally:
        lifecycle.up(control="tailscale")


def new_egress(stage: Stage, runs: int) -> Iterator[Sample]:
    """An egress for each run, and after it the same Service and EndpointSlice without the operator."""
    with _router(stage) as router:
        for turn, name in enumerate(numbered(router, runs)):
            stage.take_turn(turn, runs)
            yield _until_all_answer(stage, router, [name]).of_part(EGRESS)
            stage.take_turn(turn, runs)
            yield _copy_by_hand(stage, name).of_part(BY_HAND)


def fleet(size: int, stage: Stage, runs: int) -> Iterator[Sample]:
    for _ in range(runs):
        with _router(stage) as router:
            cpu = CpuSplit(stage.subject.pids)
            sample = _until_all_answer(stage, router, numbered(router, size))
            yield sample.model_copy(update={"cpu_seconds": cpu.seconds()})


def open_connections(stage: Stage, runs: int) -> Iterator[Sample]:
    with _router(stage) as router:
        first = f"{router}-first"
        _until_all_answer(stage, router, [first], ports=("http", "echo"))
        stage.settle(SHORT_QUIET_SECONDS)
        address = stage.api.get(f"{SERVICES}/{first}")["spec"]["clusterIP"], _PORTS["echo"]
        for name in numbered(router, runs):
            with ExitStack() as stack:
                connect = partial(socket.create_connection, address, _ECHO_SECONDS)
                connections = [stack.enter_context(connect()) for _ in range(OPEN_CONNECTIONS)]
                if not all(map(_echoes, connections)):
                    raise LabError("a connection was lost before anything changed")
                _until_all_answer(stage, router, [name])
                stage.settle()
                yield Sample(value=sum(not _echoes(connection) for connection in connections))


@contextmanager
def _router(stage: Stage) -> Iterator[str]:
    """A new operator, and a ready router with no egresses. Yields the router's name."""
    name = stage.fresh_operator()
    _remove_all(stage)
    spec = {"dnsZoneRef": {"name": ZONE}, "workloadOverride": {"replicas": REPLICAS}}
    stage.api.create(_ROUTERS, _manifest(_NETBIRD, "NetworkRouter", name, spec=spec))
    try:
        stage.watch("the router", _ROUTERS, OURS, lambda router: objects.has_condition(router, "Ready"))
        stage.settle()
        yield name
    finally:
        _remove_all(stage)


def _remove_all(stage: Stage) -> None:
    """Through the operator, which also clears the account."""
    for collection in (_EGRESSES, _ROUTERS, _SLICES):
        stage.api.delete(collection, labelSelector=OURS)
    stage.count(_ROUTERS, OURS, 0)
    stage.count(SERVICES, _CHILDREN, 0)
    for kind in ("setupkeys", "groups"):
        stage.count(f"/apis/{_NETBIRD}/namespaces/{_ROUTER_NAMESPACE}/{kind}", _CHILDREN, 0)


def _until_all_answer(stage: Stage, router: str, names: list[str], ports: tuple[str, ...] = ("http",)) -> Sample:
    spec = {
        "networkRouterRef": {"name": router, "namespace": _ROUTER_NAMESPACE},
        "target": {"fqdn": {"hostname": WIKI}},
        "ports": [{"name": port, "port": _PORTS[port]} for port in ports],
    }
    manifests = [_manifest(_NETBIRD, "NetworkEgress", name, spec=spec) for name in names]
    return _until_pages(names, partial(concurrently, partial(stage.api.create, _EGRESSES), manifests))


def _copy_by_hand(stage: Stage, original: str) -> Sample:
    """The router has the rule already, so this is the time that Kubernetes alone takes."""
    name, label = f"{original}-copy", "kubernetes.io/service-name"
    (source,) = stage.api.get(f"{_SLICES}?labelSelector={label}={original}")["items"]
    service = _manifest("v1", "Service", name, spec={"ports": [{"name": "http", "port": _PORTS["http"]}]})
    content = {key: source[key] for key in ("addressType", "endpoints", "ports")}
    endpoints = _manifest("discovery.k8s.io/v1", "EndpointSlice", name, **content)
    endpoints["metadata"]["labels"] = LABELS | {label: name}
    return _until_pages([name], lambda: (stage.api.create(SERVICES, service), stage.api.create(_SLICES, endpoints)))


def _until_pages(names: list[str], change: Callable[[], object]) -> Sample:
    return until_replies([objects.cluster_url(name) for name in names], change, pod="client", page="Hello")


def _manifest(api_version: str, kind: str, name: str, **content: object) -> Json:
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name, "labels": LABELS}, **content}


def _echoes(connection: socket.socket) -> bool:
    try:
        connection.sendall(b"?")
        return connection.recv(1) == b"?"
    except OSError:
        return False
