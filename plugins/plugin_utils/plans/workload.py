"""The values from which templates render a proxy's children."""

from collections.abc import Mapping
from typing import TypedDict

from ..models.workload import Container
from .class_options import ClassOptions
from .intent import Intent, ProxyKind
from .names import (
    MANAGED,
    METRICS_JOB,
    METRICS_PARENT_NAME,
    METRICS_PARENT_NAMESPACE,
    METRICS_TARGET,
    METRICS_TYPE,
    Json,
    Owner,
    metrics_name,
    replica_name,
    shorten,
)
from .observed import Observed
from .tailscaled import CONFIG_FILE

# All replicas share one pod template. Mounting Secrets in blocks lets it stay as it is when a replica is added.
_MOUNT_BLOCK = 8
_POD_FIELDS = {"POD_IP": "status.podIP", "POD_NAME": "metadata.name", "POD_UID": "metadata.uid"}
_CONFIG_DIR = "/etc/tsconfig"
_METRICS_PORT, _DEBUG_PORT = 9002, 9001


class ContainerValues(TypedDict):
    image: str
    pull_policy: str | None
    env: list[Json]
    resources: Json
    security_context: Json


class MetricsValues(TypedDict):
    name: str
    port: int
    labels: dict[str, str]
    monitor_labels: dict[str, str] | None


class Workload(TypedDict):
    name: str
    namespace: str
    labels: dict[str, str]
    selector: dict[str, str]
    replicas: int
    pod_management: str
    set_labels: dict[str, str]
    set_annotations: dict[str, str]
    pod_labels: dict[str, str]
    pod_annotations: dict[str, str]
    pod_fields: Json
    container: ContainerValues
    init_container: ContainerValues
    ports: dict[str, int]
    config_dir: str
    config_file: str
    mounted_secrets: list[str]
    secrets_optional: bool
    permitted_secrets: list[str]
    metrics: MetricsValues | None


def workload(kind: ProxyKind, parent: Json, intent: Intent, options: ClassOptions, seen: Observed) -> Workload:
    settings, name, live = seen["settings"], seen["name"], seen["stateful_set"]
    owner, replicas = kind.owner(parent), len(intent.hostnames)
    # A selector cannot change, and outlives a parent that was created again.
    selector = live["selector"] if live else {"app": parent["metadata"]["uid"]}
    mounts = (max(replicas - 1, 0) // _MOUNT_BLOCK + 1) * _MOUNT_BLOCK if kind.scalable else 1
    ports = {"metrics": _METRICS_PORT if options.metrics else 0, "debug": _DEBUG_PORT if options.debug else 0}
    return Workload(
        name=name,
        namespace=settings["namespace"],
        labels=owner.labels(),
        selector=selector,
        replicas=replicas,
        pod_management=live["pod_management"] if live else "Parallel",
        set_labels=options.stateful_set.labels | owner.labels(),
        set_annotations=options.stateful_set.annotations,
        pod_labels=options.pod.labels | owner.labels() | selector,
        pod_annotations=options.pod.annotations,
        pod_fields=_pod_fields(options, seen),
        container=_container(options.container, settings["image"], "Always", _env(intent, options, seen)),
        init_container=_container(options.init_container, settings["image"], None, {}),
        ports={port_name: port for port_name, port in ports.items() if port},
        config_dir=_CONFIG_DIR,
        config_file=CONFIG_FILE,
        mounted_secrets=[replica_name(name, ordinal) for ordinal in range(mounts)],
        secrets_optional=kind.scalable,
        # A replica that is being removed needs its Secret until it has stopped.
        permitted_secrets=[replica_name(name, ordinal) for ordinal in range(max(mounts, len(seen["replicas"])))],
        metrics=_metrics(kind, owner, options, seen) if options.metrics else None,
    )


def _pod_fields(options: ClassOptions, seen: Observed) -> Json:
    settings = seen["settings"]
    passed_on = options.pod.model_dump(
        by_alias=True, exclude={"labels", "annotations", "tailscale_container", "tailscale_init_container"}
    )
    defaults = {
        "priorityClassName": settings["priority_class"],
        "imagePullSecrets": [{"name": name} for name in settings["pull_secrets"]],
    }
    return {key: value for key, value in [*defaults.items(), *passed_on.items()] if value}


def _env(intent: Intent, options: ClassOptions, seen: Observed) -> dict[str, Json]:
    values = {
        "TS_USERSPACE": "false",
        "TS_KUBE_SECRET": "$(POD_NAME)",
        "TS_EXPERIMENTAL_VERSIONED_CONFIG_DIR": f"{_CONFIG_DIR}/$(POD_NAME)",
        "TS_EXPERIMENTAL_SERVICE_AUTO_ADVERTISEMENT": "false",
        "TS_DEBUG_FIREWALL_MODE": seen["settings"]["firewall_mode"],
        "TS_INTERNAL_APP": intent.app,
        "TS_ENABLE_HEALTH_CHECK": "true",
        # Never a wildcard address, which the tailnet could reach.
        "TS_LOCAL_ADDR_PORT": f"{'$(POD_IP)' if options.metrics else '127.0.0.1'}:{_METRICS_PORT}",
        **intent.env,
    }
    if options.metrics:
        values["TS_ENABLE_METRICS"] = "true"
    if options.debug:
        values["TS_DEBUG_ADDR_PORT"] = f"$(POD_IP):{_DEBUG_PORT}"
        values["TS_TAILSCALED_EXTRA_ARGS"] = "--debug=$(TS_DEBUG_ADDR_PORT)"
    env: dict[str, Json] = {
        name: {"valueFrom": {"fieldRef": {"fieldPath": path}}} for name, path in _POD_FIELDS.items()
    }
    return env | {name: {"value": value} for name, value in values.items()}


def _container(custom: Container, image: str, pull_policy: str | None, env: Mapping[str, Json]) -> ContainerValues:
    merged = {**env, **{variable.name: {"value": variable.value} for variable in custom.env}}
    resources = custom.resources or {}
    # Any request lifts the pod out of the BestEffort class, which is evicted first.
    token_requests = {"requests": {"cpu": "1m", "memory": "1Mi"}}
    return ContainerValues(
        image=(custom.image or image).strip(),
        pull_policy=custom.image_pull_policy or pull_policy,
        env=[{"name": name} | source for name, source in merged.items()],
        resources=token_requests | resources,
        security_context={"privileged": True} if custom.security_context is None else custom.security_context,
    )


def _metrics(kind: ProxyKind, owner: Owner, options: ClassOptions, seen: Observed) -> MetricsValues:
    job = "_".join(filter(None, ("ts", kind.metrics_type, owner.namespace, owner.name)))
    labels = {
        MANAGED: "true",
        METRICS_TARGET: seen["name"],
        METRICS_TYPE: kind.metrics_type,
        METRICS_PARENT_NAME: owner.name,
        METRICS_JOB: shorten(job),
    } | ({METRICS_PARENT_NAMESPACE: owner.namespace} if owner.namespace else {})
    monitored = options.monitor_labels is not None and seen["can_monitor"]
    return MetricsValues(
        name=metrics_name(seen["name"]),
        port=_METRICS_PORT,
        labels=labels,
        monitor_labels=(options.monitor_labels or {}) | labels if monitored else None,
    )
