"""A ProxyClass, checked and reduced to the options that a proxy's plan uses."""

from dataclasses import dataclass

from ..models.proxyclass import NodePort, ProxyClassSpec
from ..models.workload import Container, Pod, StatefulSet
from .inputs import InvalidInputError, check_annotations, check_labels
from .names import Json

_POD = "spec.statefulSet.pod"
_IDENTITY = "the proxy finds its config and identity by it; remove it"

# containerboot exits when one of the first six is set beside a config file.
_RESERVED_ENV = {
    "TS_AUTHKEY": "the operator mints the keys; remove it",
    "TS_AUTH_KEY": "the operator mints the keys; remove it",
    "TS_HOSTNAME": "set the hostname on the Service or Connector",
    "TS_ROUTES": "advertise routes with a Connector",
    "TS_EXTRA_ARGS": "a proxy with a config file takes no flags; for routes, set spec.tailscale.acceptRoutes",
    "TS_ACCEPT_DNS": "a proxy with a config file takes no DNS switch; remove it",
    "TS_KUBE_SECRET": _IDENTITY,
    "TS_EXPERIMENTAL_VERSIONED_CONFIG_DIR": _IDENTITY,
    "TS_K8S_PROXY_CONFIG": _IDENTITY,
    "TS_STATE": _IDENTITY,
    "POD_NAME": _IDENTITY,
    "POD_UID": _IDENTITY,
}


@dataclass(frozen=True)
class ClassOptions:
    stateful_set: StatefulSet
    pod: Pod
    container: Container
    init_container: Container
    accept_routes: bool
    metrics: bool
    debug: bool
    staging_certificates: bool
    node_port: NodePort | None
    monitor_labels: dict[str, str] | None
    """None for no ServiceMonitor."""


def class_options(raw_spec: Json, container_field: str = "tailscaleContainer") -> ClassOptions:
    """The empty spec gives the defaults. Raises InvalidInputError."""
    spec = ProxyClassSpec.model_validate(raw_spec)
    stateful_set = spec.stateful_set or StatefulSet()
    pod = stateful_set.pod or Pod()
    container = pod.tailscale_container or Container()
    metrics = bool(spec.metrics and spec.metrics.enable)
    monitor = spec.metrics and spec.metrics.service_monitor
    debug = container.debug.enable if container.debug else None
    options = ClassOptions(
        stateful_set=stateful_set,
        pod=pod,
        container=container,
        init_container=pod.tailscale_init_container or Container(),
        accept_routes=bool(spec.tailscale and spec.tailscale.accept_routes)
        or bool(spec.tailscaled_config and spec.tailscaled_config.accept_routes == "true"),
        metrics=metrics,
        debug=metrics if debug is None else debug,
        staging_certificates=spec.use_lets_encrypt_staging_environment,
        node_port=node_port_of(raw_spec),
        monitor_labels=monitor.labels if metrics and monitor and monitor.enable else None,
    )
    _check(options, container_field)
    return options


def node_port_of(raw_spec: Json) -> NodePort | None:
    written = raw_spec.get("staticEndpoints", {}).get("nodePort")
    return NodePort.model_validate(written) if written else None


def wants_service_monitor(raw_spec: Json) -> bool:
    return bool(raw_spec.get("metrics", {}).get("serviceMonitor", {}).get("enable"))


def _check(options: ClassOptions, container_field: str) -> None:
    check_labels("spec.statefulSet.labels", options.stateful_set.labels)
    check_annotations("spec.statefulSet.annotations", options.stateful_set.annotations)
    check_labels(f"{_POD}.labels", options.pod.labels)
    check_annotations(f"{_POD}.annotations", options.pod.annotations)
    check_labels(f"{_POD}.nodeSelector", options.pod.node_selector)
    check_labels("spec.metrics.serviceMonitor.labels", options.monitor_labels or {})
    check_labels("spec.staticEndpoints.nodePort.selector", options.node_port.selector if options.node_port else {})
    for variable in options.container.env:
        if remedy := _RESERVED_ENV.get(variable.name):
            raise InvalidInputError(f"{_POD}.{container_field}.env", f"{variable.name} cannot be set: {remedy}")
    for name, container in (
        (container_field, options.container),
        ("tailscaleInitContainer", options.init_container),
    ):
        if container.image and len(container.image.split()) != 1:
            raise InvalidInputError(f"{_POD}.{name}.image", "is not an image name; write one like repository:tag")
