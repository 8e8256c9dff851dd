"""The values from which templates render a proxy's children."""

from collections.abc import Mapping
from typing import TypedDict

from ..models.workload import Container
from .class_options import ClassOptions
from .containerboot import LOCAL_PORT
from .intent import CONFIG_DIR, SHARED_DIR, Intent, Program
from .kind import ProxyKind
from .names import (
    ALL_FAMILIES,
    DNS_RECORD,
    MANAGED,
    METRICS_JOB,
    METRICS_PARENT_NAME,
    METRICS_PARENT_NAMESPACE,
    METRICS_TARGET,
    METRICS_TYPE,
    RELAY_REPLICA,
    Json,
    Owner,
    config_name,
    metrics_name,
    node_port_name,
    replica_name,
    shorten,
)
from .observed import Observed
from .pod_patch import INIT_CONTAINER
from .tailscaled import WIREGUARD_PORT

# All replicas share one pod template. Mounting Secrets in blocks lets it stay as it is when a replica is added.
_MOUNT_BLOCK = 8
# Any request lifts the pod out of the BestEffort class, which is evicted first.
_TOKEN_REQUESTS = {"requests": {"cpu": "1m", "memory": "1Mi"}}


class MetricsValues(TypedDict):
    name: str
    port: int
    labels: dict[str, str]
    monitor_labels: dict[str, str] | None


class LoadBalancerValues(TypedDict):
    name: str
    port: int
    labels: dict[str, str]
    annotations: dict[str, str]


class NodePortValues(TypedDict):
    name: str
    pod: str
    port: int
    node_port: int


class Workload(TypedDict):
    name: str
    own_name: str
    service_name: str
    """It cannot change, and a group's StatefulSet has none."""
    namespace: str
    labels: dict[str, str]
    selector: dict[str, str]
    replicas: int
    pod_management: str
    account: str
    account_annotations: dict[str, str]
    borrowed_account: str
    set_labels: dict[str, str]
    set_annotations: dict[str, str]
    pod_labels: dict[str, str]
    pod_annotations: dict[str, str]
    pod_fields: Json
    pod_patch: Json
    container: Json
    """Fields of a Kubernetes container, like those of `pod_fields` and `init_container`."""
    init_container: Json | None
    probed: bool
    scratch_dir: str
    config_dir: str
    files: list[str]
    mounted_secrets: dict[str, str]
    """By the name of the pod that reads each."""
    shared_config: str
    shared_dir: str
    secrets_optional: bool
    permitted_secrets: list[str]
    watched_secrets: list[str]
    budget: bool
    node_ports: list[NodePortValues]
    metrics: MetricsValues | None
    load_balancers: list[LoadBalancerValues]


def workload(kind: ProxyKind, parent: Json, intent: Intent, options: ClassOptions, seen: Observed) -> Workload:
    settings, name, live = seen["settings"], seen["name"], seen["stateful_set"]
    owner, replicas = kind.owner(parent), len(intent.hostnames)
    program = kind.program(parent, intent, options, settings)
    # A selector cannot change, and outlives a parent that was created again.
    selector = live["selector"] if live else owner.labels() if intent.sharing else {"app": parent["metadata"]["uid"]}
    mounts = (max(replicas - 1, 0) // _MOUNT_BLOCK + 1) * _MOUNT_BLOCK if kind.scalable else 1
    sysctler = Program(INIT_CONTAINER, settings["image"], env={}, files=[], security_context={"privileged": True})
    record = {DNS_RECORD: "true"} if intent.redirects_pod_ip else {}
    # A replica that is being removed needs its Secret until it has stopped.
    pods = [replica_name(name, ordinal) for ordinal in range(max(mounts, len(seen["replicas"])))]
    configs = {pod: config_name(pod) if kind.separate_config else pod for pod in pods}
    return Workload(
        name=name,
        own_name=kind.own_name(parent, seen),
        service_name=live["service_name"] if live else "" if intent.sharing else name,
        namespace=settings["namespace"],
        labels=owner.labels(),
        selector=selector,
        replicas=replicas,
        pod_management=live["pod_management"] if live else "Parallel",
        account=intent.account or kind.own_name(parent, seen),
        borrowed_account=intent.borrowed_account,
        account_annotations=dict(intent.account_annotations),
        set_labels=options.stateful_set.labels | owner.labels(),
        set_annotations=options.stateful_set.annotations | ({ALL_FAMILIES: "true"} if intent.all_families else {}),
        pod_labels=options.pod.labels | owner.labels() | selector | record,
        pod_annotations=options.pod.annotations,
        pod_fields=_group_pod_fields(intent, selector) | _pod_fields(program, options, seen),
        pod_patch=options.pod_patch,
        container=_container(program, options.container),
        init_container=_container(sysctler, options.init_container) if program.needs_sysctler else None,
        probed=program.probed,
        scratch_dir=program.scratch_dir,
        config_dir=CONFIG_DIR,
        files=list(program.files),
        mounted_secrets={pod: configs[pod] for pod in pods[:mounts] if program.files},
        shared_config=intent.sharing.config_map if intent.sharing else "",
        shared_dir=SHARED_DIR,
        secrets_optional=kind.scalable,
        permitted_secrets=pods,
        watched_secrets=list(configs.values()) if program.watches_config else [],
        # With one replica, a budget would block every drain.
        budget=intent.sharing is not None and replicas > 1,
        node_ports=[
            NodePortValues(name=node_port_name(pod), pod=pod, port=WIREGUARD_PORT, node_port=port)
            for pod, port in zip(pods, intent.node_ports, strict=False)
        ],
        metrics=_metrics(kind, owner, options, seen) if "metrics" in program.ports else None,
        load_balancers=[
            LoadBalancerValues(
                name=replica_name(name, ordinal),
                port=WIREGUARD_PORT,
                labels=owner.labels() | {RELAY_REPLICA: str(ordinal)},
                annotations=dict(annotations),
            )
            for ordinal, annotations in enumerate(intent.load_balancers)
        ],
    )


def extras_of(values: Workload) -> list[list[str]]:
    """The wanted children, of those that `Observed.extras` lists."""
    extras = [["ServiceAccount", values["account"]]]
    extras += [["Service", balancer["name"]] for balancer in values["load_balancers"]]
    extras += [["Service", node_port["name"]] for node_port in values["node_ports"]]
    extras += [["PodDisruptionBudget", values["name"]]] if values["budget"] else []
    if metrics := values["metrics"]:
        kinds = ["Service", "ServiceMonitor"] if metrics["monitor_labels"] else ["Service"]
        extras += [[kind, metrics["name"]] for kind in kinds]
    return extras


def _group_pod_fields(intent: Intent, selector: dict[str, str]) -> Json:
    if not intent.sharing:
        return {}
    spread = {"maxSkew": 1, "topologyKey": "kubernetes.io/hostname", "whenUnsatisfiable": "ScheduleAnyway"}
    return {
        "readinessGates": [{"conditionType": intent.sharing.gate}],
        "topologySpreadConstraints": [spread | {"labelSelector": {"matchLabels": selector}}],
    }


def _pod_fields(program: Program, options: ClassOptions, seen: Observed) -> Json:
    settings = seen["settings"]
    passed_on = options.pod.model_dump(
        by_alias=True, exclude={"labels", "annotations", "tailscale_container", "tailscale_init_container"}
    )
    defaults = {
        "priorityClassName": settings["priority_class"],
        "imagePullSecrets": [{"name": name} for name in settings["pull_secrets"]],
        # Otherwise the pod would get the node's resolver, which knows no Service.
        "dnsPolicy": "ClusterFirstWithHostNet" if options.host_network else "",
        # Ours could contradict a context that the class gives the container.
        "securityContext": program.pod_security_context if options.container.security_context is None else {},
    }
    return _without_empty(defaults) | _without_empty(passed_on)


def _container(program: Program, custom: Container) -> Json:
    env = {**program.env, **{variable.name: {"value": variable.value} for variable in custom.env}}
    return _without_empty(
        {
            "name": program.container,
            "image": (custom.image or program.image).strip(),
            "imagePullPolicy": custom.image_pull_policy or program.pull_policy,
            "command": list(program.command),
            "env": [{"name": name} | source for name, source in env.items()],
            "envFrom": [{"secretRef": {"name": program.env_secret}}] if program.env_secret else [],
            "ports": [{"name": name, "containerPort": port, "protocol": "TCP"} for name, port in program.ports.items()],
            "resources": _TOKEN_REQUESTS | (custom.resources or {}),
            "securityContext": program.security_context if custom.security_context is None else custom.security_context,
            **program.container_fields,
        }
    )


def _without_empty(fields: Mapping[str, object]) -> Json:
    return {key: value for key, value in fields.items() if value}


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
        port=LOCAL_PORT,
        labels=labels,
        monitor_labels=(options.monitor_labels or {}) | labels if monitored else None,
    )
