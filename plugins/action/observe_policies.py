"""Read every ProxyGroupPolicy, and the admission policy that is made of them."""

from ..plugin_utils.clients.kube import kube
from ..plugin_utils.plans.drift import freeze
from ..plugin_utils.plans.groups.policy import ADMISSION_POLICY, ObservedPolicies, Policy
from ..plugin_utils.plans.names import Json, is_deleting
from ._api import ApiAction


class ActionModule(ApiAction):
    def perform(self) -> Json:
        live = kube().get("ValidatingAdmissionPolicy", "", ADMISSION_POLICY)
        policies = [
            Policy(namespace=policy["metadata"]["namespace"], spec=policy["spec"])
            for policy in kube().items("ProxyGroupPolicy", "", {})
            if not is_deleting(policy)
        ]
        return {"observed": ObservedPolicies(policies=policies, admission_policy=freeze(live) if live else None)}
