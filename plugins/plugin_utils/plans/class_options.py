"""A ProxyClass, checked and reduced to the options that a proxy's plan uses."""

from dataclasses import dataclass

from ..models.proxyclass import NodePort, ProxyClassSpec
from ..models.workload import Container, Pod, PodPatch, PodPatchMetadata, StatefulSet
from .inputs import InvalidInputError, check_annotations, check_labels
from .names import Json
from .pod_patch import FIELD as _PATCH
from .pod_patch import check_patch, main_container

USERSPACE_REMEDY = "use a ProxyClass that does not set spec.tailscale.userspace"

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
    pod_patch: Json
    """For the pod's spec. The patch's labels and annotations are in `pod`."""
    userspace: bool
    accept_routes: bool
    metrics: bool
    debug: bool
    staging_certificates: bool
    node_port: NodePort | None
    monitor_labels: dict[str, str] | None
    """None for no ServiceMonitor."""

    @property
    def host_network(self) -> bool:
        return self.pod_patch.get("hostNetwork") is True

    def require_own_network(self, field: str, danger: str) -> None:
        """`danger` says what the proxy would do to its node. Raises InvalidInputError."""
        if self.host_network:
            raise InvalidInputError(field, f"{danger}; use a ProxyClass whose podPatch does not set hostNetwork")

    def require_redirection(self, field: str, subject: str) -> None:
        """For a proxy that sends what reaches its pod's address on to the tailnet. Raises InvalidInputError."""
        if self.userspace:
            raise InvalidInputError(field, f"{subject} needs the kernel; {USERSPACE_REMEDY}")
        self.require_own_network(field, f"on a node's network, {subject} would redirect the node's own traffic")


def class_options(raw_spec: Json, container_field: str = "tailscaleContainer") -> ClassOptions:
    """The empty spec gives the defaults. Raises InvalidInputError."""
    spec = ProxyClassSpec.model_validate(raw_spec)
    stateful_set = spec.stateful_set or StatefulSet()
    patch = stateful_set.pod_patch or PodPatch()
    pod = _with_patch(stateful_set.pod or Pod(), patch)
    container = pod.tailscale_container or Container()
    metrics = bool(spec.metrics and spec.metrics.enable)
    monitor = spec.metrics and spec.metrics.service_monitor
    debug = container.debug.enable if container.debug else None
    options = ClassOptions(
        stateful_set=stateful_set,
        pod=pod,
        container=container,
        init_container=pod.tailscale_init_container or Container(),
        pod_patch=patch.spec,
        userspace=is_userspace(raw_spec),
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


def is_userspace(raw_spec: Json) -> bool:
    return bool(raw_spec.get("tailscale", {}).get("userspace"))


def wants_service_monitor(raw_spec: Json) -> bool:
    return bool(raw_spec.get("metrics", {}).get("serviceMonitor", {}).get("enable"))


def _with_patch(pod: Pod, patch: PodPatch) -> Pod:
    """Take in those parts of the patch which our own settings must know of."""
    metadata = patch.metadata or PodPatchMetadata()
    check_labels(f"{_PATCH}.metadata.labels", metadata.labels)
    check_annotations(f"{_PATCH}.metadata.annotations", metadata.annotations)
    check_patch(patch.spec)
    main, container = main_container(patch.spec), pod.tailscale_container or Container()
    _check_env(f"{_PATCH}.spec.containers", [variable["name"] for variable in main.get("env") or []])
    if "securityContext" in main:
        container = container.model_copy(update={"security_context": main["securityContext"] or {}})
    return pod.model_copy(
        update={
            "labels": pod.labels | metadata.labels,
            "annotations": pod.annotations | metadata.annotations,
            "tailscale_container": container,
        }
    )


def _check_env(field: str, names: list[str]) -> None:
    for name in names:
        if remedy := _RESERVED_ENV.get(name):
            raise InvalidInputError(field, f"{name} cannot be set: {remedy}")


def _check(options: ClassOptions, container_field: str) -> None:
    check_labels("spec.statefulSet.labels", options.stateful_set.labels)
    check_annotations("spec.statefulSet.annotations", options.stateful_set.annotations)
    check_labels(f"{_POD}.labels", options.pod.labels)
    check_annotations(f"{_POD}.annotations", options.pod.annotations)
    check_labels(f"{_POD}.nodeSelector", options.pod.node_selector)
    check_labels("spec.metrics.serviceMonitor.labels", options.monitor_labels or {})
    check_labels("spec.staticEndpoints.nodePort.selector", options.node_port.selector if options.node_port else {})
    _check_env(f"{_POD}.{container_field}.env", [variable.name for variable in options.container.env])
    for name, container in (
        (container_field, options.container),
        ("tailscaleInitContainer", options.init_container),
    ):
        if container.image and len(container.image.split()) != 1:
            raise InvalidInputError(f"{_POD}.{name}.image", "is not an image name; write one like repository:tag")
