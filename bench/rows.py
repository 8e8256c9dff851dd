"""The rows of the table, in the order in which they are measured."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

from bench import features, groups, netbird, work
from bench.results import Sample, SubjectName
from bench.stage import Pods, Stage
from bench.targets import Faster, No, NoMore, Scales, Target, Under, Zero

SECONDS, MEBIBYTES, CORE_PERCENT, LOST = " s", " MiB", "% of a core", " lost"

type Work = Callable[[Stage, int], Iterator[Sample]]


@dataclass(frozen=True)
class Row:
    name: str
    title: str
    work: Work
    pods: Pods
    targets: list[Target]
    unit: str = SECONDS
    most_runs: dict[SubjectName, int] = field(default_factory=dict)
    part: str = ""
    """Neighbours with the same work are measured in one go, and each takes the samples of its part."""
    on_netbird: bool = False

    def runs(self, subject: SubjectName, wanted: int) -> int:
        return min(wanted, self.most_runs.get(subject, wanted))


def _new_and_edit(
    name: str, feature: type[features.Feature], new: str, edit: str, *edit_targets: Target, by_peer: bool = True
) -> tuple[Row, Row]:
    walk = partial(features.walk, feature)
    most_runs: dict[SubjectName, int] = {} if by_peer else {"peer": 0}
    return (
        Row(name, new, walk, Pods.RUN, [], most_runs=most_runs, part=features.NEW),
        Row(f"{name}-edit", edit, walk, Pods.RUN, [*edit_targets], most_runs=most_runs, part=features.EDIT),
    )


def _join_and_roll(name: str, member: groups.Member, what: str, losses: Target) -> tuple[Row, Row]:
    walk = partial(groups.join_and_roll, member)
    join = f"New {what} on a running group, until its first reply"
    roll = f"Connections to a group's {what} during a rolling restart"
    return (
        Row(name, join, walk, Pods.RUN, [Faster(20)], part=groups.JOIN),
        Row(f"{name}-roll", roll, walk, Pods.RUN, [losses], unit=LOST, part=groups.ROLL),
    )


def _fleet(name: str, member: groups.Member, what: str) -> Row:
    title = f"200 new {what} on one group, until all reply"
    return Row(name, title, partial(groups.fleet, member), Pods.RUN, [No("restarts"), Faster(4)], most_runs={"peer": 1})


def _netbird(name: str, title: str, work: Work, *targets: Target, unit: str = SECONDS, part: str = "") -> Row:
    return Row(f"netbird-{name}", title, work, Pods.RUN, [*targets], unit, {"peer": 0}, part, on_netbird=True)


ROWS = (
    Row("route", "Route edit, until the control server has it", work.route_edit, Pods.RUN, [Faster(50)]),
    Row("reply", "New Service, until the laptop's first reply", work.first_reply, Pods.RUN, [Faster(1)]),
    *_new_and_edit(
        "ingress",
        features.Ingress,
        "New Ingress, until the laptop's first HTTPS reply",
        "New Ingress path, until the laptop gets its page",
        Faster(20),
    ),
    *_new_and_edit(
        "egress",
        features.Egress,
        "New egress Service, until a pod's first reply",
        "New egress target, until a pod gets its page",
    ),
    *_new_and_edit(
        "dns",
        features.DnsConfig,
        "New DNSConfig, until it answers for an existing egress",
        "New egress Service, until the name server answers for it",
    ),
    *_new_and_edit(
        "tailnet",
        features.Tailnet,
        "New Tailnet and Connector, until the control server has the route",
        "Corrected Secret, until its Tailnet is ready",
    ),
    # The peer does not tell its relays the login server, so they cannot join the lab's tailnet.
    *_new_and_edit(
        "relay",
        features.PeerRelay,
        "New PeerRelay, until it is logged in with its endpoint",
        "New load balancer address, until the relay runs with it",
        by_peer=False,
    ),
    *_new_and_edit(
        "recorder",
        features.Recorder,
        "New Recorder (stand-in), until the laptop's first HTTPS reply",
        "Recorder (stand-in) env edit, until the new pod replies",
    ),
    *_join_and_roll("group-egress", groups.EGRESS, "egress Service", Zero()),
    *_join_and_roll("group-ingress", groups.INGRESS, "Ingress", NoMore()),
    *_join_and_roll("group-service", groups.SERVICE, "Service", NoMore()),
    _fleet("group-egress-200", groups.EGRESS, "egress Services"),
    _fleet("group-service-200", groups.SERVICE, "Services"),
    Row("group-api", "New kube-apiserver group, until the laptop's first reply", groups.api_server, Pods.RUN, []),
    Row("group-policy", "New ProxyGroupPolicy, until admission refuses", groups.policy, Pods.RUN, []),
    # The peer leaves the Service on its old group too.
    Row(
        "group-move",
        "Service moved to another group, until it replies there",
        groups.move,
        Pods.RUN,
        [],
        most_runs={"peer": 0},
    ),
    Row("delete", "Deleting 200 Services", work.deletion, Pods.PEND, [Faster(2)]),
    Row("create", "200 new Services", work.creation, Pods.NONE, [Faster(4)]),
    Row(
        "create-150ms",
        "200 new Services, control API at 150 ms",
        partial(work.creation, delay_ms=150),
        Pods.NONE,
        [Faster(4)],
    ),
    Row("edit", "One edit while 200 are being created", work.edit_under_load, Pods.NONE, [Faster(2)]),
    Row(
        "restart",
        "Restart with 200 Services, until quiet",
        work.restart,
        Pods.NONE,
        [No("writes"), No("keys"), Faster(4)],
    ),
    Row(
        "memory",
        "Peak memory, 200 Services and 1,000 unrelated",
        work.memory,
        Pods.NONE,
        [Under(256, MEBIBYTES)],
        unit=MEBIBYTES,
        most_runs={"peer": 1},
    ),
    Row(
        "idle",
        "Idle for 10 minutes with 200 Services",
        work.idle,
        Pods.NONE,
        [No("writes"), Under(1, CORE_PERCENT)],
        unit=CORE_PERCENT,
        most_runs={"meshwright": 1, "peer": 0},
    ),
    Row(
        "create-2000",
        "2,000 new Services",
        partial(work.creation, fleets=10),
        Pods.NONE,
        [Scales(11, "create", "200")],
        most_runs={"meshwright": 1, "peer": 0},
    ),
    _netbird(
        "egress",
        "New NetworkEgress, until a pod's first reply",
        netbird.new_egress,
        Scales(3, "route", "a route edit"),
        part=netbird.EGRESS,
    ),
    _netbird("floor", "Its Service and EndpointSlice, with no operator", netbird.new_egress, part=netbird.BY_HAND),
    _netbird("50", "50 new NetworkEgresses on one router, until all reply", partial(netbird.fleet, 50)),
    _netbird(
        "500",
        "500 new NetworkEgresses on one router, until all reply",
        partial(netbird.fleet, 500),
        Scales(10, "netbird-50", "50"),
    ),
    _netbird(
        "open", "100 open connections while a NetworkEgress is added", netbird.open_connections, Zero(), unit=LOST
    ),
)
