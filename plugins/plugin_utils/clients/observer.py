"""Read what a parent's plan depends on."""

import time
from collections.abc import Callable

from ..plans.class_options import wants_service_monitor
from ..plans.groups.records import read_record, record_name
from ..plans.inputs import is_object_name
from ..plans.kind import ProxyKind
from ..plans.kinds import MEMBER_KINDS, PROXY_KINDS
from ..plans.names import (
    CHILDLESS,
    SERVICE_MONITOR_CRD,
    WAKE,
    Json,
    annotations_of,
    config_name,
    labels_of,
    metrics_name,
    replica_name,
    without_managers,
)
from ..plans.observed import Observed, Replica
from ..plans.recorder import upstream_labels
from ..plans.settings import Settings
from ..plans.summaries import is_established, read_pod, read_state, read_stateful_set
from .admission import pod_refusal
from .control import tailnet_settings
from .control_http import ControlCall
from .device_observer import read_devices
from .kube import Kube
from .member_observer import read_membership
from .references import READERS
from .survey import Survey

_HIGHEST_ORDINAL_DIGITS = 3


def observe(kube: Kube, settings: Settings, parent: Json, calls: list[ControlCall]) -> tuple[Observed, list[Json]]:
    """Also returns what was read of the children that are applied, so that they need not be read again."""
    kind, namespace = PROXY_KINDS[parent["kind"]], settings["namespace"]
    record = (
        kube.get("ConfigMap", namespace, record_name(kind.owner(parent))) if parent["kind"] in MEMBER_KINDS else None
    )
    may_have_proxy = (member := read_record(record)) is None or member["has_proxy"]
    name, live, listed = _find_children(kube, namespace, kind, parent) if may_have_proxy else ("", None, 0)
    count = max(1, kind.replica_count(parent), live["spec"]["replicas"] if live else 0, listed)
    # Pods and metrics come after the Secrets and the StatefulSet, and go before them.
    started, stateful_set = bool(live or listed), _read(read_stateful_set, live)
    may_have_metrics = stateful_set["serves_metrics"] if stateful_set else started
    _, class_name = kind.class_name(parent, settings)
    proxy_class = kube.get("ProxyClass", "", class_name) if is_object_name(class_name) else None
    settings, tailnet_problem = tailnet_settings(kube, settings, kind.tailnet(parent))
    replicas = [
        _replica(kube, kind, namespace, replica_name(name, ordinal), started) if name else Replica(pod=None, state=None)
        for ordinal in range(count)
    ]
    seen = Observed(
        now=time.time(),
        settings=settings,
        tailnet_problem=tailnet_problem,
        references={},
        leftovers=[],
        ledger={},
        logins={},
        control_problem="",
        name=name or kind.preferred_name(parent),
        stateful_set=stateful_set,
        replicas=replicas,
        proxy_class=proxy_class["spec"] if proxy_class else None,
        extras=_metrics_children(kube, namespace, metrics_name(name)) if may_have_metrics else [],
        can_monitor=proxy_class is not None and can_monitor(kube, proxy_class),
    )
    if live:
        seen["pod_refusal"] = pod_refusal(kube, live, seen)
    survey = Survey(kube, parent, seen, calls)
    for read_references in READERS.get(parent["kind"], ()):
        read_references(survey)
    if parent["kind"] in MEMBER_KINDS:
        read_membership(survey, record)
    if may_have_proxy:
        read_devices(survey)
    return seen, [without_managers(live) | {"status": None}] if live else []


def can_monitor(kube: Kube, proxy_class: Json) -> bool:
    """Whether the class asks for ServiceMonitors and the cluster has that kind."""
    return wants_service_monitor(proxy_class["spec"]) and is_established(
        kube.get("CustomResourceDefinition", "", SERVICE_MONITOR_CRD)
    )


def _find_children(kube: Kube, namespace: str, kind: ProxyKind, parent: Json) -> tuple[str, Json | None, int]:
    """Return the children's name, their StatefulSet, and how many replicas may have a Secret."""
    owner = kind.owner(parent)
    name = kind.preferred_name(parent)
    live = kube.get("StatefulSet", namespace, name)
    if name != owner.child_name():
        occupant = live or kube.get("Secret", namespace, replica_name(name, 0))
        if occupant and not owner.labels().items() <= labels_of(occupant).items():
            name = owner.child_name()
            live = kube.get("StatefulSet", namespace, name)
    # A search by label takes longer as the fleet grows.
    if not kind.scalable and (live or annotations_of(parent).get(WAKE, "").startswith(CHILDLESS)):
        return name, live, 0
    replicas = [secret.rpartition("-") for secret in kube.cached_names("Secret", namespace, owner.selector())]
    ordinals = [
        (stem, int(tail)) for stem, _, tail in replicas if tail.isdigit() and len(tail) <= _HIGHEST_ORDINAL_DIGITS
    ]
    if not live:
        # Tailscale's operator gives children random names.
        others = kube.cached_names("StatefulSet", namespace, owner.selector()) + [stem for stem, _ in ordinals]
        if parent["kind"] == "Recorder":
            others += kube.cached_names("StatefulSet", namespace, upstream_labels(parent))
        if others and others[0] != name:
            name = others[0]
            live = kube.get("StatefulSet", namespace, name)
    return name, live, max((ordinal + 1 for stem, ordinal in ordinals if stem == name), default=0)


def _replica(kube: Kube, kind: ProxyKind, namespace: str, name: str, started: bool) -> Replica:
    # The pod is read first, so that all which a ready pod has written is in the Secret.
    pod = _read(read_pod, kube.get("Pod", namespace, name)) if started else None
    replica = Replica(pod=pod, state=_read(read_state, kube.get("Secret", namespace, name)))
    if kind.separate_config:
        replica["config"] = _read(read_state, kube.get("Secret", namespace, config_name(name)))
    return replica


def _metrics_children(kube: Kube, namespace: str, name: str) -> list[list[str]]:
    """The Service is created first and deleted last, so without it there is no ServiceMonitor."""
    if not kube.get("Service", namespace, name):
        return []
    kinds = ["ServiceMonitor", "Service"] if kube.get("ServiceMonitor", namespace, name) else ["Service"]
    return [[kind, name] for kind in kinds]


def _read[Summary](reader: Callable[[Json], Summary], resource: Json | None) -> Summary | None:
    return reader(resource) if resource else None
