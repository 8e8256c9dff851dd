"""Connectors: subnet routers, exit nodes and app connectors."""

from collections.abc import Sequence

from ..models.connector import ConnectorSpec
from .class_options import ClassOptions
from .inputs import InvalidInputError
from .intent import Intent
from .kind import ProxyKind, numbered_hostnames
from .names import Json, shorten
from .observed import Device, Observed
from .outcome import Wording
from .routes import advertised_routes


class Connector(ProxyKind):
    parent_type = "connector"
    metrics_type = "connector"
    scalable = True
    wording = Wording(
        "ConnectorReady",
        {
            "done": "ConnectorCreated",
            "waiting": "ConnectorCreating",
            "stalled": "ConnectorInvalid",
            "failed": "ConnectorCreationFailed",
        },
    )

    def intent(self, parent: Json, seen: Observed, options: ClassOptions) -> Intent:
        spec, settings = ConnectorSpec.model_validate(parent["spec"]), seen["settings"]
        if spec.app_connector and settings["control"] == "headscale":
            raise InvalidInputError("spec.appConnector", "Headscale has no app connectors; use spec.subnetRouter")
        if spec.app_connector:
            field, routes = "spec.appConnector.routes", spec.app_connector.routes
        else:
            field, routes = "spec.subnetRouter.advertiseRoutes", _subnet_routes(spec)
        return Intent(
            hostnames=_hostnames(parent, spec),
            tags=spec.tags or settings["tags"],
            env={"TS_INTERNAL_APP": "k8s-operator-connector-resource"},
            routes=advertised_routes(field, routes, exit_node=spec.exit_node),
            app_connector=spec.app_connector is not None,
            userspace=options.userspace,
        )

    def needs_logins(self, parent: Json) -> bool:
        """Not in the run that follows an edit, which must not wait for the control server."""
        return bool(parent.get("status", {}).get("observedGeneration") == parent["metadata"]["generation"])

    def route_status(self, unapproved: Sequence[str]) -> Json:
        return {"routesAwaitingApproval": list(unapproved) or None}

    def status(self, parent: Json, seen: Observed, devices: Sequence[Device]) -> Json:
        spec = ConnectorSpec.model_validate(parent["spec"])
        joined = [{"hostname": device["name"], "tailnetIPs": device["addresses"]} for device in devices]
        return {
            "subnetRoutes": ",".join(_subnet_routes(spec)) or None,
            "isExitNode": spec.exit_node,
            "isAppConnector": spec.app_connector is not None,
            "devices": joined or None,
            **(joined[0] if joined else {"hostname": None, "tailnetIPs": None}),
        }


def _subnet_routes(spec: ConnectorSpec) -> list[str]:
    return spec.subnet_router.advertise_routes if spec.subnet_router else []


def _hostnames(parent: Json, spec: ConnectorSpec) -> list[str]:
    if spec.hostname_prefix:
        return numbered_hostnames(parent, spec.hostname_prefix, spec.replicas)
    first = spec.hostname or f"{parent['metadata']['name'].replace('.', '-')}-connector"
    return [shorten(f"{first}-{ordinal}" if ordinal else first) for ordinal in range(spec.replicas)]
