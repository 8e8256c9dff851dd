"""Recorders, which run tsrecorder to store SSH and kubectl sessions."""

import re
from collections.abc import Sequence

from ..models.recorder import RecorderSpec
from .class_options import ClassOptions, class_options
from .inputs import InvalidInputError, check_annotations, is_object_name, quote, tidy_name
from .intent import CONFIG_DIR, Intent, Program, environment
from .kind import ProxyKind
from .names import MAX_LABEL, Json, shorten
from .observed import Device, Login, Observed, Pod, Replica
from .outcome import Outcome, Wording, waiting
from .replica import ReplicaPlan
from .settings import Settings
from .tailscaled import KEY_FILE

_IMAGE = "tailscale/tsrecorder:v1.102.5"
_ACCOUNT = "spec.statefulSet.pod.serviceAccount"
_POD_FIELDS = {
    "POD_NAME": "metadata.name",
    "POD_UID": "metadata.uid",
    "POD_INDEX": "metadata.labels['apps.kubernetes.io/pod-index']",
}
# tsrecorder writes nothing when it connects, so only the control server knows.
_LOGIN_RECHECK = 3.0


class TsrecorderReplica(ReplicaPlan):
    def wanted_files(self) -> dict[str, str]:
        """The used key stays, because tsrecorder reads the file at every start."""
        return {KEY_FILE: self.new_key or (self.state and self.state["auth_key"]) or ""}

    def program_obstacle(self, pod: Pod) -> Outcome | None:
        if not (pod["ready"] and self.state and self.state["device"]):
            return self.not_joined()
        login = _login(self.seen, self.seen["replicas"][self.ordinal])
        if self.seen["control_problem"]:
            return waiting(self.seen["control_problem"], self.seen["settings"]["poll_seconds"])
        return None if login and login["connected"] else self.not_joined(_LOGIN_RECHECK)

    def lost_its_secret(self, pod: Pod) -> bool:
        return pod["ready"] and not self.state


class Recorder(ProxyKind):
    parent_type = "recorder"
    metrics_type = "recorder"
    scalable = True
    tailnet_reason = "RecorderTailnetUnavailable"
    wording = Wording(
        "RecorderReady",
        {
            "done": "RecorderCreated",
            "waiting": "RecorderCreating",
            "stalled": "RecorderInvalid",
            "failed": "RecorderCreationFailed",
        },
    )

    def replica_plan(self, parent: Json) -> type[ReplicaPlan]:
        return TsrecorderReplica

    def needs_logins(self, parent: Json) -> bool:
        return True

    def options(self, parent: Json, seen: Observed) -> ClassOptions:
        """A Recorder's own statefulSet field is a part of what a ProxyClass has."""
        stateful_set = parent["spec"].get("statefulSet", {})
        pod = stateful_set.get("pod", {})
        as_class = stateful_set | {"pod": pod | {"tailscaleContainer": pod.get("container", {})}}
        return class_options({"statefulSet": as_class}, container_field="container")

    def intent(self, parent: Json, seen: Observed, options: ClassOptions) -> Intent:
        spec = RecorderSpec.model_validate(parent["spec"])
        if seen["settings"]["control"] == "headscale":
            raise InvalidInputError("spec.tailnet", "Headscale has no session recording; use a Tailscale tailnet")
        # The CRD says so too, but Tailscale's did not when it stored the object.
        if not (spec.enable_ui or (spec.storage and spec.storage.s3)):
            raise InvalidInputError("spec.enableUI", "nobody could see the recordings; set it, or spec.storage.s3")
        name, annotations = account_name(parent), _account(parent).get("annotations", {})
        check_annotations(f"{_ACCOUNT}.annotations", annotations)
        if not is_object_name(name):
            raise InvalidInputError(f"{_ACCOUNT}.name", f"{quote(name)} is not a valid name; correct it")
        if seen["references"]["account_taken"]:
            raise InvalidInputError(
                f"{_ACCOUNT}.name", f"ServiceAccount {quote(name)} is not ours; choose another name"
            )
        return Intent(
            hostnames=[f"{_hostname_stem(parent)}-{ordinal}" for ordinal in range(spec.replicas)],
            # As in Tailscale's operator, the proxies' default tags do not apply.
            tags=spec.tags or ["tag:k8s"],
            env=_storage_env(spec) | ({"TSRECORDER_UI": "true"} if spec.enable_ui else {}),
            account=name,
            account_annotations=annotations,
        )

    def program(self, parent: Json, intent: Intent, options: ClassOptions, settings: Settings) -> Program:
        env = {
            "TS_AUTHKEY_FILE": f"{CONFIG_DIR}/$(POD_NAME)/{KEY_FILE}",
            "TS_STATE": "kube:$(POD_NAME)",
            "TSRECORDER_HOSTNAME": f"{_hostname_stem(parent)}-$(POD_INDEX)",
            "TSRECORDER_LOGIN_SERVER": settings["login_url"] or "",
            **intent.env,
        }
        credentials = parent["spec"].get("storage", {}).get("s3", {}).get("credentials", {})
        return Program(
            container="recorder",
            image=_IMAGE,
            command=["/tsrecorder"],
            env=environment(_POD_FIELDS, env),
            env_secret=tidy_name(credentials.get("secret", {}).get("name", "")),
            files=[KEY_FILE],
            scratch_dir="/data",
        )

    def status(self, parent: Json, seen: Observed, devices: Sequence[Device]) -> Json:
        replicas = seen["replicas"][: self.replica_count(parent)]
        joined = [
            {"hostname": login["hostname"], "tailnetIPs": login["addresses"]}
            | ({"url": f"https://{login['name']}"} if parent["spec"].get("enableUI") else {})
            for replica in replicas
            if (login := _login(seen, replica))
        ]
        return {} if seen["control_problem"] else {"devices": joined or None}


def upstream_labels(recorder: Json) -> dict[str, str]:
    """By these Tailscale's operator knows a Recorder's children, which it names after the Recorder."""
    return {"app.kubernetes.io/name": "recorder", "app.kubernetes.io/instance": recorder["metadata"]["name"]}


def account_name(recorder: Json) -> str:
    """By default the Recorder's own name, which a cloud role's trust policy may hold."""
    name: str = _account(recorder).get("name") or recorder["metadata"]["name"]
    return name


def _account(recorder: Json) -> Json:
    account: Json = recorder["spec"].get("statefulSet", {}).get("pod", {}).get("serviceAccount", {})
    return account


def _hostname_stem(recorder: Json) -> str:
    return shorten(recorder["metadata"]["name"].replace(".", "-"), MAX_LABEL - len("-99"))


def _login(seen: Observed, replica: Replica) -> Login | None:
    device = replica["state"]["device"] if replica["state"] else None
    return seen["logins"].get(device["id"]) if device else None


def _storage_env(spec: RecorderSpec) -> dict[str, str]:
    s3 = spec.storage.s3 if spec.storage else None
    if s3 is None:
        return {"TSRECORDER_DST": "/data/recordings"}
    if not (bucket := (s3.bucket or "").strip()):
        raise InvalidInputError("spec.storage.s3.bucket", "is not set; name the bucket for the recordings")
    endpoint = re.sub(r"^(s3|https)://", "", (s3.endpoint or "").strip()).rstrip("/")
    # Kubernetes would expand $(NAME).
    return {"TSRECORDER_DST": f"s3://{endpoint}".replace("$", "$$"), "TSRECORDER_BUCKET": bucket.replace("$", "$$")}
