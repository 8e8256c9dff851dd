"""The plan for a ProxyClass, which has no children: it is only checked."""

from typing import TypedDict

from .class_options import class_options
from .inputs import InvalidInputError
from .intent import Intent
from .kinds import PROXY_KINDS
from .names import SERVICE_MONITOR_CRD, Json
from .observed import Observed
from .outcome import Outcome, Wording, done, refused, stalled
from .settings import Settings
from .workload import Workload, workload

WORDING = Wording(
    "ProxyClassReady", {"done": "ProxyClassValid", "stalled": "ProxyClassInvalid", "failed": "ProxyClassInvalid"}
)


class ClassPlan(TypedDict):
    sample: Workload | None
    """A proxy of this class, for the API server to try without creating it."""
    outcome: Outcome


def proxyclass_plan(proxy_class: Json, settings: Settings, can_monitor: bool) -> ClassPlan:
    try:
        options = class_options(proxy_class["spec"])
    except InvalidInputError as error:
        return ClassPlan(sample=None, outcome=refused(error))
    nothing = Observed(
        now=0,
        settings=settings,
        name="ts-sample",
        stateful_set=None,
        replicas=[],
        proxy_class=None,
        tailnet_problem="",
        references={},
        extras=[],
        can_monitor=can_monitor,
        leftovers=[],
        ledger={},
        logins={},
        control_problem="",
    )
    intent = Intent(["sample"], [], userspace=options.userspace)
    sample = workload(PROXY_KINDS["Service"], proxy_class, intent, options, nothing)
    if options.monitor_labels is not None and not can_monitor:
        outcome = stalled(
            f"spec.metrics.serviceMonitor: the cluster has no CRD {SERVICE_MONITOR_CRD}; install Prometheus Operator "
            "or turn this off. Until then, proxies of this class run without a ServiceMonitor."
        )
    else:
        outcome = done("Proxies can use this class.")
    return ClassPlan(sample=sample, outcome=outcome)
