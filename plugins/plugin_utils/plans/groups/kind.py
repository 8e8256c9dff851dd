"""ProxyGroups, as one more kind of proxy."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ...models.proxygroup import DEFAULT_REPLICAS, ProxyGroupSpec
from .. import containerboot
from ..class_options import ClassOptions
from ..inputs import InvalidInputError, quote
from ..intent import SHARED_DIR, Intent, Program
from ..kind import ProxyKind, numbered_hostnames
from ..names import AUTH_PROXY_ACCOUNT, GROUP_TYPE, MAX_CHILD_NAME, Json, Key
from ..observed import Device, Observed
from ..outcome import Wording
from ..replica import ReplicaPlan
from ..settings import Settings
from ..tailscaled import FORWARDS_FILE, FORWARDS_VARIABLE
from . import apiserver
from .claims import name_key
from .fleet import API_SERVER, impersonates
from .ingress import SERVE_FILE
from .static_endpoints import configured_endpoints, with_static_endpoints

AVAILABLE = "ProxyGroupAvailable"
_ENV = {
    "egress": {"TS_EGRESS_PROXIES_CONFIG_PATH": SHARED_DIR},
    "ingress": {
        "TS_SERVE_CONFIG": f"{SHARED_DIR}/{SERVE_FILE}",
        FORWARDS_VARIABLE: f"{SHARED_DIR}/{FORWARDS_FILE}",
        "TS_EXPERIMENTAL_CERT_SHARE": "true",
    },
    API_SERVER: {},
}
_DRAIN = {"preStop": {"httpGet": {"path": "/internal-egress-services-preshutdown", "port": containerboot.LOCAL_PORT}}}


class ProxyGroup(ProxyKind):
    parent_type = metrics_type = GROUP_TYPE
    scalable = separate_config = True
    default_replicas = DEFAULT_REPLICAS
    tailnet_reason = "ProxyGroupTailnetUnavailable"
    wording = Wording(
        "ProxyGroupReady",
        {
            "done": "ProxyGroupReady",
            "waiting": "ProxyGroupCreating",
            "stalled": "ProxyGroupInvalid",
            "failed": "ProxyGroupCreationFailed",
        },
    )

    def preferred_name(self, parent: Json) -> str:
        name: str = parent["metadata"]["name"]
        fits = len(name) <= MAX_CHILD_NAME and re.fullmatch("[a-z][a-z0-9-]*", name)
        return name if fits else super().preferred_name(parent)

    def own_name(self, parent: Json, seen: Observed) -> str:
        """Never the group's own, which may be that of the operator's ServiceAccount."""
        return self.owner(parent).child_name()

    def replica_plan(self, parent: Json) -> type[ReplicaPlan]:
        return apiserver.ApiProxyReplica if parent["spec"]["type"] == API_SERVER else super().replica_plan(parent)

    def class_name(self, parent: Json, settings: Settings) -> tuple[str, str]:
        field, name = super().class_name(parent, settings)
        return (field, name) if name else ("Helm value proxyConfig.defaultProxyClass", settings["default_class"])

    def references(self, parent: Json, settings: Settings) -> set[Key]:
        needs = super().references(parent, settings)
        if parent["spec"]["type"] == API_SERVER:
            account = Key("ServiceAccount", settings["namespace"], AUTH_PROXY_ACCOUNT)
            needs |= {name_key(apiserver.service_hostname(parent)), account}
        return needs

    def intent(self, parent: Json, seen: Observed, options: ClassOptions) -> Intent:
        spec, settings = ProxyGroupSpec.model_validate(parent["spec"]), seen["settings"]
        if spec.type != "egress" and settings["control"] == "headscale":
            raise InvalidInputError("spec.type", "Headscale has no Tailscale Services, so only egress groups work")
        if spec.kube_api_server and spec.type != API_SERVER:
            raise InvalidInputError("spec.kubeAPIServer", f"is only for the type {API_SERVER}; remove it")
        if impersonates(parent) and not seen["references"]["group"]["may_impersonate"]:
            remedy = "set the Helm value apiServerProxyConfig.allowImpersonation, or use noauth"
            raise InvalidInputError("spec.kubeAPIServer.mode", f"auth needs the right to impersonate; {remedy}")
        _check_image(spec.type, options)
        if spec.type == "egress":
            options.require_redirection("spec.proxyClass", "an egress group")
        elif spec.type == API_SERVER:
            options.require_own_network("spec.proxyClass", "k8s-proxy would trust every process on the node's loopback")
        env = {"TS_INTERNAL_APP": f"k8s-operator-proxygroup-{spec.type}", **_ENV[spec.type]}
        intent = Intent(
            hostnames=numbered_hostnames(parent, spec.hostname_prefix, spec.replicas),
            tags=spec.tags or settings["tags"],
            env={name: value for name, value in env.items() if name != FORWARDS_VARIABLE or not options.userspace},
            userspace=options.userspace,
            borrowed_account=AUTH_PROXY_ACCOUNT if impersonates(parent) else "",
        )
        return with_static_endpoints(intent, options.node_port, seen) if options.node_port else intent

    def program(self, parent: Json, intent: Intent, options: ClassOptions, settings: Settings) -> Program:
        if parent["spec"]["type"] == API_SERVER:
            return apiserver.program(options, settings)
        program = super().program(parent, intent, options, settings)
        return (
            replace(program, container_fields={"lifecycle": _DRAIN}) if parent["spec"]["type"] == "egress" else program
        )

    def status(self, parent: Json, seen: Observed, devices: Sequence[Device]) -> Json:
        joined = [
            {"hostname": state["device"]["name"], "tailnetIPs": state["device"]["addresses"]}
            | ({"staticEndpoints": endpoints} if (endpoints := configured_endpoints(seen, ordinal)) else {})
            for ordinal, replica in enumerate(seen["replicas"])
            if (state := replica["state"]) and state["device"] and state["device"] in devices
        ]
        return {"devices": joined or None}


def _check_image(group_type: str, options: ClassOptions) -> None:
    image = (options.container.image or "").strip()
    repository = re.split("[:@]", image.partition("@")[0].rpartition("/")[2])[0]
    wrong, right = ("tailscale", "k8s-proxy") if group_type == API_SERVER else ("k8s-proxy", "tailscale")
    if repository == wrong:
        problem = f"the ProxyClass sets the image {quote(image)}, and this type runs {right}; name another class"
        raise InvalidInputError("spec.proxyClass", problem)
