"""The filters that roles and templates call."""

from collections.abc import Callable
from typing import Any

from ..plugin_utils.models.connector import ConnectorSpec
from ..plugin_utils.models.dnsconfig import DNSConfigSpec
from ..plugin_utils.models.peerrelay import PeerRelaySpec
from ..plugin_utils.models.proxyclass import NodePort
from ..plugin_utils.models.proxygroup import ProxyGroupSpec
from ..plugin_utils.models.recorder import RecorderSpec
from ..plugin_utils.plans.class_options import class_options
from ..plugin_utils.plans.dnsconfig import dnsconfig_plan
from ..plugin_utils.plans.groups.policy import policy_plan
from ..plugin_utils.plans.literal import literal
from ..plugin_utils.plans.pod_patch import patched_pod
from ..plugin_utils.plans.proxy import proxy_plan
from ..plugin_utils.plans.proxyclass import proxyclass_plan
from ..plugin_utils.plans.reports import failure_report, outcome_report, proxy_report, unless_rolling
from ..plugin_utils.plans.tailnet import tailnet_outcome

# Built while the resident runner loads, and not once in each worker.
for model in (ConnectorSpec, DNSConfigSpec, NodePort, PeerRelaySpec, ProxyGroupSpec, RecorderSpec):
    model.model_rebuild()
class_options({})


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {
            "dnsconfig_plan": dnsconfig_plan,
            "failure_report": failure_report,
            "literal": literal,
            "outcome_report": outcome_report,
            "patched_pod": patched_pod,
            "policy_plan": policy_plan,
            "proxy_plan": proxy_plan,
            "proxy_report": proxy_report,
            "proxyclass_plan": proxyclass_plan,
            "tailnet_outcome": tailnet_outcome,
            "unless_rolling": unless_rolling,
        }
