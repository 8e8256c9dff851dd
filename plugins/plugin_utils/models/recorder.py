"""Recorder: devices that store recordings of Tailscale SSH and `kubectl` sessions."""

from pydantic import Field

from .base import Model, Status, rule, rules
from .devices import StoredReplicas, Tags, TailnetIPs, TailnetName, immutable_tailnet
from .workload import BaseContainer, BasePod, BaseStatefulSet

_HAS_S3 = "(has(self.storage) && has(self.storage.s3))"


class RecorderContainer(BaseContainer):
    image: str | None = Field(default=None, description="The image to run, in place of `tailscale/tsrecorder`.")


class RecorderServiceAccount(Model):
    name: str | None = Field(
        default=None,
        pattern=r"^[a-z0-9]([a-z0-9-.]{0,61}[a-z0-9])?$",
        max_length=253,
        description="Its name; the Recorder's unless set. One that exists for another purpose is refused.",
    )
    annotations: dict[str, str] = Field(
        default={}, description="Its annotations, such as the cloud role that may write to the bucket."
    )


class RecorderPod(BasePod):
    container: RecorderContainer | None = Field(default=None, description="The container that runs tsrecorder.")
    service_account: RecorderServiceAccount | None = Field(
        default=None, description="The ServiceAccount that the operator creates for the pods."
    )


class RecorderStatefulSet(BaseStatefulSet):
    pod: RecorderPod | None = Field(default=None, description="Settings for the Recorder's pods.")


class S3Secret(Model):
    name: str | None = Field(default=None, description="The Secret's name, in the operator's namespace.")


class S3Credentials(Model):
    secret: S3Secret | None = Field(
        default=None,
        description="A Secret whose entries become environment variables, such as `AWS_ACCESS_KEY_ID` and "
        "`AWS_SECRET_ACCESS_KEY`.",
    )


class S3(Model):
    endpoint: str | None = Field(default=None, description="The service's host, such as `s3.eu-west-1.amazonaws.com`.")
    bucket: str | None = Field(
        default=None, description="A bucket that holds nothing else. Without one the Recorder does not start."
    )
    credentials: S3Credentials | None = Field(
        default=None, description="Keys for the bucket. Leave this out if the ServiceAccount has a cloud role."
    )


class Storage(Model):
    s3: S3 | None = Field(default=None, description="Amazon S3, or any service with its API.")


class RecorderSpec(Model):
    model_config = rules(
        rule(
            f"(has(self.enableUI) && self.enableUI) || {_HAS_S3}",
            "nobody could watch the recordings: set enableUI to true, or add storage.s3",
        ),
        rule(
            f"self.replicas <= 1 || {_HAS_S3}",
            "several replicas need shared storage: add storage.s3, or lower replicas to 1",
        ),
        immutable_tailnet("Recorder"),
    )

    enable_ui: bool = Field(
        default=False,
        alias="enableUI",
        description="Serves a player for the recordings over HTTPS, at each device's tailnet name. Off unless set.",
    )
    storage: Storage | None = Field(
        default=None, description="Where recordings are kept. Without this they last only as long as the pod."
    )
    replicas: StoredReplicas = 1
    stateful_set: RecorderStatefulSet | None = Field(
        default=None, description="Settings for the Recorder's StatefulSet."
    )
    tags: Tags = Field(
        default=[], description="Tags for the devices; `tag:k8s` unless set. An edit does not retag existing devices."
    )
    tailnet: TailnetName = None


class RecorderDevice(Model):
    hostname: str = Field(description="The device's full name on the tailnet.")
    tailnet_ips: TailnetIPs = Field(default=[])
    url: str | None = Field(default=None, description="The player's address, if `enableUI` is true.")


class RecorderStatus(Status):
    devices: list[RecorderDevice] = Field(default=[], description="The replicas that have joined the tailnet.")
