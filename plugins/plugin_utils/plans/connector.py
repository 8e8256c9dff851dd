"""Connectors: subnet routers, exit nodes and app connectors."""

from collections.abc import Sequence

from ..models.connector import ConnectorDevice, ConnectorSpec, ConnectorStatus
from .inputs import InvalidInputError, parse_hostname, quote, tidy_name
from .intent import Intent, ProxyKind
from .names import Json, shorten
from .observed import Device
from .outcome import Wording
from .routes import advertised_routes
from .settings import Settings

MAX_REPLICAS = 100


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

    def replica_count(self, parent: Json) -> int:
        replicas: int = parent["spec"].get("replicas", 1)
        return replicas if replicas <= MAX_REPLICAS else 0

    def check_removable(self, parent: Json) -> None:
        _require_default_tailnet(parent)

    def class_name(self, parent: Json, settings: Settings) -> tuple[str, str]:
        # Like Tailscale's operator, a Connector does not take the default class.
        return "spec.proxyClass", tidy_name(parent["spec"].get("proxyClass", ""))

    def intent(self, parent: Json, settings: Settings) -> Intent:
        _require_default_tailnet(parent)
        spec = ConnectorSpec.model_validate(parent["spec"])
        if spec.replicas > MAX_REPLICAS:
            raise InvalidInputError("spec.replicas", f"is {spec.replicas} and the limit is {MAX_REPLICAS}; lower it")
        if spec.app_connector and settings["control"] == "headscale":
            raise InvalidInputError("spec.appConnector", "Headscale has no app connectors; use spec.subnetRouter")
        if spec.app_connector:
            field, routes = "spec.appConnector.routes", spec.app_connector.routes
        else:
            field, routes = "spec.subnetRouter.advertiseRoutes", _subnet_routes(spec)
        return Intent(
            hostnames=[_hostname(parent["metadata"]["name"], spec, ordinal) for ordinal in range(spec.replicas)],
            tags=spec.tags or settings["tags"],
            app="k8s-operator-connector-resource",
            routes=advertised_routes(field, routes, exit_node=spec.exit_node),
            app_connector=spec.app_connector is not None,
        )

    def status(self, parent: Json, settings: Settings, devices: Sequence[Device]) -> Json:
        spec = ConnectorSpec.model_validate(parent["spec"])
        joined = [ConnectorDevice(hostname=device["name"], tailnetIPs=device["addresses"]) for device in devices]
        first = joined[0] if joined else ConnectorDevice()
        status = ConnectorStatus(
            subnet_routes=",".join(_subnet_routes(spec)) or None,
            is_exit_node=spec.exit_node,
            is_app_connector=spec.app_connector is not None,
            hostname=first.hostname,
            tailnetIPs=first.tailnet_ips,
            devices=joined,
        ).model_dump(by_alias=True, exclude={"conditions", "observed_generation"})
        return {key: None if value == [] else value for key, value in status.items()}


def _require_default_tailnet(parent: Json) -> None:
    if tailnet := parent["spec"].get("tailnet"):
        raise InvalidInputError(
            "spec.tailnet",
            f"this release serves only the default tailnet, not {quote(tailnet)}; create the Connector without it",
        )


def _subnet_routes(spec: ConnectorSpec) -> list[str]:
    return spec.subnet_router.advertise_routes if spec.subnet_router else []


def _hostname(name: str, spec: ConnectorSpec, ordinal: int) -> str:
    if spec.hostname:
        return spec.hostname
    if spec.hostname_prefix:
        return parse_hostname("spec.hostnamePrefix", f"{spec.hostname_prefix}-{ordinal}")
    return shorten(f"{name.replace('.', '-')}-connector" + (f"-{ordinal}" if ordinal else ""))
