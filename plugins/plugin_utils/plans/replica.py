"""One replica: its auth key, its files, and whether it does what the plan says."""

import base64
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

from .changes import Change, create, delete, patch, refresh_volumes
from .intent import Intent
from .names import KEY_EXPIRY, KEY_TAGS, Json, Owner, replica_name
from .observed import Observed, Pod, State
from .outcome import Outcome, waiting
from .tailscaled import content_hash

KEY_LIFETIME = 3600


@dataclass(frozen=True)
class ReplicaPlan(ABC):
    ordinal: int
    owner: Owner
    intent: Intent
    accept_routes: bool
    seen: Observed
    new_key: str | None

    @abstractmethod
    def wanted_files(self) -> dict[str, str]:
        """What the pod mounts from its Secret."""

    @abstractmethod
    def program_obstacle(self, pod: Pod) -> Outcome | None:
        """What is still wrong with a pod that is current and can run."""

    @abstractmethod
    def lost_its_secret(self, pod: Pod) -> bool:
        """A Secret that was replaced under a running pod is read again only at the next boot."""

    @cached_property
    def name(self) -> str:
        return replica_name(self.seen["name"], self.ordinal)

    @cached_property
    def files(self) -> dict[str, str]:
        return self.wanted_files()

    @property
    def namespace(self) -> str:
        return self.seen["settings"]["namespace"]

    @property
    def state(self) -> State | None:
        return self.seen["replicas"][self.ordinal]["state"]

    @property
    def pod(self) -> Pod | None:
        return self.seen["replicas"][self.ordinal]["pod"]

    def needs_key(self) -> bool:
        """Never for a replica that has an identity: a failed login is no proof that its device is gone."""
        state = self.state
        if self.new_key or (state and state["device"]):
            return False
        if not state or not state["auth_key"] or state["key_tags"] not in (None, ",".join(self.intent.tags)):
            return True
        return state["login_failed"] and self.seen["now"] >= state["key_expiry"]

    def config_writes(self) -> list[Change]:
        writes, wanted = self._secret_writes(), files_hash(self.files)
        if (pod := self.pod) and not pod["terminating"] and pod["config_hash"] != wanted:
            writes.append(refresh_volumes(self.namespace, self.name, pod["uid"], wanted, self.seen["now"]))
        return writes

    def restarts(self) -> list[Change]:
        pod = self.pod
        if pod and not pod["terminating"] and (self._blocks_rollout(pod) or self.lost_its_secret(pod)):
            return [delete("Pod", self.namespace, self.name, pod["uid"])]
        return []

    def obstacle(self) -> Outcome | None:
        """What keeps the replica from being ready, if anything."""
        pod, state = self.pod, self.state
        if not pod:
            events = f"kubectl -n {self.namespace} describe statefulset {self.seen['name']}"
            return waiting(f"Pod {self.name} does not exist yet. If this lasts, see: {events}")
        if pod["obstacle"]:
            events = f"kubectl -n {self.namespace} describe pod {self.name}"
            return waiting(f"Pod {self.name} cannot run ({pod['obstacle']}). See: {events}")
        if pod["terminating"] or pod["revision"] != self._revision:
            return waiting(f"Pod {self.name} is being replaced.")
        if state and state["login_failed"] and not (pod["ready"] and state["device"]):
            key_left = state["key_expiry"] - self.seen["now"]
            return waiting(
                f"Pod {self.name} could not log in. Check that it reaches the control server and that its device "
                f"has not been removed. See: kubectl -n {self.namespace} logs {self.name}",
                retry_in=key_left if key_left > 0 and not state["device"] else None,
            )
        return self.program_obstacle(pod)

    def not_joined(self, retry_in: float | None = None) -> Outcome:
        return waiting(f"Pod {self.name} has not joined the tailnet yet.", retry_in)

    @property
    def _revision(self) -> str | None:
        stateful_set = self.seen["stateful_set"]
        return stateful_set["revision"] if stateful_set else None

    def _blocks_rollout(self, pod: Pod) -> bool:
        return not pod["ready"] and self._revision not in (None, pod["revision"])

    def _secret_writes(self) -> list[Change]:
        state, labels = self.state, self.owner.labels()
        if state and self.files.items() <= state["files"].items() and labels.items() <= state["labels"].items():
            return []
        metadata: Json = {"labels": labels}
        if self.new_key:
            expiry = f"{self.seen['now'] + KEY_LIFETIME:.3f}"
            metadata["annotations"] = {KEY_EXPIRY: expiry, KEY_TAGS: ",".join(self.intent.tags)}
        data = {name: base64.b64encode(text.encode()).decode() for name, text in self.files.items()}
        if state:
            return [patch("Secret", self.namespace, self.name, state["uid"], {"metadata": metadata, "data": data})]
        return [create("Secret", self.namespace, self.name, {"metadata": metadata, "data": data})]


def files_hash(files: dict[str, str]) -> str:
    return content_hash("".join(files[name] for name in sorted(files)))
