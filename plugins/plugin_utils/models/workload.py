"""Settings for StatefulSets, pods and containers: a ProxyClass's, and the parts that other kinds share with it."""

from typing import Annotated, Literal

from pydantic import Field, WithJsonSchema

from .base import KubernetesObject, Model, embedded

LabelValue = Annotated[str, Field(pattern=r"^(([a-zA-Z0-9][-._a-zA-Z0-9]*)?[a-zA-Z0-9])?$", max_length=63)]


class EnvVar(Model):
    name: str = Field(pattern=r"^[-._a-zA-Z][-._a-zA-Z0-9]*$", description="The variable's name.")
    value: str = Field(
        default="", description="Its value. Kubernetes replaces `$(NAME)` with an earlier variable; `$$` gives `$`."
    )


class Debug(Model):
    enable: bool | None = Field(
        default=None,
        description="Serves `/debug/metrics` and `/debug/pprof/` on port 9001 of the pod. "
        "Follows `metrics.enable` unless set.",
    )


class BaseContainer(Model):
    image: str | None = Field(
        default=None, description="The image to run, in place of the chart's `proxyConfig.image`."
    )
    image_pull_policy: Literal["Always", "Never", "IfNotPresent"] | None = Field(
        default=None, description="When the node pulls the image."
    )
    env: list[EnvVar] = Field(
        default=[], description="More environment variables. They come after the operator's, and win on a shared name."
    )
    resources: Annotated[KubernetesObject, embedded("core_v1.ResourceRequirements")] | None = Field(
        default=None, description="The container's requests and limits."
    )
    security_context: Annotated[KubernetesObject, embedded("core_v1.SecurityContext")] | None = Field(
        default=None, description="Replaces the operator's security context for this container, whole."
    )


class Container(BaseContainer):
    debug: Debug | None = Field(
        default=None, description="tailscaled's debug endpoints. They exist in `tailscaleContainer` only."
    )


class Scheduling(Model):
    image_pull_secrets: list[Annotated[KubernetesObject, embedded("core_v1.LocalObjectReference")]] = Field(
        default=[], description="Secrets in the operator's namespace that hold registry credentials."
    )
    node_selector: dict[str, str] = Field(default={}, description="Labels that a node needs to run the pods.")
    affinity: Annotated[KubernetesObject, embedded("core_v1.Affinity")] | None = Field(
        default=None, description="Which nodes and neighbours the pods seek or avoid."
    )
    tolerations: list[Annotated[KubernetesObject, embedded("core_v1.Toleration")]] = Field(
        default=[], description="Node taints that the pods put up with."
    )


class BasePod(Scheduling):
    labels: dict[str, LabelValue] = Field(
        default={}, description="More labels for the pods. They cannot override the operator's own."
    )
    annotations: dict[str, str] = Field(default={}, description="More annotations for the pods.")
    security_context: Annotated[KubernetesObject, embedded("core_v1.PodSecurityContext")] | None = Field(
        default=None, description="Security settings for the pod as a whole."
    )


class Pod(BasePod):
    tailscale_container: Container | None = Field(default=None, description="The container that runs tailscaled.")
    tailscale_init_container: Container | None = Field(
        default=None, description="The init container that turns on IP forwarding."
    )
    node_name: str | None = Field(default=None, description="Pins the pods to this node, bypassing the scheduler.")
    topology_spread_constraints: list[Annotated[KubernetesObject, embedded("core_v1.TopologySpreadConstraint")]] = (
        Field(default=[], description="How the pods spread over nodes or zones.")
    )
    priority_class_name: str | None = Field(default=None, description="The pods' PriorityClass.")
    dns_policy: Literal["ClusterFirstWithHostNet", "ClusterFirst", "Default", "None"] | None = Field(
        default=None,
        description="Where the pods get their resolver settings. `None` takes them from `dnsConfig` alone.",
    )
    dns_config: Annotated[KubernetesObject, embedded("core_v1.PodDNSConfig")] | None = Field(
        default=None, description="Name servers, search domains and resolver options, added to those of `dnsPolicy`."
    )


class PodPatchMetadata(Model):
    labels: dict[str, LabelValue] = Field(default={}, description="As `pod.labels`, over which these win.")
    annotations: dict[str, str] = Field(default={}, description="As `pod.annotations`, over which these win.")


class PodPatch(Model):
    metadata: PodPatchMetadata | None = Field(default=None, description="More labels and annotations for the pods.")
    # A patch is partial, so a PodSpec's schema would demand fields that it has no need of.
    spec: Annotated[
        KubernetesObject, WithJsonSchema({"type": "object", "x-kubernetes-preserve-unknown-fields": True})
    ] = Field(
        default={},
        description="Any fields of a PodSpec. Containers, variables and volumes are matched by name, and the "
        "container `tailscale` is the proxy's own.",
    )


class BaseStatefulSet(Model):
    labels: dict[str, LabelValue] = Field(
        default={}, description="More labels for the StatefulSet. They cannot override the operator's own."
    )
    annotations: dict[str, str] = Field(default={}, description="More annotations for the StatefulSet.")
    pod_patch: PodPatch | None = Field(
        default=None,
        description="Merged into the pod template last, for what `pod` has no field for: volumes, sidecars, "
        "`hostNetwork`.",
    )


class StatefulSet(BaseStatefulSet):
    pod: Pod | None = Field(default=None, description="Settings for the proxy's pods.")
